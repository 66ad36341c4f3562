package ecs

import (
	"slices"
	"unsafe"
)

// Records are commands as a caller has encoded them, one in every Stride bytes of Data. Each has
// its entity at the offset Entity, and its value at the offset Value, padded to a multiple of 8 bytes.
type Records struct {
	Data                  []byte
	Stride, Entity, Value int
}

// Repeat records the last command again for each of the records, with their entities and values. It must be a spawn,
// which takes neither, a despawn or a removal, which take no value, or an add, a put of a whole plain value or a send.
func (t *Tick) Repeat(r Records) {
	first, count := len(t.commands), len(r.Data)/r.Stride
	last := t.commands[first-1]
	t.commands = slices.Grow(t.commands, count)[:first+count]
	added := t.commands[first:]
	switch last.op {
	case opSpawn:
		for i := range added {
			added[i] = last
			added[i].entity += Entity(i + 1)
		}
		t.nextSpawn += Entity(count)
	case opDespawn, opRemove:
		r.aim(added, last, 0)
	case opAdd, opPut:
		t.repeatValues(r, added, last, 0)
	case opSend:
		t.repeatValues(r, added, last, 1)
	default:
		panic("ecs: Repeat cannot follow this command")
	}
	if t.serial {
		for i := range added {
			t.overlay.note(t, &added[i])
		}
	}
}

// aim fills commands with copies of one, for the records' entities, and with their data step words apart.
func (r *Records) aim(commands []command, like command, step uint32) {
	from, stride := r.field(r.Entity), r.Stride
	for i := range commands {
		c := &commands[i]
		c.entity, c.data = *(*Entity)(unsafe.Add(from, i*stride)), like.data+uint32(i)*step
		c.typ, c.op, c.reason = like.typ, like.op, like.reason
	}
}

// fewWords is the size up to which a pass for each word is faster than a copy for each value.
const fewWords = 4

// repeatValues also repeats the last command's first shared words, which come before its value.
func (t *Tick) repeatValues(r Records, commands []command, last command, shared int) {
	words := int(t.world.types[last.typ].size+7) / 8
	step, like := shared+words, last
	like.data, _ = t.allocate(uintptr(8 * step * len(commands)))
	r.aim(commands, like, uint32(step))
	to := t.arena[like.data:]
	if words > fewWords {
		for i := range commands {
			copy(to[i*step:], t.arena[last.data:][:shared])
			copyBytes(unsafe.Pointer(&to[i*step+shared]), unsafe.Pointer(&r.Data[i*r.Stride+r.Value:][:8*words][0]), uintptr(8*words))
		}
		return
	}
	for word := range step {
		from, stride := t.at(last.data), 0
		if word >= shared {
			from, stride = r.field(r.Value+8*(word-shared)), r.Stride
		}
		for i := range commands {
			to[i*step+word] = *(*uint64)(unsafe.Add(from, i*stride))
		}
	}
}

// field returns the address of a word of the first record, which every record has room for.
func (r *Records) field(offset int) unsafe.Pointer {
	return unsafe.Pointer(&r.Data[:r.Stride][offset : offset+8 : r.Stride][0])
}
