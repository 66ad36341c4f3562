// The workload move, as a Go mod.
package main

import "github.com/modhost/modhost/sdk/go/mod"

func init() { mod.System("move", move) }

func move(t *mod.Tick, q mod.Query2[mod.Write[mod.Position], mod.Read[mod.Velocity]]) {
	position, velocity := q.Columns()
	for i := range position {
		position[i] = position[i].Add(mod.Vec3(velocity[i]).Scale(t.Delta))
	}
}

func main() {}
