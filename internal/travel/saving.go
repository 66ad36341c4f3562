package travel

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/stored"
)

// A save has each visit under a key of its own, and the directory under another. A world that has always run alone writes neither.
const (
	visitPrefix  = "visit/"
	directoryKey = "directory"
)

func visitKey(id abi.PlayerID) string { return fmt.Sprintf("%s%016x", visitPrefix, uint64(id)) }

// Capture notes what has changed since the last capture that committed.
func (o *Office) Capture() save.Capture {
	changed, ids := map[string]any{}, o.unsaved
	for id := range ids {
		changed[visitKey(id)] = o.visits[id]
	}
	if o.unsaved = map[abi.PlayerID]struct{}{}; o.directory.Here != "" {
		changed[directoryKey] = o.directory
	}
	var snapshots []Snapshot
	var autosave func([]Snapshot)
	if o.Autosave != nil {
		if autosave = o.Autosave(); autosave != nil {
			snapshots = o.snapshots()
		}
	}
	write := func(w save.Writer) error {
		for _, key := range slices.Sorted(maps.Keys(changed)) {
			data, err := json.Marshal(changed[key])
			if err == nil {
				err = w.Put(key, data)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	return save.Capture{Write: write, Done: func(committed bool) {
		if !committed {
			maps.Copy(o.unsaved, ids)
			for _, s := range snapshots {
				o.played[s.Trunk.Who.PlayerID()] = struct{}{}
			}
		} else if autosave != nil {
			autosave(snapshots)
		}
	}}
}

// Each shows visit the visits of a save, until it fails.
func Each(from save.Reader, visit func(abi.PlayerID, Visit) error) error {
	keys, err := from.Keys(visitPrefix)
	for i := 0; err == nil && i < len(keys); i++ {
		var v Visit
		var data []byte
		id, _ := strconv.ParseUint(strings.TrimPrefix(keys[i], visitPrefix), 16, 64)
		if data, err = from.Get(keys[i]); err != nil {
			return err
		}
		if visitKey(abi.PlayerID(id)) != keys[i] || stored.Unmarshal(data, &v) != nil || !slices.Contains([]Status{Here, Frozen, Gone}, v.Status) {
			return fmt.Errorf("%s is malformed", keys[i])
		}
		err = visit(abi.PlayerID(id), v)
	}
	return err
}

// Load fills an empty office from a save.
func (o *Office) Load(from save.Reader) error {
	defer func() { clear(o.unsaved) }()
	if err := Each(from, func(id abi.PlayerID, v Visit) error { o.set(id, v); return nil }); err != nil {
		return err
	}
	var d Directory
	if found, err := save.GetJSON(from, directoryKey, &d); !found {
		return err
	}
	return o.setDirectory(d)
}

// Name is what the world was last called, or "" if it has always run alone.
func (o *Office) Name() string { return o.directory.Here }

// Purge drops a mod's values from all luggage, and counts them.
func (o *Office) Purge(mod string) (dropped int) {
	for id, v := range o.visits {
		kept := slices.DeleteFunc(slices.Clone(v.Luggage), func(p ecs.PackedValue) bool { return strings.HasPrefix(p.Schema.Name, mod+"/") })
		if len(kept) < len(v.Luggage) {
			dropped, v.Luggage = dropped+len(v.Luggage)-len(kept), kept
			o.set(id, v)
		}
	}
	return dropped
}
