package game

import (
	"fmt"
	"maps"
	"slices"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

// ModRecord is what a save knows of a mod that its world has, or once had.
type ModRecord struct {
	Version string
	// Code is the SHA-256 of its Wasm.
	Code   string `json:",omitempty"`
	Absent bool   `json:",omitempty"`
	// Defined sums up the ids of the effects, stats, blocks and fluids that it has now, and Content what their files say.
	Defined, Content uint64 `json:",omitempty"`
	// These are all that it has ever defined, so that a purge can find their dormant data. Cells are blocks and fluids.
	Effects, Stats, Cells []string       `json:",omitempty"`
	Strikes               []guest.Strike `json:",omitempty"`
}

func (m ModRecord) defines(kind tags.Kind, id string) bool {
	return kind == effects.KindEffect && slices.Contains(m.Effects, id) || kind == effects.KindStat && slices.Contains(m.Stats, id)
}

func (m *ModRecord) add(kind string, asset *pack.Asset) {
	switch kind {
	case pack.KindEffect:
		m.Effects = append(m.Effects, asset.ID)
	case pack.KindStat:
		m.Stats = append(m.Stats, asset.ID)
	default:
		m.Cells = append(m.Cells, asset.ID)
	}
	name := uint64(schema.AssetOf(kind + "/" + asset.ID))
	m.Defined, m.Content = m.Defined+name, m.Content+asset.Hash(name)
}

// describeMods returns a record of each mod that is loaded.
func (g *Game) describeMods() map[string]ModRecord {
	records := map[string]ModRecord{}
	for _, mod := range g.Mods {
		records[mod.ID] = ModRecord{Version: mod.Version.Original(), Code: g.codes[mod.ID]}
	}
	for _, kind := range []string{pack.KindEffect, pack.KindStat, pack.KindBlock, pack.KindFluid} {
		for _, asset := range g.Assets.Kind(kind).All() {
			for ; asset != nil; asset = asset.Replaces {
				if record, loaded := records[asset.Mod.ID]; loaded {
					record.add(kind, asset)
					records[asset.Mod.ID] = record
				}
			}
		}
	}
	return records
}

// noteMods brings the records up to date with the mods that are loaded.
func (s *Saves) noteMods(loaded map[string]ModRecord) {
	if len(s.mods) == 0 && s.past != nil {
		maps.Copy(s.mods, s.past.Mods)
	}
	for id, record := range s.mods {
		record.Absent, record.Strikes = true, nil
		s.mods[id] = record
	}
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	for id, record := range loaded {
		record.Effects, record.Stats = union(record.Effects, s.mods[id].Effects), union(record.Stats, s.mods[id].Stats)
		record.Cells = union(record.Cells, s.mods[id].Cells)
		s.mods[id] = record
	}
}

// definedOnlyBy leaves out what a mod shares with another absent one, for whose return the data is kept.
func (s *Saves) definedOnlyBy(mod string) ModRecord {
	without := func(ids, sorted []string) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			_, found := slices.BinarySearch(sorted, id)
			return found
		})
	}
	own := s.mods[mod]
	for id, other := range s.mods {
		if id != mod && other.Absent {
			own.Effects, own.Stats, own.Cells = without(own.Effects, other.Effects), without(own.Stats, other.Stats), without(own.Cells, other.Cells)
		}
	}
	return own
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
		case was.Content != now.Content:
			changes = append(changes, id+" has edited its effects, stats, blocks or fluids")
		}
	}
	slices.Sort(changes)
	return changes
}
