package netsync

import (
	"github.com/modhost/modhost/netsync/wire"
)

// replica, with its [tail], is an entity as the clients that are up to date have it. This part is what
// every tick reads, and is kept apart so that a large world's take few lines of the cache.
type replica struct {
	// shape is the one that the entity had when it was last captured.
	shape *shape
	// cells holds the values of that shape's parts, and then their speeds.
	cells []int64
}

// tail is the rest of a replica.
type tail struct {
	// State holds the parts that follow those of the shape.
	wire.State
	// references lists the entities that the replica refers to, up to one more than mostReferences.
	references []id
	// full is this tick's whole record, if the entity is in fullyEncoded.
	full wire.Span
}

// mostReferences bounds what is checked for each viewer. An entity with more is personal to all.
const mostReferences = 16

func (t *tail) refer(to id) {
	if to != worldID && len(t.references) <= mostReferences {
		t.references = append(t.references, to)
	}
}

func (h *replica) state() wire.State {
	count := len(h.cells) / 2
	return wire.State{Parts: h.shape.parts, Values: h.cells[:count], Speeds: h.cells[count:]}
}

// loadReplica sets s to the whole of one that has been captured.
func (c *capture) loadReplica(n id, s *wire.State) *wire.State {
	head, tail := c.replicas[n].state(), &c.tails[n]
	s.Set(&head)
	s.Parts, s.Values, s.Speeds = append(s.Parts, tail.Parts...), append(s.Values, tail.Values...), append(s.Speeds, tail.Speeds...)
	return s
}

// storeReplica takes a state that starts with the parts of the shape.
func (c *capture) storeReplica(n id, shape *shape, s *wire.State) {
	head := &c.replicas[n]
	if head.shape = shape; len(head.cells) != 2*shape.cells {
		head.cells = make([]int64, 2*shape.cells)
	}
	copy(head.cells, s.Values[:shape.cells])
	copy(head.cells[shape.cells:], s.Speeds)
	c.tails[n].Set(&wire.State{Parts: s.Parts[len(shape.parts):], Values: s.Values[shape.cells:], Speeds: s.Speeds[shape.cells:]})
}
