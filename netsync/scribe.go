package netsync

import (
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
)

// visitsAtOnce is few enough for their replicas to stay in the first-level cache.
const visitsAtOnce = 64

// scribe brings replicas up to date, and encodes their changes. It writes nothing else, so several can work at once.
type scribe struct {
	records wire.Writer
	differ  wire.Differ

	touched    uint64
	cells      []int64
	head, next wire.State
	portrait   portrait
}

func (c *scribe) captureAll(r *Replicator, visits []visit) {
	c.differ.Catalog = r.content.catalog
	for few := range slices.Chunk(visits, visitsAtOnce) {
		c.fetch(r, few)
		for i := range few {
			v, start := &few[i], c.records.Len()
			if v.whole || r.replicas[v.id].shape != v.shape {
				c.captureWhole(r, v)
			} else {
				c.captureRow(r, v)
			}
			v.change = c.records.Since(start)
		}
	}
}

// fetch brings replicas into the cache. They lie in no order, and only in tight loops does the processor overlap the waits.
func (c *scribe) fetch(r *Replicator, visits []visit) {
	const cellsInLine = 8
	var touched int64
	for i := range visits {
		replica := &r.replicas[visits[i].id]
		touched += int64(len(replica.Parts)) + int64(replica.full.Len)
	}
	for i := range visits {
		if state := &r.replicas[visits[i].id].State; len(state.Values) > 0 {
			last := min(len(state.Values), cellsInLine) - 1
			touched += state.Values[0] + state.Values[last] + state.Speeds[0] + state.Speeds[last]
		}
	}
	var room [visitsAtOnce]ecs.Entity
	living := room[:0]
	for i := range visits {
		if !visits[i].whole {
			continue
		}
		state := &r.replicas[visits[i].id].State
		for cell := cellsInLine; cell < len(state.Values); cell += cellsInLine {
			touched += state.Values[cell] + state.Speeds[cell]
		}
		if len(state.Parts) > 0 {
			touched += int64(state.Parts[0].Number)
		}
		living = append(living, r.entities[visits[i].id])
	}
	c.touched = uint64(touched) + r.effects.Fetch(living) // keeps the reads from being optimised away
}

// captureRow is for the usual case, in which only the values of components can have changed.
func (c *scribe) captureRow(r *Replicator, v *visit) {
	s := v.shape
	lengthen(&c.cells, s.cells)
	cells, at := c.cells[:s.cells], 0
	for i := range s.columns {
		column := &s.columns[i]
		column.wire.Quantise(cells[at:], column.rows[int(v.row)*column.size:], false)
		at += column.wire.Cells()
	}
	for _, i := range s.references {
		cells[i] = int64(r.idOf(ecs.Entity(cells[i])))
		v.refers = v.refers || cells[i] != 0
	}
	// The shape's list of parts is in the cache, and the replica's own is not.
	state := &r.replicas[v.id].State
	c.head = wire.State{Parts: s.parts, Values: state.Values[:s.cells], Speeds: state.Speeds[:s.cells]}
	c.differ.WriteCells(&c.records, &c.head, cells)
}

func (c *scribe) captureWhole(r *Replicator, v *visit) {
	r.paint(&c.portrait, r.entities[v.id], false)
	v.refers = c.portrait.quantise(&c.next, false, r.idOf)
	replica := &r.replicas[v.id]
	if replica.shape = v.shape; r.captured.has(v.id) {
		c.differ.WriteChange(&c.records, &replica.State, &c.next)
	} else {
		replica.Set(&c.next)
	}
}
