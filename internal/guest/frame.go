package guest

import (
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

const (
	frameSize = uint32(unsafe.Sizeof(abi.Frame{}))
	slotSize  = uint32(unsafe.Sizeof(abi.Slot{}))
	// cacheLine is what columns are spaced by, since copies and SIMD loads that straddle lines are slower.
	cacheLine = 64
)

// place is where a slot's data is, and whether it is there already.
type place struct {
	abi.Slot
	filled bool
}

// layOut sets c.layout to where each slot's data goes, counting from the start of
// the buffer. The host works from this copy, never from what is in guest memory.
func (c *Call) layOut(rows int) (flags, size uint32) {
	s := c.system
	size = frameSize + slotSize*uint32(len(s.slots))
	take := func(bytes int) uint32 {
		at := uint32(wholeLines(int(c.buffer+size))) - c.buffer
		size = at + uint32(bytes)
		return at
	}
	c.layout = c.layout[:0]
	for i := range s.slots {
		slot, place := &s.slots[i], place{}
		if slot.kind == slotResource {
			place.Data = take(slot.size)
		} else {
			place.Data = take(rows * slot.size)
		}
		if slot.optional {
			place.Present = take(rows)
		}
		c.layout = append(c.layout, place)
	}
	if s.flagsIn {
		flags = take(rows)
	}
	return flags, size
}

func (c *Call) copyIn(buffer []byte, flags uint32) {
	s, t := c.system, c.Tick
	address := func(offset uint32) uint32 {
		if offset == 0 {
			return 0
		}
		return c.buffer + offset
	}
	*as[abi.Frame](buffer) = abi.Frame{
		Tick: t.Now(), Seed: mix(mix(s.seed+t.Now()) + t.Delivery()), NextSpawn: t.NextSpawn(), System: s.number,
		Rows: uint32(c.batch.Rows), FirstRow: uint32(c.batch.First), Delta: t.Delta(), Flags: address(flags), Slots: uint32(len(s.slots)),
	}
	for i, place := range c.layout {
		*as[abi.Slot](buffer[frameSize+uint32(i)*slotSize:]) = abi.Slot{Data: address(place.Data), Present: address(place.Present)}
		slot, data := &s.slots[i], buffer[place.Data:]
		if place.filled {
			continue
		}
		if slot.kind == slotResource {
			slot.link.Read(data[:slot.size], t.ResourceBytes(slot.typ))
			continue
		}
		row := 0
		for i := range c.batch.Chunks {
			chunk := &c.batch.Chunks[i]
			rows := chunk.Len()
			view := data[row*slot.size:][:rows*slot.size]
			stored, _, present := slot.bytes(chunk)
			if present {
				slot.link.Read(view, stored)
			} else {
				clear(view)
			}
			if slot.optional {
				fillMask(buffer[int(place.Present)+row:][:rows], present)
			}
			row += rows
		}
	}
	if s.flagsIn {
		to := buffer[flags:]
		for _, chunk := range c.batch.Chunks {
			to = to[copy(to, chunk.FlagBytes()):]
		}
	}
}

func (c *Call) copyOut(buffer []byte, flags uint32) {
	s := c.system
	for i, place := range c.layout {
		slot, data := &s.slots[i], buffer[place.Data:]
		switch {
		case !slot.write:
		case slot.kind == slotResource:
			stored := c.Tick.ResourceBytes(slot.typ)
			slot.writeBack(stored, stored, data[:slot.size])
		default:
			for i := range c.batch.Chunks {
				chunk := &c.batch.Chunks[i]
				size := chunk.Len() * slot.size
				if before, after, present := slot.bytes(chunk); present {
					slot.writeBack(after, before, data[:size])
				}
				data = data[size:]
			}
		}
	}
	if s.flagsOut {
		from := buffer[flags:]
		for _, chunk := range c.batch.Chunks {
			from = from[copy(chunk.FlagBytes(), from):]
		}
	}
}

func (s *slot) bytes(chunk *ecs.Chunk) (in, out []byte, present bool) {
	if s.kind == slotSubject {
		in = chunk.SubjectBytes()
		return in, in, true
	}
	return chunk.ColumnBytes(s.typ)
}

func (s *slot) writeBack(after, before, view []byte) {
	s.link.View.Sanitize(view)
	if !s.link.Identical() {
		copy(after, before)
	}
	s.link.Write(after, view)
}

func fillMask(mask []byte, present bool) {
	clear(mask)
	if present {
		for i := range mask {
			mask[i] = 1
		}
	}
}

// mix is SplitMix64's finaliser.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
