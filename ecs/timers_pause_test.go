package ecs_test

import (
	"slices"
	"testing"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

func TestDelayedEventsWaitForTheirOwner(t *testing.T) {
	for _, away := range []string{"disabled", "absent"} {
		w := newFixture(t, ecs.Options{})
		e := w.Spawn()
		var heard []uint64
		var owner *ecs.Owner
		clock := func(d *ecs.World, o *ecs.Owner) {
			owner = o
			layout, _ := schema.Of("Ring", number{})
			ring, err := d.Define(ecs.TypeSpec{Schema: layout, Owner: o, Role: ecs.RoleEvent})
			w.must(err)
			w.must(d.AddSystem(ecs.System{Name: "hear", Owner: o, On: ecs.Handle(ring), Run: func(t *ecs.Tick) { heard = append(heard, t.Now()) }}))
			w.starting(func(t *ecs.Tick) {
				t.SendBytes(ecs.Nobody, ring, make([]byte, 4), 3)
				t.SendBytes(e, ring, make([]byte, 4), 5)
			})(d, o)
		}
		w.declare(w.World, roomy, clock)
		if w.step(1); away == "disabled" {
			owner.Disable()
		} else {
			w.must(w.reload(roomy, func(*ecs.World, *ecs.Owner) {}))
		}
		w.step(9)
		var packed []byte
		w.Pack([]ecs.Entity{e}, func(p *ecs.Packing) { packed = slices.Clone(p.Bytes) })
		p, err := w.PackedReader().Read(packed)
		w.must(err)
		w.Unpack(p, nil)
		if w.step(10); away == "disabled" {
			owner.Enable()
		} else {
			w.must(w.reload(roomy, clock))
		}
		if w.step(9); !slices.Equal(heard, []uint64{23, 25}) {
			t.Errorf("%s: heard on the ticks %v", away, heard)
		}
	}
}
