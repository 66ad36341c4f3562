package game

import (
	"fmt"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/shelf"
	"github.com/modhost/modhost/schema"
)

func (g *Game) makeUnloader() (err error) {
	g.unloader, err = shelf.NewUnloader(g.Shelf, g.Terrain, g.options.Logger)
	return err
}

func shelfPart() Part {
	return Part{
		Name: "shelf", Incremental: true, Count: shelf.Count, Export: exportShelf, Purge: purgeShelf,
		Capture: func(g *Game) save.Capture { return g.Shelf.Capture() },
		Load:    func(g *Game, r save.Reader) error { return g.Shelf.Load(r) },
	}
}

func exportShelf(r save.Reader, name func(schema.Asset) string, emit func(any) error) error {
	names := jsonc.Names{Asset: func(_ string, asset schema.Asset) string { return name(asset) }}
	return shelf.EachSaved(r, func(key string, e shelf.Entity) error {
		components, events := map[string]any{}, []any{}
		for _, v := range e.Values {
			if fields := jsonc.RowValues(v.Schema, v.Row, names); v.Event {
				events = append(events, map[string]any{"Event": v.Schema.Name, "TicksLeft": v.Ticks, "SentBy": v.Sender, "Fields": fields})
			} else {
				components[v.Schema.Name] = fields
			}
		}
		return emit(map[string]any{"Key": key, "Entity": e.Entity.String(), "Components": components, "Events": events, "Stats": e.Stats})
	})
}

func purgeShelf(g *Game, mod string) ([]string, error) {
	dropped, err := g.Shelf.Strip(g.Saves.definedOnlyBy(mod).defines)
	if dropped == 0 {
		return nil, err
	}
	return []string{fmt.Sprint("effects, stat values and modifiers of unloaded entities: ", dropped)}, err
}
