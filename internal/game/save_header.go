package game

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/pack"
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

// ModRecord is what a save knows of a mod that its world has, or once had.
type ModRecord struct {
	Version string
	// Code is the SHA-256 of its Wasm.
	Code   string `json:",omitempty"`
	Absent bool   `json:",omitempty"`
	// Defined sums up the ids of the effects, stats, blocks and fluids that it has now.
	Defined uint64 `json:",omitempty"`
	// These are all that it has ever defined, so that a purge can find their dormant data. Cells are blocks and fluids.
	Effects, Stats, Cells []string       `json:",omitempty"`
	Strikes               []guest.Strike `json:",omitempty"`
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
		if err := putJSON(w, "names", slices.Compact(slices.Sorted(slices.Values(append(names, assets.Names()...))))); err != nil {
			return err
		}
		return putJSON(w, "header", h)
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

func putJSON(w save.Writer, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return w.Put(key, data)
}

func getJSON(r save.Reader, key string, into any) error {
	data, err := r.Get(key)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return save.Damaged("its %s cannot be read: %w", key, err)
	}
	return nil
}

// readHeader also refuses a save that has a part which this release would drop.
func readHeader(contents save.Contents, reader func(part string) save.Reader) (*header, error) {
	for _, name := range slices.Sorted(maps.Keys(contents.Parts)) {
		if !knownPart(name) {
			return nil, fmt.Errorf("%w: this one does not know its part %q", save.ErrNewer, name)
		}
	}
	h := &header{}
	return h, getJSON(reader(headerPartName), "header", h)
}

func readNames(r save.Reader) (map[schema.Asset]string, error) {
	var ids []string
	err := getJSON(r, "names", &ids)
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
	g.Migrations = append(g.Migrations, describeModChanges(s.past.Mods, g.modRecords())...)
	if s.past.TickRate != g.Config.TickRate {
		g.Migrated("the tick rate changes from %d to %d: effects keep their seconds, but delayed events and what mods count keep their ticks",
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

func (g *Game) modRecords() map[string]ModRecord {
	records := map[string]ModRecord{}
	for _, mod := range g.Mods {
		records[mod.ID] = ModRecord{Version: mod.Version.Original(), Code: g.codes[mod.ID]}
	}
	for _, kind := range []string{pack.KindEffect, pack.KindStat, pack.KindBlock, pack.KindFluid} {
		for _, asset := range g.Assets.Kind(kind).All() {
			record, loaded := records[asset.Mod.ID]
			switch kind {
			case pack.KindEffect:
				record.Effects = append(record.Effects, asset.ID)
			case pack.KindStat:
				record.Stats = append(record.Stats, asset.ID)
			default:
				record.Cells = append(record.Cells, asset.ID)
			}
			if record.Defined += uint64(schema.AssetOf(kind + "/" + asset.ID)); loaded {
				records[asset.Mod.ID] = record
			}
		}
	}
	return records
}

// noteMods brings the records up to date with the mods that are loaded.
func (s *Saves) noteMods(g *Game) {
	if len(s.mods) == 0 && s.past != nil {
		maps.Copy(s.mods, s.past.Mods)
	}
	for id, record := range s.mods {
		record.Absent, record.Strikes = true, nil
		s.mods[id] = record
	}
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	for id, record := range g.modRecords() {
		record.Effects, record.Stats = union(record.Effects, s.mods[id].Effects), union(record.Stats, s.mods[id].Stats)
		record.Cells = union(record.Cells, s.mods[id].Cells)
		s.mods[id] = record
	}
}

func describeModChanges(before, after map[string]ModRecord) (changes []string) {
	for id, was := range before {
		if _, stays := after[id]; !stays && !was.Absent {
			changes = append(changes, id+" is absent, and its data is kept for its return")
		}
	}
	for id, now := range after {
		switch was, known := before[id]; {
		case !known:
			changes = append(changes, id+" is new")
		case was.Absent:
			changes = append(changes, id+" is back")
		case was.Version != now.Version:
			changes = append(changes, fmt.Sprintf("%s goes from %s to %s", id, was.Version, now.Version))
		case was.Code != now.Code:
			changes = append(changes, id+" has new code")
		case was.Defined != now.Defined:
			changes = append(changes, id+" defines other effects, stats, blocks or fluids")
		}
	}
	slices.Sort(changes)
	return changes
}
