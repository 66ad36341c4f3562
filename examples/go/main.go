// A small mod: three castaways grow hungry, and starve.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// Hunger is a component. At level 100, its entity starts to starve.
type Hunger struct{ Level, PerSecond float32 }

// Hungry holds what an effect file may say to the condition of that name.
type Hungry struct{ Above float32 }

var (
	starving = mod.Effect("Starving")
	castaway = mod.NewBundle(mod.Living{}, mod.Position{})
)

func init() {
	mod.Component[Hunger]("Hunger", mod.Default(Hunger{PerSecond: 20}))

	mod.Task("strand", strand, mod.Startup())
	mod.System("hunger", hunger, mod.Lacks[mod.Dead]())
	mod.Condition("Hungry", Hungry{Above: 50}, hungry)
	mod.Handle("mourn", mourn, mod.Has[Hunger]())
}

func strand(t *mod.Tick) {
	random := t.Random(mod.Nobody)
	for range 3 {
		e := mod.Spawn(t, castaway)
		mod.Put(t, e, Hunger{PerSecond: random.Between(15, 40)})
	}
	mod.Logf("three castaways wash ashore")
}

func hunger(t *mod.Tick, q mod.Query1[mod.Write[Hunger]]) {
	hunger := q.Columns()
	for i, e := range q.Entities() {
		hunger[i].Level += hunger[i].PerSecond * t.Delta
		if hunger[i].Level >= 100 {
			mod.ApplyEffect{Target: e, Effect: starving}.Do(t)
		}
	}
}

func hungry(_ *mod.Tick, asked []Hungry, holds []bool, q mod.Query1[mod.Read[Hunger]]) {
	for i, hunger := range q.Columns() {
		holds[i] = hunger.Level > asked[i].Above
	}
}

func mourn(t *mod.Tick, _ []mod.Died, q mod.Query0) {
	for _, e := range q.Entities() {
		mod.Logf("castaway %v died on tick %d", e, t.Number)
	}
}

// The host calls the systems, never main.
func main() {}
