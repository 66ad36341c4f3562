// The terrain workloads. Each system acts only on entities that have its marker.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Tally struct{ Value float32 }

	Edit   struct{}
	Region struct{}
	Ray    struct{}
)

var lamp = mod.Block("Lamp")

func marked[T any](name string) mod.Filter {
	mod.Component[T](name)
	return mod.Has[T]()
}

func init() {
	mod.Component[Tally]("host/Tally")
	mod.System("edit", edit, marked[Edit]("Edit"))
	mod.System("region", region, marked[Region]("Region"))
	mod.System("ray", ray, marked[Ray]("Ray"))
}

func main() {}

type probes = mod.Query2[mod.Read[mod.Position], mod.Write[Tally]]

func place(p mod.Position) mod.BlockPos {
	return mod.BlockPos{X: int32(p.X), Y: int32(p.Y), Z: int32(p.Z)}
}

func edit(t *mod.Tick, q probes) {
	positions, _ := q.Columns()
	for _, p := range positions {
		mod.SetBlock{At: place(p), Block: lamp * mod.BlockID(t.Number%2)}.Do(t)
	}
}

func region(t *mod.Tick, q probes) {
	positions, tallies := q.Columns()
	for i, p := range positions {
		at := place(p)
		solid := 0
		for _, state := range mod.ReadRegion(t, mod.BlockBox{Min: mod.BlockPos{X: at.X - 15, Y: at.Y - 15, Z: at.Z - 15}, Max: at}) {
			if state.Solid {
				solid++
			}
		}
		tallies[i].Value = float32(solid)
	}
}

func ray(t *mod.Tick, q probes) {
	positions, tallies := q.Columns()
	rays := mod.Scratch[mod.TerrainRay](t, len(positions))
	for i, p := range positions {
		rays[i] = mod.TerrainRay{Origin: mod.Vec3(p), Direction: mod.Vec3{X: 3, Y: -1, Z: 2}, Distance: 64}
	}
	hits, _ := mod.CastRayEach(t, rays, false, false)
	for i, hit := range hits {
		tallies[i].Value = hit.Distance
	}
}
