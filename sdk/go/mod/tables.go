package mod

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"unsafe"

	"github.com/modhost/modhost/schema"
)

// Table is an ordered map from keys to rows, which the host keeps and saves.
// A system that uses one needs its [Table.Reads] or [Table.Writes].
type Table[K, V any] struct {
	dataType
	keys *schema.Packer[K]
	rows *schema.Packer[V]
}

// NewTable declares a table, named as for [Component]. Keep it in a package variable.
//
// A key is a string, an integer, an [Entity], a reference such as [PlayerID], or a struct of those,
// which sorts by its fields in order. A row may hold what a component may, strings, and slices of
// what a component may hold. The options that apply are [Default], [ReadOnly], [Formerly], [Renamed] and [Discard].
func NewTable[K, V any](name string, options ...TypeOption) *Table[K, V] {
	mustBeLoading("a table")
	tb := &Table[K, V]{dataType: dataType{name: name, key: keyOf[V](), number: uint32(len(declared.tables) + 1)}}
	for _, option := range options {
		option(&tb.dataType)
	}
	declared.tables = append(declared.tables, tb)
	return tb
}

func (tb *Table[K, V]) declare() {
	var keyErr, rowErr error
	tb.keys, keyErr = schema.NewPacker("the key of "+tb.name, *new(K))
	tb.rows, rowErr = schema.NewPacker(tb.name, defaultOf[V](&tb.dataType))
	if err := cmp.Or(keyErr, rowErr); err != nil {
		misuse("%v", err)
	}
	tb.declareTable(tb.keys.Shape, tb.rows.Shape)
}

func (d *dataType) declareTable(key, row *schema.Shape) {
	declaration(kindDeclareTable, abiDeclareTable{Size: uint32(row.Fixed.Size), ReadOnly: d.ReadOnly}, d.name)
	declareShape(row)
	d.declareOptions(row.Fixed)
	declaration(kindDeclareKey, abiDeclareKey{Size: uint32(key.Fixed.Size)}, "")
	declareShape(key)
}

func declareShape(s *schema.Shape) {
	declareFields(s.Fixed)
	for _, list := range s.Lists {
		element := cmp.Or(list.Element, &schema.Schema{})
		declaration(kindDeclareList, abiDeclareList{Offset: uint32(list.Offset), Size: uint32(element.Size)}, list.Name)
		declareFields(element)
	}
}

// Reads lets a system read the table.
func (tb *Table[K, V]) Reads() SystemOption { return tableAccess{Table: tb.number} }

// Writes lets a system read and change the table. It makes the system [Serial], so that it
// sees its own changes, and no update is lost.
func (tb *Table[K, V]) Writes() SystemOption { return tableAccess{Table: tb.number, Write: true} }

// BatchWrites is [Table.Writes] for a system on the tick that should keep its batches. It sees the table
// as it stood when its stage began, so if it changes one row twice, the second change undoes the first.
func (tb *Table[K, V]) BatchWrites() SystemOption {
	return tableAccess{Table: tb.number, Write: true, Batch: true}
}

type tableAccess abiDeclareTableAccess

func (a tableAccess) apply(s *system) { s.tables = append(s.tables, a) }

func (a tableAccess) declare() {
	declaration(kindDeclareTableAccess, abiDeclareTableAccess(a), "")
}

// packing holds the keys or the row of the call in progress.
var packing []byte

func packingAddress() uint32 { return uint32(uintptr(unsafe.Pointer(unsafe.SliceData(packing)))) }

func askPacked[Body any](t *Tick, kind uint32, body Body) []byte {
	return schema.SliceBytes(askList[uint64](t, request(kind, body), noKey{}))
}

// Get returns a row, and whether there is one. Its slices last until the system's function
// returns, and may be changed and appended to. Only [Table.Put] changes the table.
func (tb *Table[K, V]) Get(t *Tick, key K) (row V, found bool) {
	packing = tb.keys.Append(packing[:0], &key)
	row, found, _ = tb.next(tb.askPacking(t))
	return row, found
}

// GetEach is [Table.Get] for many keys.
func (tb *Table[K, V]) GetEach(t *Tick, keys []K) ([]V, []bool) {
	packing = packing[:0]
	for i := range keys {
		packing = tb.keys.Append(packing, &keys[i])
	}
	answer, found := tb.askPacking(t), scratchSlice[bool](t, len(keys))
	var rows []V
	if len(tb.rows.Shape.Lists) == 0 {
		rows = scratchSlice[V](t, len(keys))
	} else {
		rows = make([]V, len(keys)) // the collector must see these pointers
	}
	for i := range keys {
		rows[i], found[i], answer = tb.next(answer)
	}
	return rows, found
}

