package ecs

import "unsafe"

// overlay shows a serial system the world as its commands will leave it. The
// world itself is untouched until they land, so dropping them undoes everything.
type overlay struct {
	// exists has an entry for each entity that a command has touched.
	exists map[Entity]bool
	// values holds nil for a component that was removed.
	values map[componentOf]unsafe.Pointer
}

type componentOf struct {
	entity Entity
	typ    *Type
}

func (o *overlay) reset() {
	// Clearing a map costs its capacity, so one busy run must not tax all that follow.
	if o.exists == nil || len(o.exists)+len(o.values) > 16*keptRows {
		o.exists, o.values = map[Entity]bool{}, map[componentOf]unsafe.Pointer{}
	}
	clear(o.exists)
	clear(o.values)
}

func (o *overlay) find(w *World, e Entity, typ *Type) unsafe.Pointer {
	if exists, touched := o.exists[e]; touched {
		if !exists {
			return nil
		}
		if value, written := o.values[componentOf{e, typ}]; written {
			return value
		}
	}
	return w.find(e, typ)
}

// noteLast shows the run the command that it has just recorded.
func (t *Tick) noteLast() {
	o, w, c := &t.overlay, t.world, t.commands[len(t.commands)-1]
	e := c.entity
	switch typ := w.types[c.typ]; c.op {
	case opSpawn:
		o.exists[e] = true
		for _, v := range t.bundle(&c).values {
			o.values[componentOf{e, v.typ}] = v.data
		}
	case opClone:
		source := Entity(t.arena[c.data])
		o.exists[e] = t.Alive(source)
		for _, typ := range w.types {
			if value := t.find(source, typ); value != nil && t.system.Owner.mayWrite(typ) {
				o.values[componentOf{e, typ}] = value
			}
		}
	case opDespawn:
		o.exists[e] = false
	case opRemove:
		o.set(t, e, typ, nil)
	case opAdd, opPut:
		if c.op == opPut || t.find(e, typ) == nil {
			o.set(t, e, typ, t.value(typ, c.data))
		}
	}
}

func (o *overlay) set(t *Tick, e Entity, typ *Type, value unsafe.Pointer) {
	if t.Alive(e) {
		o.exists[e] = true
		o.values[componentOf{e, typ}] = value
	}
}
