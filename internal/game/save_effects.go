package game

import (
	"fmt"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
)

func effectsPart() Part {
	return Part{Name: "effects", Capture: captureEffects, Load: loadEffects, Count: countEffects, Export: exportEffects, Purge: purgeEffects}
}

func captureEffects(g *Game) save.Capture {
	snapshot, err := g.Living.Engine.Snapshot()
	if err != nil {
		return save.Capture{Write: func(save.Writer) error { return err }}
	}
	write := func(w save.Writer) error {
		segments := 0
		return snapshot.Encode(func(segment []byte) error {
			segments++
			return w.Put(fmt.Sprintf("%08d", segments), segment)
		})
	}
	return save.Capture{Write: write, Done: func(bool) { snapshot.Close() }}
}

func eachSegment(r save.Reader, visit func(segment []byte) error) error {
	keys, err := r.Keys("")
	for i := 0; err == nil && i < len(keys); i++ {
		var segment []byte
		if segment, err = r.Get(keys[i]); err == nil {
			err = visit(segment)
		}
	}
	return err
}

func loadEffects(g *Game, r save.Reader) error {
	if !g.Saves.Resumed() {
		return nil
	}
	err := g.Living.Resume(func(load func([]byte) error) error { return eachSegment(r, load) })
	g.serveClients() // the engine is a new one
	return err
}

func eachRecord(r save.Reader, visit func(effects.Record) error) error {
	return eachSegment(r, func(segment []byte) error {
		records, err := effects.DescribeSegment(segment)
		for i := 0; err == nil && i < len(records); i++ {
			err = visit(records[i])
		}
		return err
	})
}

func countEffects(r save.Reader) (map[string]int, error) {
	counts := map[string]int{"Living": 0, "Effects": 0}
	return counts, eachRecord(r, func(record effects.Record) error {
		counts["Living"]++
		counts["Effects"] += len(record.Effects)
		return nil
	})
}

func exportEffects(r save.Reader, name func(schema.Asset) string, emit func(any) error) error {
	return eachRecord(r, func(record effects.Record) error {
		return emit(struct {
			Entity string
			Model  string `json:",omitempty"`
			effects.Record
		}{record.Entity.String(), name(record.Model), record})
	})
}

func purgeEffects(g *Game, mod string) ([]string, error) {
	purged, err := g.Living.Engine.Purge(g.Saves.definedOnlyBy(mod).defines)
	if purged == 0 {
		return nil, err
	}
	return []string{fmt.Sprint("effects, stat values and modifiers: ", purged)}, err
}
