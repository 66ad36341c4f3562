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

	touched            uint64
	rows               []int32
	cells              []int64
	former, next, head wire.State
	portrait           portrait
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
		touched += int64(len(r.replicas[visits[i].id].cells))
	}
	for i := range visits {
		if cells := r.replicas[visits[i].id].cells; len(cells) > 0 {
			touched += cells[0] + cells[len(cells)/2] + cells[len(cells)-1]
		}
	}
	var room [visitsAtOnce]ecs.Entity
	living := room[:0]
	for i := range visits {
		if visits[i].whole {
			touched += int64(len(r.tails[visits[i].id].Parts) + len(r.tails[visits[i].id].references))
			living = append(living, r.entities[visits[i].id])
		}
	}
	for i := range visits {
		if tail := &r.tails[visits[i].id]; visits[i].whole && len(tail.Parts) > 0 {
			touched += int64(tail.Parts[0].Number)
			for cell := 0; cell < len(tail.Values); cell += cellsInLine {
				touched += tail.Values[cell] + tail.Speeds[cell]
			}
		}
	}
	c.touched = uint64(touched) + r.effects.Fetch(living) // keeps the reads from being optimised away
}

// captureRow is for the usual case, in which only the values of components can have changed.
func (c *scribe) captureRow(r *Replicator, v *visit, cells []int64) {
	if tail := &r.tails[v.id]; len(v.shape.references) > 0 {
		tail.references = tail.references[:0]
		for _, i := range v.shape.references {
			cells[i] = int64(r.idOf(ecs.Entity(cells[i])))
			tail.refer(id(cells[i]))
		}
		v.refers = len(tail.references) > 0
	}
	c.head = r.replicas[v.id].state()
	c.differ.WriteCells(&c.records, &c.head, cells)
}

func (c *scribe) captureWhole(r *Replicator, v *visit) {
	tail := &r.tails[v.id]
	tail.references = tail.references[:0]
	r.paint(&c.portrait, r.entities[v.id], false)
	v.refers = c.portrait.quantise(&c.next, false, func(e ecs.Entity) id {
		n := r.idOf(e)
		tail.refer(n)
		return n
	})
	state := &c.next
	if r.captured.has(v.id) {
		state = r.loadReplica(v.id, &c.former)
		c.differ.WriteChange(&c.records, state, &c.next)
	}
	r.storeReplica(v.id, v.shape, state)
}
