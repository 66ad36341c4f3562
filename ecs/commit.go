package ecs

import (
	"slices"
	"unsafe"
)

// Runs land in two steps. accept drops those that failed or go past a limit,
// gives the others' spawns real handles, and lands their columns. apply then
// carries out their commands, in system order.

// CommitHook lets the host see all of a commit's actions before any is applied.
// It is called only for commits that have some.
type CommitHook struct {
	// Preview is called for each action in order, and then Before.
	Preview func(action *Type, value []byte)
	Before  func()
	// After is called when every command has landed.
	After func()
}

// OnCommit adds a hook.
func (w *World) OnCommit(hook CommitHook) { w.hooks = append(w.hooks, hook) }

func (w *World) accept(ticks []*Tick) []*Tick {
	ticks = w.dropFailed(ticks)
	for w.failOneOverLimit(ticks) {
		ticks = w.dropFailed(ticks)
	}
	w.landColumns(ticks)
	return ticks
}

func (w *World) landColumns(ticks []*Tick) {
	for _, t := range ticks {
		if t.nextSpawn != t.firstSpawn {
			t.reserveSpawns()
		}
		t.resolveWrites()
	}
	for i := 0; i < len(ticks); i++ {
		// Parts that follow on from each other land as one, so that whole columns can be swapped.
		t, done := ticks[i], ticks[i].done
		for ; i+1 < len(ticks) && ticks[i+1].system == t.system && ticks[i+1].from == done; i++ {
			done = ticks[i+1].done
		}
		t.landWrites(done)
		w.landed(t.system)
	}
}

func (w *World) landed(s *system) {
	if w.options.OnLanded != nil {
		w.options.OnLanded(s.Name)
	}
}

func (t *Tick) reserveSpawns() {
	t.spawned = slices.Grow(t.spawned, int(t.nextSpawn-t.firstSpawn))
	for range t.nextSpawn - t.firstSpawn {
		t.spawned = append(t.spawned, t.world.reserve(t.system.Owner))
	}
}

// resolve makes a provisional handle real. One that stands for nothing becomes Nobody.
func (t *Tick) resolve(e Entity) Entity {
	if !e.Provisional() {
		return e
	}
	if i := e - t.firstSpawn; i < Entity(len(t.spawned)) {
		return t.spawned[i]
	}
	return Nobody
}

func (t *Tick) resolveValue(typ *Type, value unsafe.Pointer) unsafe.Pointer {
	if typ.hasEntities {
		typ.schema.MapEntities(typ.bytes(value), t.resolve)
	}
	return value
}

// resolveWrites makes the handles real in the columns, resources and events that the run wrote.
func (t *Tick) resolveWrites() {
	s := t.system
	for _, typ := range s.written {
		if !typ.hasEntities || s.Serial || !s.Transactional && len(t.spawned) == 0 {
			continue
		}
		for _, c := range t.cut(t.from, t.done) {
			_, rows, _ := c.ColumnBytes(typ)
			typ.schema.MapEntities(rows, t.resolve)
		}
	}
	for _, typ := range s.resources {
		t.resolveValue(typ, t.resource(typ))
	}
	for _, e := range t.edits {
		t.events.flags[e.row] = e.flag
		s.On.subject.copy(t.events.at(e.row), t.resolveValue(s.On.subject, t.at(e.value)))
	}
}

func (t *Tick) landWrites(done int) {
	s := t.system
	s.markChangesSeen()
	if s.Transactional {
		for _, typ := range s.resources {
			typ.copy(typ.value, typ.shadow)
		}
	}
	if s.Serial || len(s.written) == 0 {
		return
	}
	for _, typ := range s.written {
		typ.touch()
	}
	if !s.Transactional {
		return
	}
	for _, chunk := range t.cut(t.from, done) {
		for _, typ := range s.written {
			switch c := chunk.column(typ); {
			case c == nil:
			case chunk.Len() == len(chunk.table.entities):
				c.data, c.shadow = c.shadow, c.data
			default:
				typ.copyRows(c.at(chunk.from), c.shadowAt(chunk.from), chunk.Len())
			}
		}
	}
}

