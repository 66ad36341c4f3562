package ecs

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Limits bound what one owner can make the world hold.
type Limits struct {
	// Entities counts those that its systems spawned and that still exist, or are packed.
	Entities int
	// Archetypes counts the combinations of components that its commands were the first to make.
	Archetypes int
	// Bytes counts its components on any entity, its delayed events, packed or not, and its tables.
	Bytes int64
	// Work bounds, between calls of [Owner.Renew], what the world does for the owner's systems outside their
	// runs, such as finding their rows. One is about an instruction, and 0 is no limit.
	Work int64
}

// ErrStorage is wrapped by the fault of a run that would pass [Limits.Bytes]. Other owners can cause it, by adding the components.
var ErrStorage = errors.New("store less, or raise the limit StorageBytes")

// Owner is a party, such as a mod, whose systems and types are limited and can be switched off.
type Owner struct {
	Name string

	id uint32 // 0 is the host, which has no limits
	terms
	// switched says that disabled has been set since the last tick began.
	disabled, switched bool

	entities, archetypes int
	timerBytes           int64
	// promised is the most bytes that held runs will add.
	promised   int64
	work       int64
	overworked bool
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
func (o *Owner) Disable() { o.disabled, o.switched = true, true }

// Enable lets them run again.
func (o *Owner) Enable() { o.disabled, o.switched = false, true }

// Disabled reports whether [Owner.Disable] is in force.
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
			t.Abandon(fmt.Errorf("would have more than %d entities; despawn some, or raise the limit Entities", o.limits.Entities))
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
	toggled, growth, room, clones := few[:0], int64(0), math.MaxInt, false
	var lastNew *Bundle
	newBundles := 0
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
				growth += int64(t.bundle(c).weight)
				if b := t.bundle(c); !b.placed() && b != lastNew {
					lastNew, newBundles = b, newBundles+1
				}
			case opSend:
				growth += timerBytes(w.types[c.typ])
			case opRow:
				growth += t.rowWrite(c).weight()
			case opClone:
				clones = true
			}
		}
	}
	if growth > w.headroom {
		w.measureBytes()
	}
	w.headroom -= growth
	// A command makes at most one table, and toggling k components turns each table into at most 2^k.
	fewTables := commands <= room || len(toggled) < tooManyToBound && (len(w.tables)+newBundles)<<len(toggled)-len(w.tables) <= room
	return !clones && fewTables && w.headroom >= 0
}

func (w *World) measureBytes() {
	for _, o := range w.owners {
		o.bytes = o.timerBytes + o.promised
	}
	for _, t := range w.tables {
		for i := range t.stored {
			if c := &t.stored[i]; c.typ.owner != nil { // a history has none
				c.typ.owner.bytes += int64(len(t.entities)) * int64(c.size)
			}
		}
	}
	w.ledger.charge()
	w.chargeTables()
	w.headroom = math.MaxInt64
	for _, o := range w.owners[1:] {
		w.headroom = min(w.headroom, o.limits.Bytes-o.bytes)
	}
}

// promise counts, or with a sign of -1 stops counting, what a held run's commands may add.
func (t *Tick) promise(sign int64) {
	w, clones := t.world, int64(0)
	for i := range t.commands {
		switch c := &t.commands[i]; c.op {
		case opPut, opPatch, opAdd:
			typ := w.types[c.typ]
			typ.owner.promised += sign * int64(typ.size)
		case opSend:
			t.system.Owner.promised += sign * timerBytes(w.types[c.typ])
		case opSpawn:
			for _, typ := range t.bundle(c).types {
				typ.owner.promised += sign * int64(typ.size)
			}
		case opRow:
			w.types[c.typ].owner.promised += sign * t.rowWrite(c).weight()
		case opClone:
			clones++
		}
	}
	// A source may have any components by the time it is cloned, so the cloner stands in for their owners.
	for i := 0; clones > 0 && i < len(w.types); i++ {
		if typ := w.types[i]; typ.role == RoleComponent {
			t.system.Owner.promised += sign * clones * int64(typ.size)
		}
	}
}
