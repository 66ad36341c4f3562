package ecs

import (
	"slices"
	"unsafe"
)

// Runs land in three steps. accept drops those that failed or go past a limit.
// landColumns gives the others' spawns real handles, and swaps in what they wrote.
// landCommands then carries out their commands, in system order; apply.go has each kind.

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
	return ticks
}

func (w *World) landColumns(ticks []*Tick) {
	for _, t := range ticks {
		if len(t.commands) > 0 {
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

// reserveSpawns gives the run's spawns their real handles, and puts those in its commands.
func (t *Tick) reserveSpawns() {
	count := int(t.nextSpawn - t.firstSpawn)
	t.spawned = slices.Grow(t.spawned, count)[:count]
	t.world.reserve(t.system.Owner, t.spawned)
	if count == 0 && !t.hasEntities {
		return
	}
	for i := range t.commands {
		c := &t.commands[i]
		if c.entity = t.resolve(c.entity); t.hasEntities {
			t.resolveCommandValue(c)
		}
	}
}

func (t *Tick) resolveCommandValue(c *command) {
	switch typ := t.world.types[c.typ]; c.op {
	case opPut, opAdd, opAction:
		t.resolveValue(typ, t.value(typ, c.data))
	case opSend:
		t.resolveValue(typ, t.at(c.data+1))
	case opTailedAction:
		t.resolveValue(typ, t.at(c.data+1))
		if tailType, tail := t.tail(c); tailType != nil {
			tailType.schema.MapEntities(tail, t.resolve)
		}
	case opRow:
		t.rowWrite(c).mapEntities(t.resolve)
	case opPatch:
		link, view := t.patch(c)
		link.View.MapEntities(view, t.resolve)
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
	t.world.noteRun(s)
	s.seen.whole = done == s.rows
	if s.Transactional {
		for _, typ := range s.resources {
			typ.copy(typ.value, typ.shadow)
		}
	}
	if s.Serial || len(s.written) == 0 {
		return
	}
	if s.touchWritten(); !s.Transactional {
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

func (s *system) touchWritten() {
	for _, typ := range s.written {
		typ.touch()
	}
}

func (w *World) landCommands(ticks []*Tick) {
	hooked := slices.ContainsFunc(ticks, func(t *Tick) bool { return t.actions > 0 })
	if hooked {
		w.preview(ticks)
	}
	for _, t := range ticks {
		if len(t.commands) > 0 {
			w.actor = t.system
			w.timeWork(&t.system.meter, t.applyCommands)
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
	w.previewed = append(w.previewed, ticks...)
	defer func() { w.previewed = slices.Delete(w.previewed, 0, len(w.previewed)) }()
	for _, hook := range w.hooks {
		for _, t := range ticks {
			for _, c := range t.commands {
				if c.op == opAction && hook.Preview != nil {
					typ := w.types[c.typ]
					hook.Preview(typ, typ.bytes(t.at(c.data)))
				}
			}
		}
		if hook.Before != nil {
			hook.Before()
		}
	}
}
