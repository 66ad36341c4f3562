package guest

import (
	"encoding/binary"
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// Most commands differ from the one before only in their entity and value. They need
// none of its checks and cost what it did, so a run of them is recorded at once.

const (
	// The bodies that can repeat start with an entity, except for a spawn's.
	entityAt = headerSize
	valueAt  = headerSize + int(unsafe.Sizeof(abi.Put{}))
	// longestRun keeps what is owed for a run near settleEvery.
	longestRun = settleEvery / fuelPerCommand
)

// sharedBits are those of a body's last word that a run has in common. The others are padding.
var sharedBits = [abi.KindLimit]uint64{
	abi.KindSpawn: 1<<40 - 1, abi.KindDespawn: 1<<8 - 1,
	abi.KindAdd: 1<<32 - 1, abi.KindPut: 1<<32 - 1, abi.KindRemove: 1<<32 - 1, abi.KindSend: 1<<64 - 1,
}

// takeAlike takes the records at the start of a stream that are like the previous
// one, which has been recorded and had this content. It returns the rest.
func (c *Call) takeAlike(r *record, previous, content, stream []byte) []byte {
	if sharedBits[r.Kind] == 0 || len(content) < r.body.Size {
		return stream
	}
	var valued *linkedType
	if hasValue(r.Kind) {
		if valued = &c.mod.types[as[abi.Put](content).Type]; !valued.link.Identical() || len(content)-r.body.Size != valued.size {
			return stream
		}
	}
	stride := len(previous)
	count := c.countAlike(r, previous, stream)
	if count == 0 {
		return stream
	}
	run := stream[:count*stride]
	if valued != nil && !valued.verbatim {
		for at := valueAt; at < len(run); at += stride {
			valued.link.View.Sanitize(run[at:][:valued.size])
		}
	}
	c.owed += count * commandFuel(content)
	c.priceRun(r.Kind, content, run, stride)
	c.Tick.Repeat(ecs.Records{Data: run, Stride: stride, Entity: entityAt, Value: valueAt})
	return stream[len(run):]
}

func (c *Call) countAlike(r *record, previous, stream []byte) (count int) {
	lastWord, mask, stride := headerSize+r.body.Size-8, sharedBits[r.Kind], len(previous)
	header, shared := binary.LittleEndian.Uint64(previous), binary.LittleEndian.Uint64(previous[lastWord:])
	start, aimed := unsafe.Pointer(unsafe.SliceData(stream)), r.Kind != abi.KindSpawn
	for most := min(len(stream)/stride, longestRun); count < most; count++ {
		next := unsafe.Add(start, count*stride)
		if *(*uint64)(next) != header || (*(*uint64)(unsafe.Add(next, lastWord))^shared)&mask != 0 {
			break
		}
		if e := *(*ecs.Entity)(unsafe.Add(next, entityAt)); e.Provisional() && aimed && !c.Tick.Spawned(e) {
			break
		}
	}
	return count
}

func (c *Call) priceRun(kind abi.Kind, content, run []byte, stride int) {
	if kind == abi.KindSpawn {
		c.priceSpawns(c.mod.bundles[as[abi.Spawn](content).Bundle], len(run)/stride)
		return
	}
	if kind == abi.KindSend || !c.mod.rt.worthWeighing() {
		return
	}
	for ; len(run) > 0; run = run[stride:] {
		if target := as[abi.Put](run[entityAt:]); kind == abi.KindDespawn {
			c.priceDespawn(target.Entity)
		} else {
			c.priceChange(target.Entity, target.Type)
		}
	}
}
