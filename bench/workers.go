package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// workers runs two heavy systems that share nothing, on one worker and on two.
// In workersSmall they have too little to do for a second worker to pay.
var (
	workers      = workload{name: "workers", size: 100_000, unit: perTick, subjects: workerSubjects()}
	workersSmall = workload{name: "workers-small", size: 100, unit: perTick, subjects: workerSubjects()}
)

func workerSubjects() (subjects []subject) {
	for count := 1; count <= 2; count++ {
		for _, s := range nativeAndRust("workers", func(s setup) func(*trial) error { return startWorkers(s, count) }) {
			if count > 1 {
				s.against = s.name + "/1"
			}
			s.name = fmt.Sprint(s.name, "/", count)
			subjects = append(subjects, s)
		}
	}
	return subjects
}

func startWorkers(s setup, count int) func(*trial) error {
	s.workers = count
	s.native = func(g *game) error {
		return errors.Join(g.world.AddSystem(stirring(g.Position)), g.world.AddSystem(stirring(g.Velocity)))
	}
	return s.then(func(t *trial, g *game) error {
		entities := g.spawnBodies(t)
		t.result = func() ([]float64, error) {
			positions, first := vectors(g, g.Position, entities)
			velocities, second := vectors(g, g.Velocity, entities)
			return append(positions, velocities...), errors.Join(first, second)
		}
		return nil
	})
}

func stirring[V vector](component ecs.Component[V]) ecs.System {
	return ecs.System{
		Name:    "stir " + component.Type().Name(),
		Columns: []ecs.Access{ecs.Write(component)},
		Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				column := component.Write(chunk)
				for i := range column {
					v := abi.Vec3(column[i])
					for range 16 {
						v.X = float32(math.Sqrt(float64(float32(v.X*v.X) + 1)))
					}
					column[i] = V(v)
				}
			}
		},
	}
}
