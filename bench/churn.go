package main

import (
	"errors"
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// churn adds a 12-byte component to every entity on one tick, and removes it on the next.
var churn = workload{
	name: "churn", size: 100_000, unit: perEntity, ticks: 2,
	subjects: nativeAndEachSDK("churn", startChurn),
}

func startChurn(s setup) func(*trial) error {
	s.native = func(g *game) error {
		push := g.push
		add := eachEntity("add", ecs.And(ecs.Has(g.Position), ecs.Not(ecs.Has(push))), func(t *ecs.Tick, entities []ecs.Entity) {
			for _, e := range entities {
				push.Add(t, e, abi.Vec3{X: 1, Y: 2, Z: 3})
			}
		})
		remove := eachEntity("remove", ecs.Has(push), func(t *ecs.Tick, entities []ecs.Entity) {
			for _, e := range entities {
				t.Remove(e, push)
			}
		})
		return errors.Join(g.world.AddSystem(add), g.world.AddSystem(remove))
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnBodies(t)
		g.alternate(t, t.size, g.world.Query(ecs.Has(g.push)).Count, func() ([]float64, error) { return vectors(g, g.push, entities) })
		return nil
	})
}

func eachEntity(name string, filter ecs.Filter, run func(*ecs.Tick, []ecs.Entity)) ecs.System {
	return ecs.System{Name: name, Filter: filter, Run: func(t *ecs.Tick) {
		for chunk := range t.Chunks {
			run(t, chunk.Entities())
		}
	}}
}

// alternate makes a step two ticks: after the first, the count must be full,
// and after the second, 0. The result is read in between.
func (g *game) alternate(t *trial, full int, count func() int, read func() ([]float64, error)) {
	tick := func(want int) error {
		if err := g.tick(); err != nil || count() == want {
			return err
		}
		return fmt.Errorf("the count is %d after tick %d, not %d", count(), g.world.Now(), want)
	}
	t.step = func() error { return errors.Join(tick(full), tick(0)) }
	t.result = func() ([]float64, error) {
		first := tick(full)
		result, err := read()
		return result, errors.Join(first, err, tick(0))
	}
}
