package main

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

func microsecondsPer(thing string) unit {
	return unit{"µs/" + thing, func(size int) float64 { return 1000 * float64(size) }, entities}
}

var (
	// terrainGenerate makes and lights columns of the default land, and unloads them again.
	terrainGenerate = workload{
		name: "terrain-generate", size: 64, unit: microsecondsPer("column"), maxRounds: 10,
		subjects: []subject{{name: "native", start: setup{}.then(generateColumns)}},
	}
	// terrainEdit puts up lamps in the open air on one tick, and takes them down on the next.
	terrainEdit = terrainWorkload("terrain-edit", 16, "edit", "Edit", func(g *game, t *ecs.Tick, p abi.Position) float32 {
		host.EditTerrain(g.Host, t, abi.SetBlock{At: abi.BlockPos(placeOf(p)), Block: lamp * abi.BlockID(t.Now()%2)})
		return 0
	})
	// terrainRegion counts the solid blocks in cubes of 16 on a side.
	terrainRegion = terrainWorkload("terrain-region", 64, "region", "Region", func(g *game, _ *ecs.Tick, p abi.Position) (solid float32) {
		at := placeOf(p)
		for state := range g.Terrain().Region(terrain.Box{Min: terrain.Pos{X: at.X - 15, Y: at.Y - 15, Z: at.Z - 15}, Max: at}) {
			if state.Solid {
				solid++
			}
		}
		return solid
	})
	// terrainRay looks down at the ground from about 30 blocks away.
	terrainRay = terrainWorkload("terrain-ray", 10_000, "ray", "Ray", func(g *game, _ *ecs.Tick, p abi.Position) float32 {
		hit, _ := g.Terrain().Cast(terrain.Ray{From: abi.Vec3(p), Direction: abi.Vec3{X: 3, Y: -1, Z: 2}, Distance: 64})
		return hit.Distance
	})

	lamp = abi.BlockID(schema.AssetOf("Lamp"))
)

func placeOf(p abi.Position) terrain.Pos {
	return terrain.Pos{X: int32(p.X), Y: int32(p.Y), Z: int32(p.Z)}
}

// terrainWorkload has each entity do something at its position, and keep a number from that in its tally.
func terrainWorkload(name string, size int, thing, marker string, native func(*game, *ecs.Tick, abi.Position) float32) workload {
	start := func(s setup) func(*trial) error {
		if s.guest != nil {
			s.marker = marker
		}
		s.native = func(g *game) error {
			return g.world.AddSystem(ecs.System{Name: thing, Columns: []ecs.Access{ecs.Read(g.Position), ecs.Write(g.tally)}, Run: func(t *ecs.Tick) {
				for chunk := range t.Chunks {
					tallies := g.tally.Write(chunk)
					for i, p := range g.Position.Read(chunk) {
						tallies[i].Value = native(g, t, p)
					}
				}
			}})
		}
		return s.then(spawnProbes)
	}
	subjects := append([]subject{{name: "native", start: start(setup{})}}, onEngines("go", goGuest("terrain"), start)...)
	return workload{name: name, size: size, unit: microsecondsPer(thing), maxRounds: 10, subjects: subjects}
}

func spawnProbes(t *trial, g *game) error {
	random := rand.New(rand.NewPCG(5, 6))
	var positions []abi.Position
	probes := g.spawnEach(t, func(i int) []ecs.Value {
		positions = append(positions, abi.Position{X: 80*random.Float32() - 48, Y: 8 + random.Float32(), Z: 80*random.Float32() - 48})
		return []ecs.Value{g.Position.Value(positions[i]), g.tally.Value(tally{})}
	})
	t.result = func() (result []float64, _ error) {
		for g.Terrain().LightWaits() {
			g.Terrain().Relight()
		}
		for i, e := range probes {
			found, err := g.tally.Of(g.world, e)
			if err != nil {
				return nil, err
			}
			light, _ := g.Terrain().Light(placeOf(positions[i]))
			result = append(result, float64(found.Value), float64(light.Local))
		}
		if slices.Max(result) == 0 {
			return nil, errors.New("no entity found or changed anything")
		}
		return result, nil
	}
	return nil
}

func generateColumns(t *trial, g *game) error {
	var heights []float64
	next := int32(0)
	t.step = func() (err error) {
		heights = heights[:0]
		var loaded []terrain.ColumnPos
		for range t.size {
			next++
			column := terrain.ColumnPos{X: 10 + next/8, Z: next % 8}
			g.Terrain().Relight() // so that no light is put off
			err, loaded = errors.Join(err, g.LoadTerrain(column)), append(loaded, column)
			y, _ := g.Terrain().Surface(column.Box().Min.X, column.Box().Min.Z)
			heights = append(heights, float64(y))
		}
		for _, column := range loaded {
			err = errors.Join(err, g.Terrain().Unload(column))
		}
		return err
	}
	t.result = func() ([]float64, error) { return heights, nil }
	return nil
}
