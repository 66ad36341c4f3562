package ecs

import (
	"unsafe"

	"github.com/modhost/modhost/schema"
)

func (t *Tick) applyCommands() {
	for rest := t.commands; len(rest) > 0; {
		rest = rest[t.applyRun(rest):]
	}
}

// applyRun carries out the first command and as many more as go with it, and returns how many that was.
func (t *Tick) applyRun(run []command) int {
	w, c := t.world, &run[0]
	switch typ := w.types[c.typ]; c.op {
	case opPut, opAdd:
		return w.put(typ, run, &t.buffer)
	case opRemove:
		return w.remove(typ, run)
	case opSpawn:
		return t.applySpawn(run)
	case opDespawn:
		return w.despawn(run)
	case opPatch:
		value := typ.scratch()
		typ.copy(value, typ.orDefault(w.find(c.entity, typ)))
		link, view := t.patch(c)
		link.Write(typ.bytes(value), view)
		w.putOne(c.entity, typ, value)
	case opClone:
		w.clone(c.entity, t.resolve(Entity(t.arena[c.data])), t.system.Owner, c.reason)
	case opSend:
		w.send(typ, c.entity, t.at(c.data+1), t.arena[c.data], t.system.Owner)
	case opRow:
		t.rowWrite(c).land()
	case opAction:
		typ.apply(typ.bytes(t.at(c.data)), nil, nil)
	case opTailedAction:
		tailType, tail := t.tail(c)
		typ.apply(typ.bytes(t.at(c.data+1)), tailType, tail)
	}
	return 1
}

func (t *Tick) patch(c *command) (*schema.Link, []byte) {
	link := t.links[t.arena[c.data]]
	return link, unsafe.Slice((*byte)(t.at(c.data+1)), link.View.Size)
}

// applySpawn also takes the puts that follow for the same entity, so that it goes straight to its table.
func (t *Tick) applySpawn(run []command) int {
	w, spawn := t.world, &run[0]
	bundle := t.bundle(spawn)
	table, puts, patches := w.tableFor(bundle), run[1:1], false
	if len(run) > 1 && run[1].op == opSpawn && bundle.OnSpawn == nil && !table.tracked && !table.heard() {
		return w.spawnAlike(bundle, run)
	}
	for _, c := range run[1:] {
		if c.entity != spawn.entity || c.op > opPatch {
			break
		}
		table, puts, patches = w.including(table, w.types[c.typ]), puts[:len(puts)+1], patches || c.op == opPatch
	}
	row := w.place(spawn.entity, table)
	if patches {
		table.reset(row)
	}
	table.fill(row, bundle.values)
	for i := range puts {
		c := &puts[i]
		typ := w.types[c.typ]
		if value := table.column(typ).at(row); c.op == opPatch {
			link, view := t.patch(c)
			link.Write(typ.bytes(value), view)
		} else {
			typ.copy(value, t.value(typ, c.data))
		}
	}
	w.finishSpawn(spawn.entity, table, bundle, spawn.reason)
	return 1 + len(puts)
}

// spawnAlike takes the spawns of one bundle that are each followed by another spawn, and so by no put.
func (w *World) spawnAlike(b *Bundle, run []command) int {
	n := 1
	for n+1 < len(run) && n < runLength && run[n].data == run[0].data && run[n+1].op == opSpawn {
		n++
	}
	first := w.arrive(b.table, run[:n])
	for _, v := range b.values {
		v.typ.kernel.repeat(v.typ, b.table.column(v.typ).at(first), v.data, n)
		v.typ.touch()
	}
	w.live += n
	return n
}
