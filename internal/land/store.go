package land

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/terrain"
)

const columnPrefix = "column/"

func columnKey(pos terrain.ColumnPos) string {
	return fmt.Sprintf("%s%d,%d", columnPrefix, pos.X, pos.Z)
}

// savedColumns lists the columns of a save, in order.
func savedColumns(r save.Reader) ([]terrain.ColumnPos, error) {
	keys, err := r.Keys(columnPrefix)
	columns := make([]terrain.ColumnPos, len(keys))
	for i, key := range keys {
		pos := &columns[i]
		if _, _ = fmt.Sscanf(key, columnPrefix+"%d,%d", &pos.X, &pos.Z); columnKey(*pos) != key || !pos.Valid() {
			return nil, fmt.Errorf("%q names no column", key)
		}
	}
	slices.SortFunc(columns, terrain.ColumnPos.Compare)
	return columns, err
}

// store is the [terrain.Store] of a world that has a save. A column that unloads waits in memory
// for the next save, which alone writes, so the file always holds the terrain of one tick.
type store struct {
	saved save.Reader
	// inSave spares a read for each column that never changed, and tells one that has gone missing.
	inSave  map[terrain.ColumnPos]bool
	unsaved map[terrain.ColumnPos]*[]byte
	// versions holds those at which loaded columns were last committed.
	versions map[terrain.ColumnPos]uint64
}

func (s *store) Get(pos terrain.ColumnPos) ([]byte, error) {
	if data := s.unsaved[pos]; data != nil {
		return *data, nil
	}
	if !s.inSave[pos] {
		return nil, nil
	}
	data, err := s.saved.Get(columnKey(pos))
	if data == nil && err == nil {
		err = errors.New("it is missing from the save")
	}
	return data, err
}

func (s *store) Put(pos terrain.ColumnPos, data []byte) error {
	s.unsaved[pos] = &data
	return nil
}

// pending is the columns that a save has to write.
type pending struct {
	unloaded map[terrain.ColumnPos]*[]byte
	loaded   []terrain.FrozenColumn
}

func (s *store) pending(changed []terrain.FrozenColumn) pending {
	p := pending{unloaded: maps.Clone(s.unsaved)}
	for _, c := range changed {
		if c.Edited && s.versions[c.Pos] != c.Version {
			p.loaded = append(p.loaded, c)
		}
	}
	return p
}

// columns lists each once.
func (p pending) columns() []terrain.ColumnPos {
	columns := slices.Collect(maps.Keys(p.unloaded))
	for _, c := range p.loaded {
		if p.unloaded[c.Pos] == nil {
			columns = append(columns, c.Pos)
		}
	}
	return columns
}

func (p pending) write(w save.Writer) error {
	for _, pos := range slices.SortedFunc(maps.Keys(p.unloaded), terrain.ColumnPos.Compare) {
		if err := w.Put(columnKey(pos), *p.unloaded[pos]); err != nil {
			return err
		}
	}
	// These come last, as a column that has loaded again is newer than what it left.
	for _, c := range p.loaded {
		if err := w.Put(columnKey(c.Pos), c.Encode()); err != nil {
			return err
		}
	}
	return nil
}

// committed lets go of what has been written, unless it has been put again since.
func (s *store) committed(p pending, changed []terrain.FrozenColumn) {
	for _, pos := range p.columns() {
		s.inSave[pos] = true
	}
	since := map[terrain.ColumnPos]*[]byte{}
	for pos, data := range s.unsaved {
		if p.unloaded[pos] != data {
			since[pos] = data
		}
	}
	s.unsaved, s.versions = since, make(map[terrain.ColumnPos]uint64, len(changed))
	for _, c := range changed {
		s.versions[c.Pos] = c.Version
	}
}
