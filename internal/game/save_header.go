package game

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

const headerPartName = "world"

// header is what a save says of its world as a whole.
type header struct {
	Time     time.Time
	Tick     uint64
	TickRate int
	Seed     uint64
	// Limits are only ever compared.
	Limits string
	Mods   map[string]ModRecord
}

func headerPart() Part { return Part{Name: headerPartName, Capture: captureHeader, Load: loadHeader} }

func captureHeader(g *Game) save.Capture {
	h := header{Time: time.Now().UTC(), Tick: g.World.Now(), TickRate: g.Config.TickRate, Seed: g.Seed(), Limits: g.limitsText(), Mods: maps.Clone(g.Saves.mods)}
	for mod, started := range g.eachGuest {
		record := h.Mods[mod.ID]
		record.Strikes = started.Strikes()
		h.Mods[mod.ID] = record
	}
	names, assets := g.spokenNames(), g.Assets
	return save.Capture{Write: func(w save.Writer) error {
		if err := save.PutJSON(w, "names", slices.Compact(slices.Sorted(slices.Values(append(names, assets.Names()...))))); err != nil {
			return err
		}
		return save.PutJSON(w, "header", h)
	}}
}

func (g *Game) limitsText() string { return fmt.Sprint(g.Config.Limits) }

// spokenNames returns the ids that no file has. A save holds those too, to explain its references without any mod.
func (g *Game) spokenNames() []string {
	names := slices.Collect(maps.Values(g.names))
	for registry, tag := g.Catalogs.Registry, 1; tag <= registry.Len(); tag++ {
		names = append(names, registry.Name(tags.Tag(tag)))
	}
	return names
}

// readFromHeader is for the values that every save has.
func readFromHeader(r save.Reader, key string, into any) error {
	found, err := save.GetJSON(r, key, into)
	if err == nil && !found {
		err = fmt.Errorf("the value %q is missing", key)
	}
	return inPart(headerPartName, err)
}

// readHeader also refuses a save that has a part which this release would drop.
func readHeader(contents save.Contents, reader func(part string) save.Reader) (*header, error) {
	for _, name := range slices.Sorted(maps.Keys(contents.Parts)) {
		if !knownPart(name) {
			return nil, fmt.Errorf("%w: this one does not know its part %q", save.ErrNewer, name)
		}
	}
	h := &header{}
	return h, readFromHeader(reader(headerPartName), "header", h)
}

func readNames(r save.Reader) (map[schema.Asset]string, error) {
	var ids []string
	err := readFromHeader(r, "names", &ids)
	names := make(map[schema.Asset]string, len(ids))
	for _, id := range ids {
		names[schema.AssetOf(id)] = id
	}
	return names, err
}

func loadHeader(g *Game, r save.Reader) error {
	s := g.Saves
	if s.past == nil {
		return nil
	}
	names, err := readNames(r)
	for asset, id := range names {
		if g.Name(asset) == "" {
			g.remember(id)
		}
	}
	g.Migrations = append(g.Migrations, describeModChanges(s.past.Mods, g.describeMods())...)
	if s.past.TickRate != g.Config.TickRate {
		g.migrated("the tick rate changes from %d to %d: effects keep their seconds, but delayed events and what mods count keep their ticks",
			s.past.TickRate, g.Config.TickRate)
	}
	for mod, started := range g.eachGuest {
		if !g.renewed(mod.ID) {
			started.ResumeStrikes(s.past.Mods[mod.ID].Strikes)
		}
	}
	return err
}

// renewed reports whether a mod deserves a fresh start: its code, or the limits under which it faulted, have changed since the save.
func (g *Game) renewed(id string) bool {
	past := g.Saves.past
	return id != "" && (past.Mods[id].Code != g.codes[id] || past.Limits != g.limitsText())
}
