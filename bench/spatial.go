package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

// spatial is flocking: every entity moves towards the 8 nearest, of which it is
// one. So the index is rebuilt on each tick.
var spatial = workload{
	name: "spatial", size: 100_000, unit: perEntity, maxRounds: 3,
	subjects: nativeRustAndGo("spatial", startSpatial),
}

const (
	flockmates = 8
	sight      = 16
)

func startSpatial(s setup) func(*trial) error {
	s.native = func(g *game) error {
		var near []ecs.Found
		return g.world.AddSystem(ecs.System{Name: "flock", Spatial: true, Columns: []ecs.Access{ecs.Write(g.Position)}, Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				positions := g.Position.Write(chunk)
				for i, p := range positions {
					near = t.Nearest(abi.Vec3(p), flockmates, sight, nil, near[:0])
					positions[i] = drawnTo(near, p)
				}
			}
		}})
	}
	return s.then(func(t *trial, g *game) error {
		// A layer of air, 16 blocks deep, with an entity over every fourth block.
		random, side := rand.New(rand.NewPCG(3, 4)), 2*float32(math.Sqrt(float64(t.size)))
		entities := g.spawnEach(t, func(int) []ecs.Value {
			return []ecs.Value{g.Position.Value(abi.Position{X: side * random.Float32(), Y: 16 * random.Float32(), Z: side * random.Float32()})}
		})
		t.result = func() ([]float64, error) { return g.checkFlocking(entities) }
		return nil
	})
}

func drawnTo(near []ecs.Found, p abi.Position) abi.Position {
	var pull abi.Vec3
	for _, other := range near {
		pull.X += other.Position.X - p.X
		pull.Y += other.Position.Y - p.Y
		pull.Z += other.Position.Z - p.Z
	}
	const rate = 1.0 / 256
	return abi.Position{X: p.X + float32(pull.X*rate), Y: p.Y + float32(pull.Y*rate), Z: p.Z + float32(pull.Z*rate)}
}

// checkFlocking runs a tick, and compares some of the entities with a search by brute force.
func (g *game) checkFlocking(entities []ecs.Entity) ([]float64, error) {
	var before []abi.Position
	for chunk := range g.world.Query(ecs.Has(g.Position)).Chunks {
		before = append(before, g.Position.Read(chunk)...)
	}
	sample := entities[:min(len(entities), 50)]
	var want []float64
	for _, e := range sample {
		p, err := g.Position.Of(g.world, e)
		if err != nil {
			return nil, err
		}
		want = appendVectors(want, drawnTo(nearestOf(before, p), p))
	}
	if err := g.tick(); err != nil {
		return nil, err
	}
	got, err := vectors(g, g.Position, entities)
	if err == nil && !slices.Equal(got[:len(want)], want) {
		err = fmt.Errorf("the first entities are at %v, and brute force has %v", got[:len(want)], want)
	}
	return got, err
}

func nearestOf(positions []abi.Position, p abi.Position) (near []ecs.Found) {
	for _, other := range positions {
		x, y, z := other.X-p.X, other.Y-p.Y, other.Z-p.Z
		if squared := float32(x*x) + float32(y*y) + float32(z*z); squared <= sight*sight {
			near = append(near, ecs.Found{Position: abi.Vec3(other), DistanceSquared: squared})
		}
	}
	slices.SortFunc(near, func(a, b ecs.Found) int { return cmp.Compare(a.DistanceSquared, b.DistanceSquared) })
	return near[:min(len(near), flockmates)]
}
