package ecs

import (
	"fmt"
	"slices"
)

// Check verifies the world's internal invariants, between ticks. It is for tests:
// an error is a bug in this package.
func (w *World) Check() error {
	placed, owned, allocated := 0, make([]int, len(w.owners)), 0
	for id, t := range w.tables {
		if int(t.id) != id || id != nowhere && w.tablesByKey[tableKey(t.types)] != t {
			return fmt.Errorf("table %d is not registered as itself", id)
		}
		for _, typ := range t.types {
			if t.column(typ).typ != typ || !slices.Contains(typ.tables, t) || typ.watched() != slices.Contains(t.watched, typ) {
				return fmt.Errorf("table %d and %s disagree", id, typ.name)
			}
		}
		for row, e := range t.entities {
			s := w.slot(e)
			if s == nil || s.table() != t.id || int(s.row) != row {
				return fmt.Errorf("entity %v is in row %d of table %d, but its slot is %+v", e, row, id, s)
			}
			owned[s.owner()]++
		}
		placed += len(t.entities)
		allocated += cap(t.entities) * t.rowBytes
	}
	if placed != w.live || allocated != w.allocated {
		return fmt.Errorf("tables hold %d entities in %d bytes, but the counts are %d and %d", placed, allocated, w.live, w.allocated)
	}
	for _, s := range w.slots {
		if s.parked() {
			owned[s.owner()]++
		}
	}
	for i, o := range w.owners {
		if o.entities != owned[i] {
			return fmt.Errorf("owner %q has %d entities, but its count is %d", o.Name, owned[i], o.entities)
		}
	}
	return w.checkFreeList()
}

func (w *World) checkFreeList() error {
	accounted := w.live
	for _, s := range w.slots {
		if s.parked() || s.generation == lastGeneration && s.table() == nowhere {
			accounted++
		}
	}
	for i := w.free; i != noSlot && accounted <= len(w.slots); i = w.slots[i].row {
		if w.slots[i].table() != nowhere {
			return fmt.Errorf("slot %d is both free and in use", i)
		}
		if w.slots[i].generation < lastGeneration {
			accounted++
		}
	}
	if accounted != len(w.slots) {
		return fmt.Errorf("%d of %d slots are in use, free or retired", accounted, len(w.slots))
	}
	return nil
}
