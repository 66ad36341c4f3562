// The mod of the endurance run that keeps faulting, in several ways.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// Visits counts how often a player has joined.
type Visits struct{ Count uint32 }

const period = 5

func init() {
	mod.Component[Visits]("Visits", mod.ToOwner())
	mod.Handle("count", count, mod.Reads[Visits]())
	mod.System("fail", fail, mod.Every(period))
}

func count(t *mod.Tick, _ []mod.Joined, q mod.Query0) {
	for _, e := range q.Entities() {
		visits, _ := mod.Get[Visits](t, e)
		mod.Put(t, e, Visits{visits.Count + 1})
	}
}

var hoard [][]byte

func fail(t *mod.Tick, q mod.Query1[mod.Write[mod.Velocity]]) {
	velocity := q.Columns()
	clear(velocity)
	switch t.Number / period % 5 {
	case 0:
		for { // until the fuel or the time runs out
			clear(velocity)
		}
	case 1:
		hoard = append(hoard, make([]byte, 1<<30))
	case 2:
		velocity[len(velocity)].X = 1
	default:
		panic("as planned")
	}
}

func main() {}
