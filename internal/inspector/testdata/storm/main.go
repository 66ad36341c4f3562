// A mod whose clouds drift, and which faults while one of them is overcharged.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Cloud struct {
		Charge  float32
		Strikes uint64
		Motto   mod.Text[[32]byte]
		Chases  mod.Entity
	}
	Weather struct{ Wind float32 }
	Shout   struct{ Loudness uint8 }
)

func init() {
	mod.Component[Cloud]("Cloud", mod.ToViewers())
	mod.Resource[Weather]("Weather")
	mod.Event[Shout]("Shout", mod.FromClients())
	mod.System("drift", drift)
	mod.System("strike", strike)
	mod.Task("greet", greet)
}

func drift(_ *mod.Tick, q mod.Query2[mod.Write[mod.Position], mod.Read[Cloud]]) {
	positions, _ := q.Columns()
	for i := range positions {
		positions[i].Y += 0.25
	}
}

func strike(_ *mod.Tick, q mod.Query1[mod.Read[Cloud]]) {
	for _, cloud := range q.Columns() {
		if cloud.Charge > 100 {
			panic("<i>lightning</i>")
		}
	}
}

func greet(t *mod.Tick) {
	if t.Number == 1 {
		mod.Logf("<img src=x onerror=alert(1)> brews")
	}
}

func main() {}
