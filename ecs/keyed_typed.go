package ecs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"

	"github.com/modhost/modhost/internal/suggest"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tables"
)

// Table is a typed handle to an ordered map from keys to rows; see [schema.NewPacker] for what they may hold.
// A system names it in Uses, with [Read], [Write] or [BatchWrite]. Between ticks, give its methods a nil Tick.
type Table[K, V any] struct {
	*RawTable
	world *World
	link  *tables.Link
	keys  *schema.Packer[K]
	rows  *schema.Packer[V]
}

// NewTable defines a table. It panics if the name is taken, or if K or V does not suit.
func NewTable[K, V any](w *World, name string, options ...Option) Table[K, V] {
	spec := TypeSpec{Schema: &schema.Schema{}}
	for _, option := range options {
		option(&spec)
	}
	t, err := describeTable[K, V](w, name)
	if spec.Cancellable || spec.Schema.Handling != (schema.Handling{}) {
		err = fmt.Errorf("%s is a table, whose only option is ReadOnly", name)
	}
	var layout *tables.Layout
	if err == nil {
		layout, err = tables.NewLayout(t.keys.Shape, t.rows.Shape)
	}
	if err == nil {
		t.link = layout.Own
		t.RawTable, err = w.DefineTable(TableSpec{Layout: layout, ReadOnly: spec.ReadOnly})
	}
	if err != nil {
		panic("ecs: " + err.Error())
	}
	return t
}

// TableOf returns a typed handle to a table that is already defined, such as a mod's. V needs
// only the fields that the caller uses. [World.Adopt] then refuses to change the table.
func TableOf[K, V any](w *World, name string) (Table[K, V], error) {
	t, err := describeTable[K, V](w, name)
	if t.RawTable = w.Table(name); t.RawTable == nil {
		return t, fmt.Errorf("there is no table named %q%s", name, suggest.Hint(name, maps.Keys(w.typesByName)))
	}
	if err == nil {
		t.link, err = t.Layout().Link(t.keys.Shape, t.rows.Shape)
	}
	t.bound = t.bound || err == nil
	return t, err
}

func describeTable[K, V any](w *World, name string) (Table[K, V], error) {
	keys, keyErr := schema.NewPacker("the key of "+name, *new(K))
	rows, rowErr := schema.NewPacker(name, *new(V))
	return Table[K, V]{world: w, keys: keys, rows: rows}, errors.Join(keyErr, rowErr)
}

func (tb Table[K, V]) view(t *Tick) (tables.View, *buffer) {
	if t == nil {
		return tables.View{Store: tb.store}, &tb.world.direct
	}
	return t.Rows(tb.RawTable), &t.buffer
}

// stored converts a key, in the buffer's scratch. It returns "", which no row has, for one that is not allowed.
func (tb *Table[K, V]) stored(b *buffer, key *K) string {
	b.rowScratch = b.rowScratch[:0]
	return tb.appendStored(b, key)
}

func (tb *Table[K, V]) appendStored(b *buffer, key *K) string {
	var err error
	start := len(b.rowScratch)
	b.packedScratch = tb.keys.Append(b.packedScratch[:0], key)
	if b.rowScratch, _, err = tb.link.Keys.Append(b.rowScratch, b.packedScratch); err != nil {
		return ""
	}
	return tables.Text(b.rowScratch[start:])
}

func (tb *Table[K, V]) unpack(b *buffer, row []byte) (value V) {
	if row == nil {
		return value
	}
	b.packedScratch = tb.link.PackRow(b.packedScratch[:0], row)
	packed := b.packedScratch
	if tb.rows.HasSlices() {
		packed = bytes.Clone(packed)
	}
	value, _ = tb.rows.Unpack(packed)
	return value
}

// Get returns a copy of a row, and whether there is one.
func (tb Table[K, V]) Get(t *Tick, key K) (row V, found bool) {
	view, b := tb.view(t)
	stored := view.Get(tb.stored(b, &key))
	return tb.unpack(b, stored), stored != nil
}

// GetEach sets rows[i] and found[i] as [Table.Get] would for keys[i]. In a large table it is faster.
func (tb Table[K, V]) GetEach(t *Tick, keys []K, rows []V, found []bool) {
	view, b := tb.view(t)
	for from := 0; from < len(keys); from += tables.GroupSize {
		var stored [tables.GroupSize]string
		var storedRows [tables.GroupSize][]byte
		group := stored[:min(len(stored), len(keys)-from)]
		b.rowScratch = b.rowScratch[:0]
		for i := range group {
			group[i] = tb.appendStored(b, &keys[from+i])
		}
		view.GetGroup(group, storedRows[:])
		for i, row := range storedRows[:len(group)] {
			rows[from+i], found[from+i] = tb.unpack(b, row), row != nil
		}
	}
}

