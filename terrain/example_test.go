package terrain_test

import (
	"fmt"
	"log"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// A lamp is put on flat ground, and a ray from above finds it.
func Example() {
	stone, lamp := schema.AssetOf("Stone"), schema.AssetOf("Lamp")
	w := terrain.New(terrain.Options{
		Types: terrain.Types{Blocks: []terrain.Type{
			{ID: "Stone", Solid: true, Opacity: terrain.MaxLight},
			{ID: "Lamp", Solid: true, Light: 12},
		}},
		Generator: &terrain.Generator{Base: stone},
	})
	if err := w.Load([]terrain.ColumnPos{{}}, nil); err != nil {
		log.Fatal(err)
	}
	w.SetBlock(terrain.Pos{X: 8, Y: 1, Z: 8}, terrain.Block{Type: lamp})
	w.FinishLight()

	hit, _ := w.Cast(terrain.Ray{From: schema.Vec3{X: 8.5, Y: 10, Z: 8.5}, Direction: schema.Vec3{Y: -1}, Distance: 20})
	fmt.Println(w.Name(hit.Cell.Block.Type), "at", hit.Pos, "is", hit.Distance, "away")
	light, _ := w.Light(terrain.Pos{X: 11, Y: 1, Z: 8})
	fmt.Println("light three blocks off:", light.Local)
	// Output:
	// Lamp at {8 1 8} is 8 away
	// light three blocks off: 9
}
