package ecs

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/modhost/modhost/schema"
)

type op uint8

const (
	opPut op = iota
	opPatch
	opAdd
	opRemove
	opSpawn
	opClone
	opDespawn
	opSend
	opAction
	opTailedAction
	opRow
	opPack // a despawn that keeps the slot; no system gives it
)

// command is one deferred change. What data holds depends on op:
//
//	opPut, opAdd, opAction  where the value is
//	opPatch                 where a word with the link's number is, and the view after it
//	opSend                  where a word with the delay is, and the value after it
//	opTailedAction          where a word with the tail's type and size is, then the value, then the tail
//	opRow                   where its rowHeader is
//	opSpawn                 where in boxed the bundle is
//	opClone                 where a word with the source is
type command struct {
	entity Entity
	data   uint32
	typ    uint16
	op     op
	reason Reason
}

// like reports whether two commands differ only in their entities and values.
func (c *command) like(other *command) bool {
	return c.typ == other.typ && c.op == other.op && c.reason == other.reason
}

// buffer holds one run's commands.
type buffer struct {
	commands []command
	// arena holds plain values, each from a word's start; boxed holds those with pointers.
	arena []uint64
	boxed []unsafe.Pointer
	links []*schema.Link
	// These are for converting one key and row of a table.
	rowScratch, packedScratch []byte

	// Provisional handles run from firstSpawn up to nextSpawn; spawned gets the real ones.
	firstSpawn, nextSpawn Entity
	spawned               []Entity
	// hasEntities says that some value has entity fields.
	hasEntities   bool
	actions, peak int
	rehearsed     bool
}

func (b *buffer) resetCommands(part int) {
	b.peak = max(b.peak, len(b.commands)+len(b.arena))
	clear(b.boxed)
	b.commands, b.arena, b.boxed, b.links, b.spawned = b.commands[:0], b.arena[:0], b.boxed[:0], b.links[:0], b.spawned[:0]
	b.firstSpawn = schema.ProvisionalBit | Entity(part)<<32
	b.nextSpawn, b.actions, b.hasEntities, b.rehearsed = b.firstSpawn, 0, false, false
}

func (b *buffer) trimCommands() {
	b.resetCommands(0)
	if oversized(cap(b.commands)+cap(b.arena), b.peak) {
		*b = buffer{}
	}
	b.peak = 0
}

// allocate makes room in the arena. The pointer lasts until the next call.
func (b *buffer) allocate(size uintptr) (at uint32, data unsafe.Pointer) {
	start, words := len(b.arena), int(size+7)/8
	// The spare word gives a value of no size somewhere to point.
	if cap(b.arena)-start <= words {
		b.arena = slices.Grow(b.arena, start+words+1)
	}
	b.arena = b.arena[:start+words]
	return uint32(start), b.at(uint32(start))
}

func (b *buffer) at(word uint32) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b.arena)), uintptr(word)*8)
}

func (b *buffer) store(value []byte) uint32 {
	at, data := b.allocate(uintptr(len(value)))
	copyBytes(data, unsafe.Pointer(unsafe.SliceData(value)), uintptr(len(value)))
	return at
}

func (b *buffer) storeAfterWord(word uint64, value []byte) uint32 {
	var head [8]byte
	binary.NativeEndian.PutUint64(head[:], word)
	at := b.store(head[:])
	b.store(value)
	return at
}

func (b *buffer) box(value unsafe.Pointer) uint32 {
	b.boxed = append(b.boxed, value)
	return uint32(len(b.boxed) - 1)
}

func (b *buffer) storeValue(typ *Type, value unsafe.Pointer) uint32 {
	if typ.assign == nil {
		return b.store(typ.bytes(value))
	}
	boxed := typ.newRows(1)
	typ.copy(boxed, value)
	return b.box(boxed)
}

func (b *buffer) value(typ *Type, at uint32) unsafe.Pointer {
	if typ.assign != nil {
		return b.boxed[at]
	}
	return b.at(at)
}

func (b *buffer) bundle(spawn *command) *Bundle { return (*Bundle)(b.boxed[spawn.data]) }

func (t *Tick) record(op op, e Entity, typ *Type, data uint32) {
	if typ.hasEntities {
		t.hasEntities = true
	}
	t.push(e, data, uint16(typ.id), op, 0)
}

func (t *Tick) push(e Entity, data uint32, typ uint16, op op, reason Reason) {
	t.commands = append(t.commands, command{})
	// Building the command in place avoids reading back a word that was written in parts, which stalls.
	c := &t.commands[len(t.commands)-1]
	c.entity, c.data, c.typ, c.op, c.reason = e, data, typ, op, reason
	if t.serial {
		t.overlay.note(t, c)
	}
}