// Len counts the rows.
func (tb Table[K, V]) Len(t *Tick) int {
	view, _ := tb.view(t)
	return view.Len()
}

// Put adds or replaces a row. An error, such as a row that is too long, also fails the Tick.
func (tb Table[K, V]) Put(t *Tick, key K, row V) error {
	view, b := tb.view(t)
	b.packedScratch = tb.rows.Append(tb.keys.Append(b.packedScratch[:0], &key), &row)
	if t != nil {
		err := t.PutRow(tb.RawTable, tb.link, b.packedScratch)
		t.Fail(err)
		return err
	}
	storedKey, storedRow, err := storedEntry(&b.rowScratch, tb.link, b.packedScratch, view.Get)
	if err == nil {
		tb.world.PutRow(tb.RawTable, tables.Text(storedKey), storedRow)
	}
	return err
}

// Delete removes a row, if there is one.
func (tb Table[K, V]) Delete(t *Tick, key K) {
	if t != nil {
		t.packedScratch = tb.keys.Append(t.packedScratch[:0], &key)
		t.Fail(t.DeleteRow(tb.RawTable, tb.link, t.packedScratch))
	} else {
		tb.world.PutRow(tb.RawTable, tb.stored(&tb.world.direct, &key), nil)
	}
}

// Scan starts a walk over the whole table, in the order of its keys.
func (tb Table[K, V]) Scan(t *Tick) Scan[K, V] { return Scan[K, V]{table: tb, tick: t} }

// Scan is a walk over some of a table's rows. Its methods return a narrower one.
type Scan[K, V any] struct {
	table Table[K, V]
	tick  *Tick
	span  tables.Range
	limit int
	empty bool
}

// Prefix keeps the rows whose keys have the same first fields as key.
func (s Scan[K, V]) Prefix(key K, fields int) Scan[K, V] { return s.prefix(&key, fields, false) }

// StartsWith keeps the rows whose keys are like key, except that their last field, a text, may go on.
func (s Scan[K, V]) StartsWith(key K) Scan[K, V] {
	return s.prefix(&key, s.table.link.Keys.Fields(), true)
}

func (s Scan[K, V]) prefix(key *K, fields int, open bool) Scan[K, V] {
	s.span.Prefix = s.bound(key, fields, open)
	return s
}

// After starts with the row that follows key, which need not be in the table.
func (s Scan[K, V]) After(key K) Scan[K, V] {
	s.span.After = s.bound(&key, s.table.link.Keys.Fields(), false)
	return s
}

func (s *Scan[K, V]) bound(key *K, fields int, open bool) string {
	stored, _, err := s.table.link.Keys.AppendPrefix(nil, s.table.keys.Append(nil, key), fields, open)
	if err != nil && !errors.Is(err, tables.ErrBadKey) {
		panic(fmt.Sprintf("ecs: the key of %s %v", s.table.Name(), err))
	}
	s.empty = s.empty || err != nil
	return string(stored)
}

// Reverse walks from the greatest key down.
func (s Scan[K, V]) Reverse() Scan[K, V] {
	s.span.Reverse = true
	return s
}

// Limit stops after this many rows.
func (s Scan[K, V]) Limit(rows int) Scan[K, V] {
	s.limit, s.empty = rows, s.empty || rows <= 0
	return s
}

// Rows yields copies of the rows as they stood when it was called, so the loop may change the table.
func (s Scan[K, V]) Rows() iter.Seq2[K, V] {
	var keys []K
	var rows []V
	if view, b := s.table.view(s.tick); !s.empty {
		view.Scan(s.span, func(stored string, row []byte) bool {
			if row != nil {
				b.packedScratch = s.table.link.Keys.Pack(b.packedScratch[:0], stored)
				key, _ := s.table.keys.Unpack(b.packedScratch)
				keys, rows = append(keys, key), append(rows, s.table.unpack(b, row))
			}
			return len(keys) < cmp.Or(s.limit, math.MaxInt)
		})
	}
	return func(yield func(K, V) bool) {
		for i := 0; i < len(keys) && yield(keys[i], rows[i]); i++ {
		}
	}
}
