package ecs

import (
	"bytes"
	"slices"
	"unsafe"
)

// tracker finds the rows in which a component's value has changed. Writers do
// nothing: a hidden history column keeps each row's last seen value and the scan
// that found it, and travels with the row. Only components that some system asks
// about pay for one.
type tracker struct {
	typ *Type
	// history's rows are a uint64 stamp, 0 for a new row, and then the value.
	history *Type
	// scans counts the scans, and lastChange is the last one that found something.
	scans, lastChange uint64
	scannedVersion    uint64
}

const stampSize = 8

func historySize(value uintptr) uintptr { return stampSize + (value+7)&^7 }

func (w *World) track(typ *Type) *tracker {
	if typ.tracker != nil {
		return typ.tracker
	}
	history := &Type{id: len(w.types), size: historySize(typ.size)}
	history.defaults = history.newRows(1)
	history.chooseKernel()
	w.types = append(w.types, history)
	typ.tracker = &tracker{typ: typ, history: history}
	for _, t := range typ.tables {
		w.allocated += cap(t.entities) * int(history.size)
		typ.tracker.addHistory(t)
	}
	w.dropEdges()
	typ.touch()
	return typ.tracker
}

func (tr *tracker) addHistory(t *table) {
	t.addColumn(tr.history)
	t.tracked = true
}

// scan stamps the rows that differ from their history.
func (tr *tracker) scan() {
	version := tr.typ.version.Load()
	if version == tr.scannedVersion {
		return
	}
	tr.scannedVersion = version
	tr.scans++
	for _, t := range tr.typ.tables {
		tr.scanTable(t)
	}
}

func (tr *tracker) scanTable(t *table) {
	values, history, size := *t.column(tr.typ), *t.column(tr.history), tr.typ.size
	for row := range t.entities {
		stamp := (*uint64)(history.at(row))
		now, before := values.at(row), unsafe.Add(history.at(row), stampSize)
		if *stamp != 0 && sameBytes(now, before, size) {
			continue
		}
		if *stamp == 0 || !tr.typ.schema.Equal(tr.typ.bytes(now), tr.typ.bytes(before)) {
			*stamp, tr.lastChange = tr.scans, tr.scans
		}
		copyBytes(before, now, size)
	}
}

// sameBytes compares the usual small component as two words, which may overlap.
func sameBytes(a, b unsafe.Pointer, size uintptr) bool {
	if size-8 <= 8 {
		return *(*[8]byte)(a) == *(*[8]byte)(b) && *(*[8]byte)(unsafe.Add(a, size-8)) == *(*[8]byte)(unsafe.Add(b, size-8))
	}
	return unsafe.String((*byte)(a), size) == unsafe.String((*byte)(b), size)
}

// changeFilter is one system's place in one component's history.
type changeFilter struct {
	*tracker
	// since is the last scan whose changes the system has dealt with; it becomes upTo when a run lands.
	since, upTo uint64
}

// changeChecks returns how many rows finding the system's changes may go through, weighted by size.
func (s *system) changeChecks() (checks int) {
	pending := false
	for _, c := range s.changes {
		stale := c.typ.version.Load() != c.scannedVersion
		pending = pending || stale || c.lastChange > c.since
		for i := 0; stale && i < len(c.typ.tables); i++ {
			checks += (1 + len(c.typ.tables[i].entities)) * (1 + int(c.typ.size)/64)
		}
	}
	if pending {
		checks += s.query.Count() * len(s.changes) / 2
	}
	return checks
}

// scanChanges reports whether any of the system's changed components has something new for it.
func (s *system) scanChanges() bool {
	for i := range s.changes {
		s.changes[i].scan()
		s.changes[i].upTo = s.changes[i].scans
	}
	return slices.ContainsFunc(s.changes, func(c changeFilter) bool { return c.lastChange > c.since })
}

// addChangedSpans adds each stretch of the table in which some changed component has changed.
func (s *system) addChangedSpans(t *table) {
	s.marks = slices.Grow(s.marks[:0], len(t.entities))[:len(t.entities)]
	marks := s.marks
	clear(marks)
	for _, c := range s.changes {
		history := *t.column(c.history)
		for row := range marks {
			if *(*uint64)(history.at(row)) > c.since {
				marks[row] = 1
			}
		}
	}
	for from := 0; ; {
		gap := bytes.IndexByte(marks[from:], 1)
		if gap < 0 {
			return
		}
		from += gap
		to := len(marks)
		if length := bytes.IndexByte(marks[from:], 0); length >= 0 {
			to = from + length
		}
		s.addSpan(t, from, to)
		from = to
	}
}
