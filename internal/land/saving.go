package land

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

const indexKey = "index"

// index is what a save holds besides the changed columns.
type index struct {
	Loaded     []terrain.ColumnPos
	StoredHash uint64
	// Changed counts the columns in the save.
	Changed int
}

func readIndex(r save.Reader) (x *index, err error) {
	x = &index{}
	if found, err := save.GetJSON(r, indexKey, x); !found {
		return nil, err
	}
	return x, nil
}

// Capture notes the columns that have changed since the last one that committed. Once it has, those that are not loaded leave memory.
func (b *Binding) Capture() save.Capture {
	snapshot := b.Terrain.Snapshot()
	s, hasSave := b.Terrain.Store().(*store)
	if !hasSave {
		s = &store{unsaved: map[terrain.ColumnPos]*[]byte{}}
		if memory, ok := b.Terrain.Store().(*terrain.MemoryStore); ok {
			for pos, data := range memory.Columns() {
				s.unsaved[pos] = &data
			}
		}
	}
	p := s.pending(snapshot.Changed)
	added := slices.DeleteFunc(p.columns(), func(pos terrain.ColumnPos) bool { return s.inSave[pos] })
	x := index{snapshot.Loaded, snapshot.StoredHash, len(s.inSave) + len(added)}
	write := func(w save.Writer) error {
		data, _ := json.Marshal(x) // it holds only numbers
		if err := w.Put(indexKey, data); err != nil {
			return err
		}
		return p.write(w)
	}
	return save.Capture{Write: write, Done: func(committed bool) {
		if committed && hasSave {
			s.committed(p, snapshot.Changed)
		}
	}}
}

// Resume makes a save the terrain's store, and loads the columns that were loaded. Call it after [Binding.Start].
// Players is the most that may be online.
func (b *Binding) Resume(r save.Reader, players int) error {
	x, err := readIndex(r)
	if err != nil {
		return err
	}
	columns, err := savedColumns(r)
	if err != nil {
		return err
	}
	s := &store{saved: r, inSave: make(map[terrain.ColumnPos]bool, len(columns)), unsaved: map[terrain.ColumnPos]*[]byte{}}
	for _, pos := range columns {
		s.inSave[pos] = true
	}
	switch {
	case x == nil && len(columns) == 0:
		b.Terrain.SetStore(s)
		return nil
	case x == nil || x.Changed != len(columns):
		return fmt.Errorf("its index does not agree with its %d columns", len(columns))
	}
	return b.restore(s, b.plausible(x.Loaded, s, players), x.StoredHash)
}

// spareColumns is room for those that nothing wants any more, and that have yet to unload.
const spareColumns = 8192

// plausible leaves out unchanged columns beyond what this world could want, as each takes a save a few bytes and
// the world tens of KiB. Nothing is lost: they are made again when something comes near.
func (b *Binding) plausible(loaded []terrain.ColumnPos, s *store, players int) []terrain.ColumnPos {
	across := 2*(b.content.ViewRadius+margin) + 1
	room := spareColumns + b.content.AnchoredColumns + min(players, b.loader.viewers.Count())*across*across
	return slices.DeleteFunc(loaded, func(pos terrain.ColumnPos) bool {
		if s.inSave[pos] {
			return false
		}
		room--
		return room < 0
	})
}

// Count says how much saved terrain there is.
func Count(r save.Reader) (map[string]int, error) {
	x, err := readIndex(r)
	if x == nil {
		x = &index{}
	}
	return map[string]int{"ChangedColumns": x.Changed}, err
}

// exportedColumn lists each kind of cell once. Runs are pairs of a place in Palette and a length, as in [terrain.Run].
type exportedColumn struct {
	Column  terrain.ColumnPos
	Palette []exportedCell
	Runs    [][2]int
}

type exportedCell struct {
	Block            string `json:",omitzero"`
	Filler, Rotation uint8  `json:",omitzero"`
	Fluid            string `json:",omitzero"`
	Level            uint8  `json:",omitzero"`
}

// Export yields each changed column of a save.
func Export(r save.Reader, _ func(schema.Asset) string, emit func(any) error) error {
	columns, err := savedColumns(r)
	if err != nil {
		return save.Damaged("%w", err)
	}
	for _, pos := range columns {
		data, err := r.Get(columnKey(pos))
		if err != nil {
			return err
		}
		runs, names, err := terrain.ReadColumn(data)
		if err != nil {
			return save.Damaged("at column %d, %d of its terrain: %w", pos.X, pos.Z, err)
		}
		column, places := exportedColumn{Column: pos}, map[terrain.Cell]int{}
		for _, run := range runs {
			if _, listed := places[run.Cell]; !listed {
				places[run.Cell] = len(column.Palette)
				column.Palette = append(column.Palette, exportedCell{names[run.Block.Type], run.Block.Filler, run.Block.Rotation, names[run.Fluid.Type], run.Fluid.Level})
			}
			column.Runs = append(column.Runs, [2]int{places[run.Cell], run.Length})
		}
		if err := emit(column); err != nil {
			return err
		}
	}
	return nil
}

// Purge erases from a world that has just resumed the blocks and fluids with these ids, unless some mod defines them. It returns how many went.
func (b *Binding) Purge(ids []string) (erased int, err error) {
	chosen := map[schema.Asset]bool{}
	for _, id := range ids {
		if typ := schema.AssetOf(id); !b.blocks[typ] && !b.fluids[typ] {
			chosen[typ] = true
		}
	}
	s, hasSave := b.Terrain.Store().(*store)
	if !hasSave || len(chosen) == 0 {
		return 0, nil
	}
	for _, pos := range slices.SortedFunc(maps.Keys(s.inSave), terrain.ColumnPos.Compare) {
		n, err := b.purgeColumn(s, pos, func(typ schema.Asset) bool { return chosen[typ] })
		if erased += n; err != nil {
			return erased, fmt.Errorf("at column %d, %d of the terrain: %w", pos.X, pos.Z, err)
		}
	}
	return erased, nil
}

func (b *Binding) purgeColumn(s *store, pos terrain.ColumnPos, chosen func(schema.Asset) bool) (erased int, err error) {
	data, err := s.Get(pos)
	if err != nil {
		return 0, err
	}
	runs, _, err := terrain.ReadColumn(data)
	if !slices.ContainsFunc(runs, func(r terrain.Run) bool { return chosen(r.Block.Type) || chosen(r.Fluid.Type) }) {
		return 0, err
	}
	if b.Terrain.IsLoaded(pos) {
		return b.Terrain.Erase(pos, chosen), nil
	}
	if err := b.Terrain.Load([]terrain.ColumnPos{pos}, nil); err != nil {
		return 0, err
	}
	erased = b.Terrain.Erase(pos, chosen)
	return erased, b.Terrain.Unload(pos)
}
