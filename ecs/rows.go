package ecs

import "unsafe"

// Commands mostly come in runs that do the same to many entities of one table.
// A run first settles where each entity goes, and then replays that on one column
// at a time, in a loop that knows the column's size. The result is that of moving
// the entities one by one.

// runLength is how many rows are moved together: few enough for them to stay in the first-level cache.
const runLength = 256

// kernel moves the values of one size.
type kernel struct {
	// shift takes the rows out of from in turn, appending each to to unless that is
	// nil, and filling its place with the last row. From has count rows to begin with.
	shift func(typ *Type, to, from unsafe.Pointer, rows []uint32, count int)
	// repeat writes count copies of one value.
	repeat func(typ *Type, to, value unsafe.Pointer, count int)
	// collect writes the values of commands one after another.
	collect func(typ *Type, to unsafe.Pointer, run []command, values *buffer)
	// gather is the inner loop of [Tick.GetBytes]. It is nil for unusual sizes.
	gather func(typ *Type, to unsafe.Pointer, found []uint32, slots []slot, entities []Entity)
}

var kernels = map[uintptr]kernel{
	4: kernelOf[[1]uint32](), 8: kernelOf[[2]uint32](), 12: kernelOf[[3]uint32](), 16: kernelOf[[4]uint32](),
}

func (t *Type) chooseKernel() {
	var known bool
	if t.kernel, known = kernels[t.size]; !known || t.assign != nil {
		t.kernel = kernel{shift: shiftAny, repeat: repeatAny, collect: collectAny}
	}
}

func kernelOf[T any]() kernel {
	return kernel{shiftRows[T], repeatValue[T], collectValues[T], gatherValues[T]}
}

func shiftRows[T any](_ *Type, to, from unsafe.Pointer, rows []uint32, count int) {
	size := unsafe.Sizeof(*new(T))
	at := func(column unsafe.Pointer, row uintptr) *T { return (*T)(unsafe.Add(column, row*size)) }
	last := uintptr(count - 1)
	if to == nil {
		for i, row := range rows {
			*at(from, uintptr(row)) = *at(from, last-uintptr(i))
		}
		return
	}
	for i, row := range rows {
		leaving := at(from, uintptr(row))
		*at(to, uintptr(i)) = *leaving
		*leaving = *at(from, last-uintptr(i))
	}
}

func shiftAny(typ *Type, to, from unsafe.Pointer, rows []uint32, count int) {
	source, target := column{data: from, size: typ.size}, column{data: to, size: typ.size}
	for i, row := range rows {
		if to != nil {
			typ.copy(target.at(i), source.at(int(row)))
		}
		typ.copy(source.at(int(row)), source.at(count-1-i))
		if typ.assign != nil {
			typ.assign(source.at(count-1-i), typ.defaults) // let go of what it points to
		}
	}
}

func repeatValue[T any](_ *Type, to, value unsafe.Pointer, count int) {
	target, v := unsafe.Slice((*T)(to), count), *(*T)(value)
	for i := range target {
		target[i] = v
	}
}

func repeatAny(typ *Type, to, value unsafe.Pointer, count int) {
	for i := range uintptr(count) {
		typ.copy(unsafe.Add(to, i*typ.size), value)
	}
}

func collectValues[T any](_ *Type, to unsafe.Pointer, run []command, values *buffer) {
	target, arena := unsafe.Slice((*T)(to), len(run)), values.at(0)
	for i := range run {
		target[i] = *(*T)(unsafe.Add(arena, uintptr(run[i].data)*8))
	}
}

func collectAny(typ *Type, to unsafe.Pointer, run []command, values *buffer) {
	for i := range run {
		typ.copy(unsafe.Add(to, uintptr(i)*typ.size), values.value(typ, run[i].data))
	}
}

