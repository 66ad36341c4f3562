package game

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tables"
)

// The part holds an index, and the pages that it lists. Each page is under its hash, so only new ones are written.
const tableIndexKey = "index"

func tablesPart() Part {
	return Part{Name: "tables", Incremental: true, Capture: captureTables, Load: loadTables, Count: countTables, Export: exportTables, Purge: purgeTables}
}

// savedTable is an entry of the index.
type savedTable struct {
	Key, Row *schema.Shape
	Rows     int
	Pages    []string

	layout *tables.Layout
	// Pages are those of store after this many writes.
	store  *tables.Store
	writes uint64
}

func captureTables(g *Game) save.Capture {
	before := g.Saves.tables
	var index []savedTable
	changed := map[int]*tables.Snapshot{}
	for i, t := range g.World.Tables() {
		store := t.Store()
		entry := savedTable{Key: t.Layout().Key, Row: t.Layout().Row, Rows: store.Len(), store: store, writes: store.Writes()}
		if j := slices.IndexFunc(before, func(was savedTable) bool { return was.store == store && was.writes == entry.writes }); j >= 0 {
			entry.Pages = before[j].Pages
		} else {
			changed[i] = store.Snapshot()
		}
		index = append(index, entry)
	}
	return save.Capture{
		Write: func(w save.Writer) error { return writeTables(w, before, index, changed) },
		Done: func(committed bool) {
			if committed {
				g.Saves.tables = index
			}
		},
	}
}

func writeTables(w save.Writer, before, index []savedTable, changed map[int]*tables.Snapshot) error {
	stored := pagesOf(before)
	for i, snapshot := range changed {
		for page := range snapshot.Pages {
			sum := sha256.Sum256(page)
			key := hex.EncodeToString(sum[:16])
			if index[i].Pages = append(index[i].Pages, key); stored[key] {
				continue
			}
			if err := w.Put(key, page); err != nil {
				return err
			}
			stored[key] = true
		}
	}
	used := pagesOf(index)
	for key := range stored {
		if used[key] {
			continue
		}
		if err := w.Delete(key); err != nil {
			return err
		}
	}
	text, err := json.Marshal(index)
	if err != nil {
		return err
	}
	return w.Put(tableIndexKey, text)
}

func pagesOf(index []savedTable) map[string]bool {
	pages := map[string]bool{}
	for _, t := range index {
		for _, key := range t.Pages {
			pages[key] = true
		}
	}
	return pages
}

func readTableIndex(r save.Reader) (index []savedTable, err error) {
	if _, err := save.GetJSON(r, tableIndexKey, &index); err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for i := range index {
		t := &index[i]
		if !whole(t.Key) || !whole(t.Row) || names[t.Row.Fixed.Name] {
			return nil, save.Damaged("its table number %d is incomplete, or is there twice", i+1)
		}
		if t.layout, err = tables.NewLayout(t.Key, t.Row); err != nil {
			return nil, save.Damaged("of its tables, %w", err)
		}
		names[t.layout.Name()] = true
	}
	return index, nil
}

// read visits the table's rows, which must be in order and as many as the index says.
func (t *savedTable) read(r save.Reader, visit func(key string, row []byte) error) error {
	rows, last := 0, ""
	for _, name := range t.Pages {
		page, err := r.Get(name)
		if err != nil {
			return err
		}
		var stop error
		err = t.layout.ReadPage(page, func(key string, row []byte) error {
			if key <= last {
				return fmt.Errorf("has its row number %d out of order", rows+1)
			}
			rows, last, stop = rows+1, key, visit(key, row)
			return stop
		})
		if stop != nil {
			return stop
		}
		if err != nil {
			return save.Damaged("its table %s %w", t.layout.Name(), err)
		}
	}
	if rows != t.Rows {
		return save.Damaged("its table %s has %d of its %d rows", t.layout.Name(), rows, t.Rows)
	}
	return nil
}

func loadTables(g *Game, r save.Reader) error {
	index, err := readTableIndex(r)
	if err == nil {
		err = checkSharing(r, index, int64(1+len(g.Mods))*g.spareBytes())
	}
	var saved []ecs.SavedTable
	for i := 0; err == nil && i < len(index); i++ {
		t := &index[i]
		t.store = &tables.Store{}
		err = t.read(r, func(key string, row []byte) error {
			t.store.Put(key, row)
			return nil
		})
		t.writes, saved = t.store.Writes(), append(saved, ecs.SavedTable{Layout: t.layout, Store: t.store})
	}
	if err != nil {
		return err
	}
	changes, err := g.World.RestoreTables(saved)
	g.reportByMod(err)
	for _, change := range changes {
		g.migrated("%v", change)
	}
	g.Saves.tables = index
	return nil
}

func countTables(r save.Reader) (map[string]int, error) {
	index, err := readTableIndex(r)
	counts := map[string]int{"Tables": len(index), "Rows": 0}
	for _, t := range index {
		counts["Rows"] += t.Rows
	}
	return counts, err
}

func exportTables(r save.Reader, name func(schema.Asset) string, emit func(any) error) error {
	names := jsonc.Names{Asset: func(_ string, asset schema.Asset) string { return name(asset) }}
	index, err := readTableIndex(r)
	for i := 0; err == nil && i < len(index); i++ {
		layout := index[i].layout
		err = index[i].read(r, func(key string, row []byte) error {
			return emit(map[string]any{"Table": layout.Name(), "Key": KeyValues(layout, key, names), "Fields": RowValues(layout, row, names)})
		})
	}
	return err
}

// KeyValues spells a stored key as [jsonc.RowValues] does a row.
func KeyValues(layout *tables.Layout, key string, names jsonc.Names) any {
	return jsonc.KeyValues(layout.Key, layout.Own.Keys.Pack(nil, key), names)
}

// RowValues is [KeyValues] for a stored row.
func RowValues(layout *tables.Layout, row []byte, names jsonc.Names) any {
	return jsonc.PackedValues(layout.Row, layout.Own.PackRow(nil, row), names)
}

func purgeTables(g *Game, mod string) (dropped []string, err error) {
	for _, t := range g.World.Tables() {
		if strings.HasPrefix(t.Name(), mod+"/") {
			g.World.DropTable(t)
			dropped = append(dropped, fmt.Sprintf("rows of %s: %d", t.Name(), t.Store().Len()))
		}
	}
	return dropped, nil
}
