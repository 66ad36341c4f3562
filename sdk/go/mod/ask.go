package mod

import "unsafe"

// This file asks the host for each shape of answer: yes or no, one row, or a list.

type record[Body any] struct {
	header abiHeader
	body   Body
}

// noKey is the one key of a look-up that has none.
type noKey struct{ _ uint64 }

func request[Body any](kind uint32, body Body) record[Body] {
	return record[Body]{abiHeader{Kind: kind, Size: uint32(headerBytes + unsafe.Sizeof(body))}, body}
}

// ask returns how many rows the whole answer has, which may be more than capacity.
func ask[Body, Key, Row any](t *Tick, r record[Body], keys *Key, keyCount int, counts *uint32, rows *Row, capacity int) int {
	if keyCount == 0 {
		return 0
	}
	if commandsUsed > 0 {
		submit() // so that a serial system sees its commands
	}
	return int(hostLookup(unsafe.Pointer(&r), unsafe.Pointer(keys), uint32(keyCount),
		unsafe.Pointer(counts), unsafe.Pointer(rows), uint32(capacity)))
}

func askWhether[Body, Key any](t *Tick, r record[Body], key Key) bool {
	var count uint32
	ask(t, r, &key, 1, &count, &count, 0)
	return count != 0
}

func askWhetherEach[Body, Key any](t *Tick, r record[Body], keys []Key) []bool {
	counts := scratchSlice[uint32](t, len(keys))
	ask(t, r, unsafe.SliceData(keys), len(keys), unsafe.SliceData(counts), unsafe.SliceData(counts), 0)
	return narrow(counts)
}

func askRow[Row, Body, Key any](t *Tick, r record[Body], key Key) (row Row, found bool) {
	var count uint32
	ask(t, r, &key, 1, &count, &row, 1)
	return row, count != 0
}

func askRowEach[Row, Body, Key any](t *Tick, r record[Body], keys []Key) ([]Row, []bool) {
	counts, rows := scratchSlice[uint32](t, len(keys)), scratchSlice[Row](t, len(keys))
	ask(t, r, unsafe.SliceData(keys), len(keys), unsafe.SliceData(counts), unsafe.SliceData(rows), len(rows))
	return rows, narrow(counts)
}

func askList[Row, Body, Key any](t *Tick, r record[Body], key Key) []Row {
	return askListEach[Row](t, r, []Key{key}).rows
}

func askListEach[Row, Body, Key any](t *Tick, r record[Body], keys []Key) Lists[Row] {
	bounds := scratchSlice[uint32](t, len(keys)+1)
	counts := unsafe.SliceData(bounds[1:])
	// Offer all the scratch that is left, and take only what the answer fills.
	room := (len(t.scratch) - t.scratchUsed) / max(1, int(unsafe.Sizeof(*new(Row))))
	total := ask(t, r, unsafe.SliceData(keys), len(keys), counts, (*Row)(t.take(0)), room)
	rows := scratchSlice[Row](t, total)
	if total > room {
		ask(t, r, unsafe.SliceData(keys), len(keys), counts, unsafe.SliceData(rows), total)
	}
	bounds[0] = 0
	for i := range keys {
		bounds[i+1] += bounds[i]
	}
	return Lists[Row]{rows, bounds}
}

// narrow turns counts of 0 or 1 into booleans, in the same memory.
func narrow(counts []uint32) []bool {
	start, i := unsafe.Pointer(unsafe.SliceData(counts)), 0
	for ; i+4 <= len(counts); i += 4 {
		pairs := (*[2]uint64)(unsafe.Add(start, 4*i))
		four := pairs[0] | pairs[1]<<16
		*(*uint32)(unsafe.Add(start, i)) = uint32(four | four>>24)
	}
	flags := sliceAt[bool](start, len(counts))
	for ; i < len(counts); i++ {
		flags[i] = counts[i] != 0
	}
	return flags
}

// Scratch returns n zero values that last until the system's function returns. Unlike
// make, it leaves no garbage. T must be plain data, as a component is: no pointers,
// strings, slices or maps.
func Scratch[T any](t *Tick, n int) []T {
	values := unsafe.Slice((*T)(t.take(n*int(unsafe.Sizeof(*new(T))))), n) // which checks n
	clear(values)
	return values
}

func scratchSlice[T any](t *Tick, n int) []T {
	return sliceAt[T](t.take(n*int(unsafe.Sizeof(*new(T)))), n)
}

// take returns size bytes of scratch, aligned for any row. When the scratch is full it is
// replaced, not copied: earlier answers keep the old one alive for as long as they are used.
func (t *Tick) take(size int) unsafe.Pointer {
	const smallest = 64 << 10
	size = (size + 7) &^ 7
	if t.scratch == nil || t.scratchUsed+size > len(t.scratch) {
		// The spare capacity keeps the address of an empty last answer inside.
		length := max(smallest, 2*len(t.scratch), size+size/8&^7)
		t.scratch, t.scratchUsed = make([]byte, length, length+8), 0
	}
	t.scratchUsed += size
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.scratch)), t.scratchUsed-size)
}

// askOnly is for a look-up that always has its one row.
func askOnly[Row, Body any](t *Tick, request record[Body], key noKey) Row {
	row, _ := askRow[Row](t, request, key)
	return row
}
