// The workload small, as a Go mod.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Place struct{ X, Y, Z float32 }
	Speed struct{ X, Y, Z float32 }
	Team0 struct{}
	Team1 struct{}
	Team2 struct{}
	Team3 struct{}
)

func init() {
	mod.Component[Place]("Place")
	mod.Component[Speed]("Speed")
	team[Team0]("0")
	team[Team1]("1")
	team[Team2]("2")
	team[Team3]("3")
}

func team[T any](number string) {
	mod.Component[T]("Team" + number)
	mod.System("move"+number, advance, mod.Has[T]())
}

func advance(t *mod.Tick, q mod.Query2[mod.Write[Place], mod.Read[Speed]]) {
	place, speed := q.Columns()
	for i := range place {
		place[i].X += speed[i].X * t.Delta
		place[i].Y += speed[i].Y * t.Delta
		place[i].Z += speed[i].Z * t.Delta
	}
}

func main() {}
