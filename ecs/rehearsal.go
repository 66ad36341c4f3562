package ecs

import (
	"fmt"
	"slices"
)

// rehearsal follows each entity through a commit's commands without moving it.
type rehearsal struct {
	*World
	homes        map[Entity]*table // nil for one that has gone
	bundleTables map[*Bundle]*table
	rowWeights   map[rehearsedRow]int64
	// overdrawn is an owner that the last command took past its bytes.
	overdrawn *Owner
}

func (w *World) rehearse(ticks []*Tick) (failed bool) {
	work := 0
	for _, t := range ticks {
		own := len(t.commands) * workPerRehearsal
		if work += own; t.rehearsed {
			own = 0
		}
		if t.rehearsed = true; len(t.commands) > 0 && !t.system.Owner.charge(own) {
			t.Abandon(ErrOverworked)
			failed = true
		}
	}
	if failed {
		return true
	}
	w.measureBytes()
	actor, tables := w.actor, len(w.tables)
	defer func() {
		if failed {
			w.actor.Owner.charge(work) // for rehearsing the others again
		}
		w.dropTablesFrom(tables)
		w.actor, w.headroom = actor, 0
	}()
	r := rehearsal{World: w, homes: map[Entity]*table{}, bundleTables: map[*Bundle]*table{}, rowWeights: map[rehearsedRow]int64{}}
	for _, t := range ticks {
		w.actor = t.system
		o := t.system.Owner
		for e := t.firstSpawn; e < t.nextSpawn; e++ {
			delete(r.homes, e)
		}
		for _, c := range t.commands {
			before := o.archetypes
			r.overdrawn = nil
			r.follow(t, c)
			switch {
			case !o.limited():
			case o.archetypes > max(before, o.limits.Archetypes):
				t.Abandon(fmt.Errorf("would have made more than %d combinations of components; use fewer, or raise the limit Archetypes", o.limits.Archetypes))
				return true
			case r.overdrawn != nil:
				t.Abandon(fmt.Errorf("would take the components, tables and delayed events of %s past %d bytes; %w",
					r.overdrawn.Name, r.overdrawn.limits.Bytes, ErrStorage))
				return true
			}
		}
	}
	return false
}

func (r *rehearsal) follow(t *Tick, c command) {
	typ, home := r.types[c.typ], r.home(c.entity)
	switch c.op {
	case opSpawn:
		// A table that is made here is dropped again, so the bundle must not keep it.
		b := t.bundle(&c)
		if r.bundleTables[b] == nil {
			r.bundleTables[b] = r.tableOf(slices.Clone(b.types))
		}
		r.enter(c.entity, r.bundleTables[b])
	case opClone:
		if source := r.home(Entity(t.arena[c.data])); source != nil {
			r.enter(c.entity, r.clonedTable(source, t.system.Owner))
		}
	case opDespawn:
		if home != nil {
			r.homes[c.entity] = nil
			r.chargeRow(home, -1)
		}
	case opPut, opPatch, opAdd, opRemove:
		if removing := c.op == opRemove; home != nil && home.has(typ) == removing {
			r.homes[c.entity] = r.toggle(home, typ).to
			if removing {
				r.charge(typ.owner, -int64(typ.size))
			} else {
				r.charge(typ.owner, int64(typ.size))
			}
		}
	case opRow:
		r.followRow(t, t.rowWrite(&c))
	case opSend:
		if t.arena[c.data] > 0 {
			r.charge(t.system.Owner, timerBytes(typ))
		}
	}
}

func (r *rehearsal) home(e Entity) *table {
	if t, moved := r.homes[e]; moved {
		return t
	}
	return r.locate(e)
}

func (r *rehearsal) enter(e Entity, t *table) {
	r.homes[e] = t
	r.chargeRow(t, 1)
}

func (r *rehearsal) chargeRow(t *table, sign int64) {
	for _, typ := range t.types {
		r.charge(typ.owner, sign*int64(typ.size))
	}
}

func (r *rehearsal) charge(o *Owner, bytes int64) {
	if o.bytes += bytes; bytes > 0 && o.limited() && o.bytes > o.limits.Bytes {
		r.overdrawn = o
	}
}