func (tb *Table[K, V]) askPacking(t *Tick) []byte {
	return askPacked(t, kindGetRows, abiGetRows{Table: tb.number, Keys: packingAddress(), KeyBytes: uint32(len(packing))})
}

func (tb *Table[K, V]) next(answer []byte) (row V, found bool, rest []byte) {
	if found, rest = answer[0] != 0, answer[8:]; found {
		row, rest = tb.rows.Unpack(rest)
	}
	return row, found, rest
}

// Len counts the rows.
func (tb *Table[K, V]) Len(t *Tick) int {
	count, _ := askRow[uint32](t, request(kindCountRows, abiCountRows{Table: tb.number}), noKey{})
	return int(count)
}

// Put adds or replaces a row.
func (tb *Table[K, V]) Put(t *Tick, key K, row V) {
	packing = tb.rows.Append(tb.keys.Append(startRowCommand(), &key), &row)
	finishRowCommand(kindPutRow, tb.number)
}

// Delete removes a row, if there is one.
func (tb *Table[K, V]) Delete(t *Tick, key K) {
	packing = tb.keys.Append(startRowCommand(), &key)
	finishRowCommand(kindDeleteRow, tb.number)
}

// startRowCommand leaves room for the start of a PutRow or a DeleteRow, which are laid out alike.
func startRowCommand() []byte {
	const size = int(unsafe.Sizeof(record[abiPutRow]{}))
	return slices.Grow(packing[:0], size)[:size]
}

func finishRowCommand(kind, table uint32) {
	start := unsafe.Pointer(unsafe.SliceData(packing))
	*(*record[abiPutRow])(start) = record[abiPutRow]{abiHeader{Kind: kind, Size: uint32(len(packing))}, abiPutRow{Table: uint64(table)}}
	if content := packing[headerBytes:]; len(packing) <= commandBytes {
		copy(unsafe.Slice((*byte)(place(kind, uintptr(len(content)), submit)), len(content)), content)
		return
	}
	submit()
	hostSubmit(start, uint32(len(packing)))
}

// Scan starts a walk over the whole table, in the order of its keys.
func (tb *Table[K, V]) Scan(t *Tick) Scan[K, V] {
	return Scan[K, V]{table: tb, tick: t, request: abiScanRows{Table: tb.number, Limit: math.MaxUint32}}
}

// Scan is a walk over some of a table's rows. Its methods return a narrower one.
type Scan[K, V any] struct {
	table         *Table[K, V]
	tick          *Tick
	request       abiScanRows
	prefix, after K
}

// Prefix keeps the rows whose keys have the same first fields as key.
func (s Scan[K, V]) Prefix(key K, fields int) Scan[K, V] {
	s.prefix, s.request.Fields, s.request.StartsWith = key, uint32(fields), false
	return s
}

// StartsWith keeps the rows whose keys are like key, except that their last field, a text, may go on.
func (s Scan[K, V]) StartsWith(key K) Scan[K, V] {
	s.prefix, s.request.StartsWith = key, true
	return s
}

// After starts with the row that follows key, which need not be in the table.
// To spread a walk over several ticks, keep its last key in a resource or a table.
func (s Scan[K, V]) After(key K) Scan[K, V] {
	s.after, s.request.After = key, true
	return s
}

// Reverse walks from the greatest key down.
func (s Scan[K, V]) Reverse() Scan[K, V] {
	s.request.Reverse = true
	return s
}

// Limit stops after this many rows. Without it every row is fetched, even if the loop ends early.
func (s Scan[K, V]) Limit(rows int) Scan[K, V] {
	s.request.Limit = uint32(min(max(int64(rows), 0), math.MaxUint32))
	return s
}

// Rows yields the rows as they stood when it was called, so the loop may change the table.
func (s Scan[K, V]) Rows() iter.Seq2[K, V] {
	if packing = packing[:0]; s.request.Fields > 0 || s.request.StartsWith {
		packing = s.table.keys.Append(packing, &s.prefix)
	}
	if s.request.After {
		packing = s.table.keys.Append(packing, &s.after)
	}
	s.request.Keys, s.request.KeyBytes = packingAddress(), uint32(len(packing))
	table, answer := s.table, askPacked(s.tick, kindScanRows, s.request)
	return func(yield func(K, V) bool) {
		for rest := answer; len(rest) > 0; {
			var key K
			var row V
			key, rest = table.keys.Unpack(rest)
			if row, rest = table.rows.Unpack(rest); !yield(key, row) {
				return
			}
		}
	}
}
