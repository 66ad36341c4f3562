package mod_test

import (
	"fmt"

	"github.com/modhost/modhost/sdk/go/mod"
)

type Energy struct{ Value, Max float32 }

type Regen struct{ PerSecond float32 }

// A mod makes these calls in an init function.
func Example() {
	mod.Component[Energy]("Energy", mod.Default(Energy{Max: 100}))
	mod.Component[Regen]("Regen")
	mod.System("regenerate", func(t *mod.Tick, q mod.Query2[mod.Write[Energy], mod.Read[Regen]]) {
		energy, regen := q.Columns()
		for i, e := range q.Entities() {
			energy[i].Value += regen[i].PerSecond * t.Delta
			if energy[i].Value >= energy[i].Max {
				mod.Remove[Regen](t, e)
			}
		}
	})
}

func ExampleVec3() {
	wolf, sheep := mod.Position{X: 1}, mod.Vec3{X: 4, Z: 4}
	fmt.Println(wolf.To(sheep).Length(), wolf.Add(wolf.To(sheep).Limit(2.5)))
	// Output: 5 {2.5 0 2}
}