func gatherValues[T any](typ *Type, to unsafe.Pointer, found []uint32, slots []slot, entities []Entity) {
	// Finding all the addresses first keeps stores out of the way of the loads, which miss the cache.
	var addresses [64]*T
	for target := unsafe.Slice((*T)(to), len(entities)); len(entities) > 0; {
		n := min(len(entities), len(addresses))
		findEach(typ, slots, entities[:n], addresses[:])
		for i, value := range addresses[:n] {
			if value != nil {
				found[i], target[i] = 1, *value
			} else {
				found[i], target[i] = 0, *new(T)
			}
		}
		entities, found, target = entities[n:], found[n:], target[n:]
	}
}

func findEach[T any](typ *Type, slots []slot, entities []Entity, addresses []*T) {
	for i, e := range entities {
		addresses[i] = (*T)(typ.find(slots, e))
	}
}

// depart takes the entities of the first commands out of their table's list of
// entities, for as long as they are in it and the commands are like the first. It
// returns the row that each had at its turn. Their slots are left pointing nowhere.
func (w *World) depart(from *table, run []command) []uint32 {
	slots, entities, first := w.slots, from.entities, run[0]
	rows := w.runRows[:min(len(run), runLength)]
	n := 0
	for ; n < len(rows); n++ {
		c := &run[n]
		i := int(c.entity.Index())
		if !c.like(&first) || i >= len(slots) {
			break
		}
		s := &slots[i]
		if s.generation != c.entity.Generation() || s.table() != from.id {
			break
		}
		row, last := s.row, entities[len(entities)-1-n]
		rows[n], entities[row], slots[last.Index()].row, s.home = row, last, row, s.owner()
	}
	from.entities = entities[:len(entities)-n]
	w.noteMove(from)
	return rows[:n]
}

// arrive gives the entities new rows, whose columns the caller must fill, and returns the first.
func (w *World) arrive(to *table, run []command) (first int) {
	first = len(to.entities)
	for cap(to.entities) < first+len(run) {
		w.grow(to)
	}
	to.entities = to.entities[:first+len(run)]
	to.peak = max(to.peak, len(to.entities))
	slots, entities, home := w.slots, to.entities[first:], to.id<<ownerBits
	for i := range run {
		e := run[i].entity
		s := &slots[e.Index()]
		entities[i], s.row, s.home = e, uint32(first+i), home|s.owner()
	}
	w.noteMove(to)
	return first
}

func (w *World) noteMove(t *table) {
	w.moves++
	t.moved = w.moves
}

// move takes entities from one table to that with one component more or less.
// It returns how many commands it took and, for the caller to fill, the new component's first row.
func (w *World) move(from *table, typ *Type, run []command) (moved int, added unsafe.Pointer) {
	edge := w.toggle(from, typ)
	to := edge.to
	// Growing may squeeze other tables, so it comes before any rows are in limbo.
	for cap(to.entities) < len(to.entities)+min(len(run), len(from.entities), runLength) {
		w.grow(to)
	}
	count := len(from.entities)
	rows := w.depart(from, run)
	first := w.arrive(to, run[:len(rows)])
	for i, target := range edge.targets {
		c, into := &from.stored[i], unsafe.Pointer(nil)
		if target >= 0 {
			into = to.stored[target].at(first)
		}
		c.typ.kernel.shift(c.typ, into, c.data, rows, count)
	}
	if c := to.column(typ); c != nil {
		added = c.at(first)
		if tr := typ.tracker; tr != nil {
			repeatAny(tr.history, to.column(tr.history).at(first), tr.history.defaults, len(rows))
		}
	}
	return len(rows), added
}

// erase despawns entities of one table, and returns how many commands it took.
func (w *World) erase(from *table, run []command) int {
	count := len(from.entities)
	rows := w.depart(from, run)
	for i := range from.stored {
		c := &from.stored[i]
		c.typ.kernel.shift(c.typ, nil, c.data, rows, count)
	}
	if run[0].op == opPack {
		w.park(run[0].entity)
	} else {
		w.release(run[:len(rows)])
	}
	w.noteRemovals(run[:len(rows)])
	w.live -= len(rows)
	return len(rows)
}
