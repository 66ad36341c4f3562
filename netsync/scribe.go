package netsync

import (
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/netsync/wire"
)

// So few that their replicas stay in the first-level cache.
const (
	visitsAtOnce = 64
	cellsAtOnce  = 1024
)

// scribe brings replicas up to date, and encodes their changes. It writes nothing else, so several can work at once.
type scribe struct {
	records wire.Writer
	differ  wire.Differ

	touched  uint64
	rows     []int32
	cells    []int64
	next     wire.State
	portrait portrait
}

func (c *scribe) captureAll(r *Replicator, visits []visit) {
	c.differ.Catalog = r.content.catalog
	for len(visits) > 0 {
		few := c.quantiseFirst(visits)
		c.fetch(r, few)
		for i := range few {
			v, start := &few[i], c.records.Len()
			if v.whole || r.replicas[v.id].shape != v.shape {
				c.captureWhole(r, v)
			} else {
				c.captureRow(r, v, c.cells[i*v.shape.cells:][:v.shape.cells])
			}
			v.change = c.records.Since(start)
			v.brief = c.records.Brief(v.change)
		}
		visits = visits[len(few):]
	}
}

// quantiseFirst takes a few visits of one shape, and fills the cells from their components.
func (c *scribe) quantiseFirst(visits []visit) (few []visit) {
	s := visits[0].shape
	if s == nil {
		return visits[:1] // the world
	}
	c.rows = c.rows[:0]
	for _, v := range visits[:min(len(visits), visitsAtOnce, 1+cellsAtOnce/(1+s.cells))] {
		if v.shape != s {
			break
		}
		c.rows = append(c.rows, v.row)
	}
	lengthen(&c.cells, len(c.rows)*s.cells)
	for i, at := 0, 0; i < len(s.columns) && !s.derived; i++ {
		s.columns[i].wire.QuantiseRows(c.cells[at:], s.cells, s.columns[i].rows, c.rows)
		at += s.columns[i].wire.Cells()
	}
	return visits[:len(c.rows)]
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
func (c *scribe) captureRow(r *Replicator, v *visit, cells []int64) {
	s := v.shape
	for _, i := range s.references {
		cells[i] = int64(r.idOf(ecs.Entity(cells[i])))
		v.refers = v.refers || cells[i] != 0
	}
	// The shape's list of parts is in the cache, and the replica's own is not.
	state := &r.replicas[v.id].State
	c.differ.WriteCells(&c.records, s.parts, state, cells)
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