// NextSpawn returns the provisional handle that the next spawn will take.
func (t *Tick) NextSpawn() Entity { return t.nextSpawn }

// Spawned reports whether e is a provisional handle that this run has been given.
func (t *Tick) Spawned(e Entity) bool { return e-t.firstSpawn < t.nextSpawn-t.firstSpawn }

// Spawn records a command that makes an entity from a bundle, which may be nil.
// The handle is provisional: until the run ends, it works in commands and entity
// fields, where it is replaced by the real one. Puts that follow at once are part of the spawn.
func (t *Tick) Spawn(b *Bundle, reason Reason) Entity {
	if b == nil {
		b = t.world.emptyBundle
	}
	if last := len(t.boxed) - 1; last < 0 || t.boxed[last] != unsafe.Pointer(b) {
		t.box(unsafe.Pointer(b))
	}
	return t.pushSpawn(opSpawn, uint32(len(t.boxed)-1), reason)
}

func (t *Tick) pushSpawn(op op, data uint32, reason Reason) Entity {
	e := t.nextSpawn
	t.nextSpawn++
	t.push(e, data, 0, op, reason)
	return e
}

// Clone is like Spawn, with a copy of each of the source's components that the
// system's owner may write. If the source has gone by then, nothing is made.
func (t *Tick) Clone(source Entity, reason Reason) Entity {
	return t.pushSpawn(opClone, t.storeAfterWord(uint64(source), nil), reason)
}

// Despawn records a command that removes an entity. Like every command, it does
// nothing if the entity has gone by the time it lands.
func (t *Tick) Despawn(e Entity, reason Reason) {
	t.push(e, 0, 0, opDespawn, reason)
}

// Remove records a command that takes a component away.
func (t *Tick) Remove(e Entity, component Typed) { t.record(opRemove, e, component.Type(), 0) }

// AddBytes is [Component.Add] for a value laid out as the type's schema says.
func (t *Tick) AddBytes(e Entity, typ *Type, value []byte) {
	t.record(opAdd, e, typ, t.store(value[:typ.size]))
}

// PutBytes is [Component.Put] for a value laid out as the link's view. Fields that
// the view lacks keep their values, or start from their defaults.
func (t *Tick) PutBytes(e Entity, typ *Type, link *schema.Link, view []byte) {
	switch {
	case link.Identical():
		t.record(opPut, e, typ, t.store(view[:typ.size]))
	case t.serial:
		at := t.storeValue(typ, typ.orDefault(t.find(e, typ)))
		link.Write(typ.bytes(t.at(at)), view)
		t.record(opPut, e, typ, at)
	default:
		t.links = append(t.links, link)
		t.record(opPatch, e, typ, t.storeAfterWord(uint64(len(t.links)-1), view[:link.View.Size]))
	}
}

func (t *Type) orDefault(value unsafe.Pointer) unsafe.Pointer {
	if value == nil {
		return t.defaults
	}
	return value
}

// SendBytes is [Event.SendAfter] for a value laid out as the type's schema says.
func (t *Tick) SendBytes(to Entity, typ *Type, value []byte, delay uint32) {
	t.record(opSend, to, typ, t.storeAfterWord(uint64(delay), value[:typ.size]))
}

// DoBytes records an action; see [World.DefineAction]. It returns the stored copy, which lasts until the next command.
func (t *Tick) DoBytes(action *Type, value []byte) []byte {
	at := t.store(value[:action.size])
	t.actions++
	t.record(opAction, Nobody, action, at)
	return action.bytes(t.at(at))
}

// DoWithTail records an action that was defined by [World.DefineTailedAction]. If the tail
// is a value of a type, say which, so that provisional handles in it are made real.
func (t *Tick) DoWithTail(action *Type, value []byte, tailType *Type, tail []byte) {
	word := uint64(len(tail))
	if tailType != nil {
		word |= uint64(tailType.id+1) << 32
		t.hasEntities = t.hasEntities || tailType.hasEntities
	}
	at := t.storeAfterWord(word, value[:action.size])
	t.store(tail)
	t.record(opTailedAction, Nobody, action, at)
}

func (t *Tick) tail(c *command) (typ *Type, tail []byte) {
	word, start := t.arena[c.data], c.data+1+uint32(t.world.types[c.typ].size+7)/8
	if id := word >> 32; id != 0 {
		typ = t.world.types[id-1]
	}
	return typ, unsafe.Slice((*byte)(t.at(start)), uint32(word))
}

// Actions returns how many actions the run has recorded.
func (t *Tick) Actions() int { return t.actions }
