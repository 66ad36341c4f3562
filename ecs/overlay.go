package ecs

import "unsafe"

// overlay shows a serial system the world as commands will leave it. The world
// itself is untouched until they land, so dropping them undoes everything.
type overlay struct {
	world *World
	// below, if set, holds the commands that will land before these.
	below *overlay
	// touched leads from each entity that a command has touched to its newest write.
	touched map[Entity]int32
	writes  []write
	// peak is the most that used has been.
	peak int
	rowOverlay
}

// What touched holds in place of a write.
const (
	noWrite   = -1
	despawned = -2
)

// write is a component's new value, or nil if it was removed.
type write struct {
	typ     *Type
	value   unsafe.Pointer
	earlier int32
}

// overlayEntryBytes is about what an entity or a write takes.
const overlayEntryBytes = 48

func (o *overlay) entries() int { return len(o.touched) + len(o.writes) + o.rows }

func (o *overlay) used() int { return len(o.touched) + o.rows }

func (o *overlay) reset(w *World) {
	// Clearing a map costs its capacity, so one busy run must not tax all that follow.
	if o.peak = max(o.peak, o.used()); o.touched == nil || oversized(o.peak, o.used()) {
		*o = overlay{touched: map[Entity]int32{}}
	}
	clear(o.touched)
	clear(o.writes)
	o.resetRows()
	o.world, o.below, o.writes = w, nil, o.writes[:0]
}

// trim lets go of a large overlay that has not been used since the last trim.
func (o *overlay) trim() {
	if o.world == nil && oversized(o.peak+cap(o.writes), 0) {
		*o = overlay{}
	}
	o.peak, o.world = max(o.peak, o.used()), nil
}

// existence reports whether the entity will exist, if any command has touched it.
func (o *overlay) existence(e Entity) (exists, touched bool) {
	for ; o != nil; o = o.below {
		if newest, touched := o.touched[e]; touched {
			return newest != despawned, true
		}
	}
	return false, false
}

func (o *overlay) alive(e Entity) bool {
	if exists, touched := o.existence(e); touched {
		return exists
	}
	return o.world.Alive(e)
}

func (o *overlay) find(e Entity, typ *Type) unsafe.Pointer {
	for layer := o; layer != nil; layer = layer.below {
		newest, touched := layer.touched[e]
		if !touched {
			continue
		}
		if newest == despawned {
			return nil
		}
		if w := layer.search(newest, typ); w != nil {
			return w.value
		}
	}
	return o.world.find(e, typ)
}

func (o *overlay) search(at int32, typ *Type) *write {
	for ; at >= 0; at = o.writes[at].earlier {
		if o.writes[at].typ == typ {
			return &o.writes[at]
		}
	}
	return nil
}

// note takes in one of t's commands.
func (o *overlay) note(t *Tick, c *command) {
	switch e, typ := c.entity, o.world.types[c.typ]; c.op {
	case opSpawn:
		newest := int32(noWrite)
		for _, v := range t.bundle(c).values {
			newest = o.add(v.typ, v.data, newest)
		}
		o.touched[e] = newest
	case opClone:
		source := Entity(t.arena[c.data])
		if len(t.spawned) > 0 {
			source = t.resolve(source)
		}
		t.work += o.clone(e, source, t.system.Owner)
	case opRow:
		o.noteRow(t, c)
	case opDespawn:
		o.touched[e] = despawned
	case opRemove:
		o.set(e, typ, nil)
	case opPatch:
		value := typ.newRows(1)
		typ.copy(value, typ.orDefault(o.find(e, typ)))
		link, view := t.patch(c)
		link.Write(typ.bytes(value), view)
		o.set(e, typ, value)
	case opAdd, opPut:
		if c.op == opPut || o.find(e, typ) == nil {
			o.set(e, typ, t.value(typ, c.data))
		}
	}
}

// clone returns its work, which grows with the square of the source's components.
func (o *overlay) clone(e, source Entity, owner *Owner) (work int) {
	if !o.alive(source) {
		o.touched[e] = despawned
		return 0
	}
	o.touched[e] = noWrite
	copied := 0
	copyOf := func(typ *Type) {
		if value := o.find(source, typ); value != nil && owner.mayWrite(typ) {
			o.set(e, typ, value)
		}
		copied++
	}
	for layer := o; layer != nil; layer = layer.below {
		for at, touched := layer.touched[source]; touched && at >= 0; at = layer.writes[at].earlier {
			copyOf(layer.writes[at].typ)
		}
	}
	if t := o.world.locate(source); t != nil {
		for _, typ := range t.types {
			copyOf(typ)
		}
	}
	return copied * (workPerOverlayEntry + workPerFilterStep*copied)
}

func (o *overlay) set(e Entity, typ *Type, value unsafe.Pointer) {
	newest, touched := o.touched[e]
	if !touched {
		newest = noWrite
	}
	if w := o.search(newest, typ); w != nil {
		w.value = value
	} else if newest != despawned && (touched || o.alive(e)) {
		o.touched[e] = o.add(typ, value, newest)
	}
}

func (o *overlay) add(typ *Type, value unsafe.Pointer, earlier int32) int32 {
	o.writes = append(o.writes, write{typ, value, earlier})
	return int32(len(o.writes) - 1)
}
