package ecs

import (
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/modhost/modhost/tables"
)

// A write to a table is a command that holds a whole stored row. One that leaves fields out is completed when it is
// recorded. That is sound because a table's writer shares its stage with no other user of it, and as a handler is serial.

// What a write to a table counts as, for [Tick.Work].
const (
	workPerRowWrite = 1000
	workPerRowStep  = 8
	rowBytesPerWork = 4
)

// BatchWrite is [Write] for a table, but does not make the system serial. The system sees the table as it
// stood when its stage began, so if it changes one row twice, the second change undoes the first.
func BatchWrite(table Typed) Access { return Access{typ: table.Type(), write: true, batch: true} }

func (a Access) makesSerial() bool { return a.typ.role == RoleTable && a.write && !a.batch }

// Rows returns a declared table as this run sees it.
func (t *Tick) Rows(table *RawTable) tables.View {
	if t.require(table.typ, readable); t.serial {
		return t.overlay.view(table)
	}
	return tables.View{Store: table.store}
}

// MayWrite reports whether the system declared that it writes the type.
func (t *Tick) MayWrite(typ *Type) bool { return t.system.may(typ, writable) }

// PutRow records a command that stores a row. Packed holds the key and then the row, in the link's
// shapes, and may be changed. Fields that the link lacks keep their values, or start from their defaults.
func (t *Tick) PutRow(table *RawTable, link *tables.Link, packed []byte) error {
	t.require(table.typ, writable)
	key, row, err := storedEntry(&t.rowScratch, link, packed, func(key string) []byte {
		for ; !t.serial && t.overlay.noted < len(t.commands); t.overlay.noted++ {
			if c := &t.commands[t.overlay.noted]; c.op == opRow {
				t.overlay.noteRow(t, c)
			}
		}
		return t.overlay.view(table).Get(key)
	})
	if err == nil {
		t.recordRow(table, link, key, row)
	}
	return err
}

// storedEntry converts a packed key and row, into scratch. It calls find only if it needs the row that is there.
func storedEntry(scratch *[]byte, link *tables.Link, packed []byte, find func(key string) []byte) (key, row []byte, err error) {
	if link.Unwritable != nil {
		return nil, nil, link.Unwritable
	}
	if key, packed, err = link.Keys.Append((*scratch)[:0], packed); err != nil {
		return nil, nil, fmt.Errorf("put a row in %s with a key that %w", link.Layout.Name(), err)
	}
	var before []byte
	if !link.Whole {
		before = find(tables.Text(key))
	}
	if *scratch, err = link.AppendRow(key, packed, before); err != nil {
		return nil, nil, fmt.Errorf("put a row in %s that %w", link.Layout.Name(), err)
	}
	return (*scratch)[:len(key)], (*scratch)[len(key):], nil
}

// DeleteRow records a command that deletes the row with a packed key, if there is one.
func (t *Tick) DeleteRow(table *RawTable, link *tables.Link, packed []byte) (err error) {
	t.require(table.typ, writable)
	switch t.rowScratch, packed, err = link.Keys.Append(t.rowScratch[:0], packed); {
	case errors.Is(err, tables.ErrBadKey):
	case err != nil:
		return fmt.Errorf("deleted from %s with a key that %w", table.Name(), err)
	case len(packed) > 0:
		return fmt.Errorf("deleted from %s with a key that has %d bytes too many", table.Name(), len(packed))
	default:
		t.recordRow(table, link, t.rowScratch, nil)
	}
	return nil
}

// rowHeader starts the data of an opRow. The key follows, and then from the next word the row.
type rowHeader struct{ boxed, keySize, rowSize, _ uint32 }

const (
	rowHeaderWords = uint32(unsafe.Sizeof(rowHeader{}) / 8)
	noRow          = math.MaxUint32
)

func (t *Tick) recordRow(table *RawTable, link *tables.Link, key, row []byte) {
	if last := len(t.boxed) - 1; last < 0 || t.boxed[last] != unsafe.Pointer(table) {
		t.box(unsafe.Pointer(table))
	}
	header := rowHeader{boxed: uint32(len(t.boxed) - 1), keySize: uint32(len(key)), rowSize: uint32(len(row))}
	if row == nil {
		header.rowSize = noRow
	}
	at, data := t.allocate(unsafe.Sizeof(header))
	*(*rowHeader)(data) = header
	t.store(key)
	t.store(row)
	t.hasEntities = t.hasEntities || table.hasEntities
	t.work += workPerRowWrite + link.Steps(row)*workPerRowStep + (len(key)+len(row))/rowBytesPerWork
	t.record(opRow, Nobody, table.typ, at)
}

// rowWrite is an opRow. Its row is nil for a deletion.
type rowWrite struct {
	table    *RawTable
	key, row []byte
}

func (b *buffer) rowWrite(c *command) rowWrite {
	header, keyAt := (*rowHeader)(b.at(c.data)), c.data+rowHeaderWords
	write := rowWrite{table: (*RawTable)(b.boxed[header.boxed]), key: unsafe.Slice((*byte)(b.at(keyAt)), header.keySize)}
	if header.rowSize != noRow {
		write.row = unsafe.Slice((*byte)(b.at(keyAt+(header.keySize+7)/8)), header.rowSize)
	}
	return write
}

func (r rowWrite) land() { r.table.store.Put(tables.Text(r.key), r.row) }

func (r rowWrite) mapEntities(f func(Entity) Entity) {
	if r.table.hasEntities {
		r.table.Layout().MapEntities(r.key, r.row, f)
	}
}

// weight is the most that the write adds to its table's owner's bytes.
func (r rowWrite) weight() int64 {
	if r.row == nil {
		return 0
	}
	return tables.Weight(tables.Text(r.key), r.row)
}

// rowOverlay is the part of an overlay that holds writes to tables. They stay where their commands have them.
type rowOverlay struct {
	// changes goes by type, so as not to keep the rows of a table that a reload has replaced.
	changes map[*Type]*tables.Changes
	rows    int
	// noted counts the commands that a run which is not serial has looked through.
	noted int
}

func (o *rowOverlay) resetRows() {
	for _, changes := range o.changes {
		changes.Reset()
	}
	o.rows, o.noted = 0, 0
}

func (o *overlay) view(table *RawTable) tables.View {
	v := tables.View{Store: table.store}
	if o.rows > 0 {
		v.Layers[0] = o.changes[table.typ]
	}
	if o.below != nil {
		v.Layers[1] = o.below.changes[table.typ]
	}
	return v
}

func (o *overlay) noteRow(t *Tick, c *command) {
	write := t.rowWrite(c)
	if o.changes == nil {
		o.changes = map[*Type]*tables.Changes{}
	}
	if o.changes[write.table.typ] == nil {
		o.changes[write.table.typ] = &tables.Changes{}
	}
	o.rows++
	o.view(write.table).Put(tables.Text(write.key), write.row)
}

// rehearsedRow names a row. One whose key has a provisional handle is known only to its own run.
type rehearsedRow struct {
	table *RawTable
	key   string
	run   *Tick
}

func (r *rehearsal) followRow(t *Tick, write rowWrite) {
	id := rehearsedRow{table: write.table, key: tables.Text(write.key)}
	rowWrite{table: write.table, key: write.key}.mapEntities(func(e Entity) Entity {
		if e.Provisional() {
			id.run = t
		}
		return e
	})
	before, followed := r.rowWeights[id]
	if !followed {
		before = rowWrite{key: write.key, row: write.table.store.Get(id.key)}.weight()
	}
	r.rowWeights[id] = write.weight()
	r.charge(write.table.typ.owner, write.weight()-before)
}
