package state

import (
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tables"
)

// seenTable is a table as the recorder last saw it. Its rows are known by their stored keys, and spelt only when they change.
type seenTable struct {
	hash uint64
	rows map[string]string
}

// readTables names each value by its table and key: Accounts.("ann").Coins.
func (r *Recorder) readTables() {
	for _, t := range r.game.World.Tables() {
		seen, store := r.tables[t.Name()], t.Store()
		if seen == nil {
			seen = &seenTable{rows: map[string]string{}}
			r.tables[t.Name()] = seen
		}
		if seen.hash == store.Hash() {
			continue
		}
		seen.hash = store.Hash()
		for key, was := range seen.rows {
			if store.Get(key) == nil {
				r.compareRows(t.Layout(), key, []byte(was), nil)
				delete(seen.rows, key)
			}
		}
		for key, row := range store.All {
			switch was, existed := seen.rows[key]; {
			case !existed:
				r.compareRows(t.Layout(), key, nil, row)
			case was != string(row):
				r.compareRows(t.Layout(), key, []byte(was), row)
			default:
				continue
			}
			seen.rows[key] = string(row)
		}
	}
}

func (r *Recorder) compareRows(layout *tables.Layout, key string, before, after []byte) {
	names := jsonc.Names{Asset: func(_ string, asset schema.Asset) string { return r.game.Name(asset) }}
	parts, values := fields{}, []string{}
	parts.flatten(".", game.KeyValues(layout, key, names))
	for _, name := range slices.SortedFunc(maps.Keys(parts), func(a, b string) int { return strings.Compare(schema.Key(a), schema.Key(b)) }) {
		values = append(values, parts[name])
	}
	path := "(" + strings.Join(values, ", ") + ")"
	spell := func(row []byte) fields {
		if row == nil {
			return nil
		}
		f := fields{path: "present"}
		f.flatten("."+path, game.RowValues(layout, row, names))
		return f
	}
	r.compare(Key{Type: layout.Name()}, spell(before), spell(after))
}
