package ecs

import (
	"fmt"
	"math"
	"slices"
)

// Limits bound what one owner can make the world hold.
type Limits struct {
	// Entities counts those that its systems spawned and that still exist.
	Entities int
	// Archetypes counts the combinations of components that its commands were the first to make.
	Archetypes int
	// Bytes counts its components on any entity, and its delayed events.
	Bytes int64
}

// Owner is a party, such as a mod, whose systems and types are limited and can be switched off.
type Owner struct {
	Name string

	id uint32 // 0 is the host, which has no limits
	terms
	disabled bool

	entities, archetypes int
	timerBytes           int64
	// bytes is as of the last measureBytes, and planned counts spawns in the commit at hand.
	bytes   int64
	planned int
}

type terms struct {
	limits   Limits
	writable func(*Type) bool
}

// NewOwner adds an owner. A run that would take it past a limit fails, and nothing
// of it lands. Its clones copy only the components that it mayWrite; nil allows all.
// In a draft, an owner with the same name as one before is that owner.
func (w *World) NewOwner(name string, limits Limits, mayWrite func(*Type) bool) (*Owner, error) {
	given := terms{limits, mayWrite}
	if d := w.draft; d != nil {
		if o := d.ownersByName[name]; o != nil {
			d.terms[o] = given
			return o, nil
		}
	}
	if len(w.owners) == maxOwners {
		return nil, fmt.Errorf("%s is one too many: a world holds %d mods", name, maxOwners-1)
	}
	o := &Owner{Name: name, id: uint32(len(w.owners)), terms: given}
	if w.draft != nil {
		w.draft.terms[o] = given
	}
	w.owners = append(w.owners, o)
	w.headroom = 0
	return o, nil
}

// Disable stops the owner's systems from running. Its data stays.
func (o *Owner) Disable() { o.disabled = true }

// Disabled reports whether [Owner.Disable] was called.
func (o *Owner) Disabled() bool { return o.disabled }

func (o *Owner) limited() bool { return o.id != 0 }

func (o *Owner) mayWrite(typ *Type) bool { return o.writable == nil || o.writable(typ) }

// failOneOverLimit fails the first run that would take an owner past a limit, and reports whether there was one.
func (w *World) failOneOverLimit(ticks []*Tick) bool {
	commands, limited := 0, false
	for _, t := range ticks {
		commands += len(t.commands)
		limited = limited || len(t.commands) > 0 && t.system.Owner.limited()
	}
	if !limited {
		if commands > 0 {
			w.headroom = 0
		}
		return false
	}
	return w.failTooManySpawns(ticks) || !w.surelyFits(ticks, commands) && w.rehearse(ticks)
}

func (w *World) failTooManySpawns(ticks []*Tick) bool {
	for _, t := range ticks {
		t.system.Owner.planned = 0
	}
	for _, t := range ticks {
		o := t.system.Owner
		if o.planned += int(t.nextSpawn - t.firstSpawn); o.limited() && o.entities+o.planned > o.limits.Entities {
			t.Fail(fmt.Errorf("would have more than %d entities; despawn some, or raise the limit Entities", o.limits.Entities))
			return true
		}
	}
	return false
}

// surelyFits bounds what the commands can add without following any entity,
// which settles all but the commits that come near a limit.
func (w *World) surelyFits(ticks []*Tick, commands int) bool {
	const tooManyToBound = 16
	var few [tooManyToBound]uint16
	toggled, growth, room, unbounded := few[:0], int64(0), math.MaxInt, false
	for _, t := range ticks {
		if o := t.system.Owner; o.limited() && len(t.commands) > 0 {
			room = min(room, o.limits.Archetypes-o.archetypes)
		}
		for i := range t.commands {
			switch c := &t.commands[i]; c.op {
			case opPut, opPatch, opAdd, opRemove:
				growth += int64(w.types[c.typ].size)
				if len(toggled) < tooManyToBound && !slices.Contains(toggled, c.typ) {
					toggled = append(toggled, c.typ)
				}
			case opSpawn:
				growth += int64(t.bundle(c).rowBytes)
				unbounded = unbounded || t.bundle(c).table == nil
			case opSend:
				growth += timerBytes(w.types[c.typ])
			case opClone:
				unbounded = true
			}
		}
	}
	if growth > w.headroom {
		w.measureBytes()
	}
	w.headroom -= growth
	// A command makes at most one table, and toggling k components turns each table into at most 2^k.
	fewTables := commands <= room || len(toggled) < tooManyToBound && len(w.tables)*(1<<len(toggled)-1) <= room
	return !unbounded && fewTables && w.headroom >= 0
}

func (w *World) measureBytes() {
	for _, o := range w.owners {
		o.bytes = o.timerBytes
	}
	for _, t := range w.tables {
		for i := range t.stored {
			if c := &t.stored[i]; c.typ.owner != nil { // a history has none
				c.typ.owner.bytes += int64(len(t.entities)) * int64(c.size)
			}
		}
	}
	w.headroom = math.MaxInt64
	for _, o := range w.owners[1:] {
		w.headroom = min(w.headroom, o.limits.Bytes-o.bytes)
	}
}

// rehearsal follows each entity through a commit's commands without moving it.
type rehearsal struct {
	*World
	homes        map[Entity]*table // nil for one that has gone
	bundleTables map[*Bundle]*table
	// overdrawn is an owner that the last command took past its bytes.
	overdrawn *Owner
}

func (w *World) rehearse(ticks []*Tick) (failed bool) {
	w.measureBytes()
	actor, tables := w.actor, len(w.tables)
	defer func() {
		w.dropTablesFrom(tables)
		w.actor, w.headroom = actor, 0
	}()
	r := rehearsal{World: w, homes: map[Entity]*table{}, bundleTables: map[*Bundle]*table{}}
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
				t.Fail(fmt.Errorf("would have made more than %d combinations of components; use fewer, or raise the limit Archetypes", o.limits.Archetypes))
				return true
			case r.overdrawn != nil:
				t.Fail(fmt.Errorf("would take the components and delayed events of %s past %d bytes; store less, or raise the limit StorageBytes",
					r.overdrawn.Name, r.overdrawn.limits.Bytes))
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
