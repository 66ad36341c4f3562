package main

import (
	"errors"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// spawn makes entities from a bundle of two components on one tick, and despawns them on the next.
// spawnPut makes them empty, and puts each component.
var (
	spawn = workload{
		name: "spawn", size: 100_000, unit: perEntity, ticks: 2,
		subjects: append(nativeAndRust("spawn", spawning(spawnFromBundle)), besideRust("crossings", spawning(nil))...),
	}
	spawnPut = workload{name: "spawn-put", size: 100_000, unit: perEntity, ticks: 2, subjects: nativeAndRust("spawn_put", spawning(spawnThenPut))}
)

// A spawner returns a function that records the commands for some new entities.
type spawner func(*game) func(t *ecs.Tick, count uint32)

func spawning(how spawner) starter {
	return func(s setup) func(*trial) error { return startSpawn(s, how) }
}

func spawnFromBundle(g *game) func(*ecs.Tick, uint32) {
	body := g.world.Bundle(g.Position.Value(abi.Position{X: 1, Y: 2, Z: 3}), g.Velocity.Value(abi.Velocity{X: 4, Y: 5, Z: 6}))
	return func(t *ecs.Tick, count uint32) {
		for range count {
			t.Spawn(body, ecs.ReasonSpawn)
		}
	}
}

func spawnThenPut(g *game) func(*ecs.Tick, uint32) {
	return func(t *ecs.Tick, count uint32) {
		for range count {
			e := t.Spawn(nil, ecs.ReasonSpawn)
			g.Position.Put(t, e, abi.Position{X: 1, Y: 2, Z: 3})
			g.Velocity.Put(t, e, abi.Velocity{X: 4, Y: 5, Z: 6})
		}
	}
}

func startSpawn(s setup, how spawner) func(*trial) error {
	s.native = func(g *game) error {
		record := how(g)
		spawn := ecs.System{Name: "spawn", Uses: []ecs.Access{ecs.Read(g.wave)}, Run: func(t *ecs.Tick) {
			if t.Now()%2 == 1 {
				record(t, g.wave.In(t).Size)
			}
		}}
		despawn := eachEntity("despawn", ecs.Has(g.Velocity), func(t *ecs.Tick, entities []ecs.Entity) {
			for _, e := range entities {
				t.Despawn(e, ecs.ReasonRemove)
			}
		})
		return errors.Join(g.world.AddSystem(spawn), g.world.AddSystem(despawn))
	}
	return s.then(func(t *trial, g *game) error {
		g.world.Set(g.wave.Value(wave{uint32(t.size)}))
		g.alternate(t, t.size, g.world.Query(ecs.Has(g.Position, g.Velocity)).Count, func() (result []float64, _ error) {
			for chunk := range g.world.Query(ecs.Any()).Chunks {
				result = appendVectors(appendVectors(result, g.Position.Read(chunk)...), g.Velocity.Read(chunk)...)
			}
			return result, nil
		})
		return nil
	})
}
