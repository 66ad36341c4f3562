package guest

import (
	"errors"
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

func (rt *Runtime) handleCoreLookups() {
	recordOf[abi.Get](rt).lookup = get
	recordOf[abi.ReadAsset](rt).lookup = readAsset
	HandleMany(rt, batchEntities)
	HandleOne(rt, matches)
	HandleOne(rt, count)
	HandleMany(rt, selectEntities)
	HandleOne(rt, whyGone)
	HandleMany(rt, func(c *Call, r *abi.Within, centre *abi.Position) error {
		return c.search(r.Filter, func(q *ecs.Query) []ecs.Found { return c.Tick.Within(abi.Vec3(*centre), r.Radius, q, c.found[:0]) })
	})
	HandleMany(rt, func(c *Call, r *abi.InBox, box *abi.Bounds) error {
		return c.search(r.Filter, func(q *ecs.Query) []ecs.Found { return c.Tick.InBox(box.Min, box.Max, q, c.found[:0]) })
	})
	HandleMany(rt, func(c *Call, r *abi.Nearest, centre *abi.Position) error {
		return c.search(r.Filter, func(q *ecs.Query) []ecs.Found {
			return c.Tick.Nearest(abi.Vec3(*centre), int(r.Limit), r.Radius, q, c.found[:0])
		})
	})
}

func batchEntities(c *Call, _ *abi.BatchEntities, _ *struct{}) error {
	for _, chunk := range c.batch.Chunks {
		Answer(c, chunk.Entities()...)
	}
	return nil
}

func get(c *Call, request []byte) error {
	t, err := c.mod.typeIn(as[abi.Get](request).Type, abi.RoleComponent)
	if err != nil {
		return err
	}
	if !c.Tick.Declared(t.typ) {
		return fmt.Errorf("looked up %s, which the system did not declare; add it to the system's look-ups", t.typ.Name())
	}
	fits, err := c.placeRows(t.size)
	if fits {
		c.Tick.GetBytes(t.typ, t.link, asSlice[schema.Entity](c.keys, len(c.counts)), c.counts, c.rows)
	}
	return err
}

func readAsset(c *Call, request []byte) error {
	t, err := c.mod.typeIn(as[abi.ReadAsset](request).Type, abi.RoleAsset)
	if err != nil {
		return err
	}
	fits, err := c.placeRows(t.size)
	if !fits {
		return err
	}
	clear(c.counts)
	clear(c.rows)
	for i, asset := range asSlice[schema.Asset](c.keys, len(c.counts)) {
		if row, ok := t.kind.Rows[asset]; ok {
			c.counts[i] = 1
			t.link.Read(c.rows[i*t.size:][:t.size], row)
		}
	}
	return nil
}

func (c *Call) query(filter uint32) (*ecs.Query, error) {
	if uint64(filter) >= uint64(len(c.mod.filters)) {
		return nil, fmt.Errorf("used a filter that it never declared (number %d); declare it when the mod starts", filter)
	}
	q := c.mod.filters[filter]
	err := c.Charge(q.Backlog())
	if err == nil {
		q.Archetypes() // which works the backlog off, so that it is paid for once
	}
	return q, err
}

func matches(c *Call, r *abi.Matches, entities []schema.Entity, counts []uint32, _ []struct{}) error {
	q, err := c.query(r.Filter)
	if err != nil {
		return err
	}
	return Which(entities, counts, func(e schema.Entity) bool { return c.Tick.Matches(e, q) })
}

func count(c *Call, r *abi.Count, _ []struct{}, counts, rows []uint32) error {
	q, err := c.query(r.Filter)
	if err != nil {
		return err
	}
	counts[0], rows[0] = 1, uint32(q.Count())
	return c.Charge(q.Archetypes() * fuelPerKey)
}

func selectEntities(c *Call, r *abi.Select, _ *struct{}) error {
	q, err := c.query(r.Filter)
	if err != nil {
		return err
	}
	for chunk := range q.Chunks {
		Answer(c, chunk.Entities()...)
	}
	return c.Charge(q.Archetypes() * fuelPerKey)
}

func whyGone(c *Call, _ *abi.WhyGone, entities []schema.Entity, counts []uint32, rows []abi.Removal) error {
	for i, e := range entities {
		if c.mod.rt.world.Alive(e) {
			continue
		}
		if err := c.Charge(fuelPerRemovalSearch); err != nil {
			return err
		}
		if gone := c.mod.rt.world.WhyGone(e); gone.Recent || gone.Reason == ecs.ReasonUnload {
			counts[i], rows[i] = 1, abi.Removal{Tick: gone.Tick, Reason: abi.Reason(gone.Reason), By: schema.TextOf[[128]byte](gone.System)}
		}
	}
	return nil
}

func (c *Call) search(filter uint32, find func(*ecs.Query) []ecs.Found) error {
	if !c.system.spatial {
		return errors.New("made a spatial look-up, which the system did not declare; mark the system as spatial")
	}
	q, err := c.query(filter)
	if err != nil {
		return err
	}
	if filter == 0 {
		q = nil
	}
	c.found = find(q)
	Answer(c, c.found...)
	return nil
}

// Searches' results are handed over as they are, so the two must stay alike.
var _ = abi.Found(ecs.Found{})