func (w *World) apply(ticks []*Tick) {
	hooked := slices.ContainsFunc(ticks, func(t *Tick) bool { return t.actions > 0 })
	if hooked {
		w.preview(ticks)
	}
	for _, t := range ticks {
		if len(t.commands) > 0 {
			w.actor = t.system
			t.applyCommands()
			w.actor = nil
			w.landed(t.system)
		}
	}
	for _, hook := range w.hooks {
		if hooked && hook.After != nil {
			hook.After()
		}
	}
}

func (w *World) preview(ticks []*Tick) {
	for _, hook := range w.hooks {
		for _, t := range ticks {
			for _, c := range t.commands {
				if c.op == opAction && hook.Preview != nil {
					typ := w.types[c.typ]
					hook.Preview(typ, typ.bytes(t.resolveValue(typ, t.at(c.data))))
				}
			}
		}
		if hook.Before != nil {
			hook.Before()
		}
	}
}

func (t *Tick) applyCommands() {
	w := t.world
	for i := 0; i < len(t.commands); i++ {
		c := &t.commands[i]
		e, typ := t.resolve(c.entity), w.types[c.typ]
		switch c.op {
		case opPut:
			w.put(e, typ, t.resolveValue(typ, t.value(typ, c.data)))
		case opPatch:
			w.put(e, typ, t.patched(c, typ, w.find(e, typ)))
		case opAdd:
			if w.find(e, typ) == nil {
				w.put(e, typ, t.resolveValue(typ, t.value(typ, c.data)))
			}
		case opRemove:
			w.remove(e, typ)
		case opSpawn:
			i += t.applySpawn(e, c, t.commands[i+1:])
		case opClone:
			w.clone(e, t.resolve(Entity(t.arena[c.data])), t.system.Owner, c.reason)
		case opDespawn:
			w.despawn(e, c.reason)
		case opSend:
			w.send(typ, e, t.resolveValue(typ, t.at(c.data+1)), t.arena[c.data], t.system.Owner)
		case opAction:
			typ.apply(typ.bytes(t.resolveValue(typ, t.at(c.data))))
		}
	}
}

// patched returns the value with a patch's fields laid over it. It lasts until the next call.
func (t *Tick) patched(c *command, typ *Type, value unsafe.Pointer) unsafe.Pointer {
	scratch := typ.scratch()
	typ.copy(scratch, typ.orDefault(value))
	t.patch(c, typ, scratch)
	return scratch
}

func (t *Tick) patch(c *command, typ *Type, value unsafe.Pointer) {
	link := t.links[t.arena[c.data]]
	link.Write(typ.bytes(value), unsafe.Slice((*byte)(t.at(c.data+1)), link.View.Size))
	t.resolveValue(typ, value)
}

// applySpawn also takes the puts that follow for the same entity, so that it goes
// straight to its table. It returns how many it took.
func (t *Tick) applySpawn(e Entity, spawn *command, rest []command) int {
	w := t.world
	bundle := w.bundles[spawn.data]
	table, puts, patches := bundle.table, 0, false
	for ; puts < len(rest) && rest[puts].entity == spawn.entity && rest[puts].op <= opPatch; puts++ {
		table = w.including(table, w.types[rest[puts].typ])
		patches = patches || rest[puts].op == opPatch
	}
	row := w.place(e, table)
	if patches {
		table.reset(row)
	}
	table.fill(row, bundle.values)
	for i := range puts {
		c := &rest[i]
		typ := w.types[c.typ]
		if column := table.column(typ); c.op == opPatch {
			t.patch(c, typ, column.at(row))
		} else {
			column.set(row, t.resolveValue(typ, t.value(typ, c.data)))
		}
	}
	w.finishSpawn(e, table, bundle, spawn.reason)
	return puts
}
