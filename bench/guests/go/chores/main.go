// Several workloads in one Go mod, because a Go mod is slow to compile. Each
// workload's systems act only on entities that have its marker.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Tally struct{ Value float32 }
	Total struct{ X float64 }
	Ping  struct{ Amount float32 }

	Changed    struct{}
	Events     struct{}
	Spatial    struct{}
	Apply      struct{}
	Conditions struct{}
	Stats      struct{}
	Tags       struct{}
)

// Each of these assets exists in one workload only, so none can be required.
var (
	daze   = mod.EffectID(mod.AssetOf("Daze"))
	mana   = mod.StatID(mod.AssetOf("Mana"))
	undead = mod.TagID(mod.AssetOf("Family=Undead"))
)

func marked[T any](name string) mod.Filter {
	mod.Component[T](name)
	return mod.Has[T]()
}

func init() {
	mod.Component[Tally]("host/Tally")
	mod.Resource[Total]("host/Total")
	mod.Event[Ping]("Ping")

	mod.System("notice", notice, marked[Changed]("Changed"), mod.Changed[mod.Position]())
	mod.System("send", send, marked[Events]("Events"))
	mod.Handle("hear", hear, mod.Writes[Total]())
	mod.System("flock", flock, marked[Spatial]("Spatial"), mod.Spatial())
	mod.System("daze", apply, marked[Apply]("Apply"), mod.Every(2))
	mod.Condition("Untallied", struct{}{}, untallied, marked[Conditions]("Conditions"))
	mod.System("read", read, marked[Stats]("Stats"))
	mod.System("test", test, marked[Tags]("Tags"))
}

func notice(_ *mod.Tick, q mod.Query1[mod.Write[Tally]]) {
	tallies := q.Columns()
	for i := range tallies {
		tallies[i].Value++
	}
}

func send(t *mod.Tick, q mod.Query0) {
	for _, e := range q.Entities() {
		mod.Send(t, e, Ping{2})
	}
}

func hear(t *mod.Tick, pings []Ping, q mod.Query1[mod.Read[Tally]]) {
	total := mod.WriteResource[Total](t)
	for i, tally := range q.Columns() {
		total.X += float64(pings[i].Amount * tally.Value)
	}
}

func flock(t *mod.Tick, q mod.Query1[mod.Write[mod.Position]]) {
	positions := q.Columns()
	flocks := mod.NearestEach(t, positions, 8, 16, mod.Filter{})
	for i, p := range positions {
		var pull mod.Vec3
		for _, other := range flocks.Of(i) {
			pull = pull.Add(p.To(other.Position))
		}
		positions[i] = p.Add(pull.Scale(1.0 / 256))
	}
}

func apply(t *mod.Tick, q mod.Query0) {
	for _, e := range q.Entities() {
		mod.ApplyEffect{Target: e, Effect: daze}.Do(t)
	}
}

func untallied(_ *mod.Tick, _ []struct{}, holds []bool, q mod.Query1[mod.Read[Tally]]) {
	for i, tally := range q.Columns() {
		holds[i] = tally.Value == 0
	}
}

func read(t *mod.Tick, q mod.Query1[mod.Write[Tally]]) {
	tallies := q.Columns()
	stats, _ := mod.ReadStatEach(t, q.Entities(), mana)
	for i := range tallies {
		tallies[i].Value += float32(stats[i].Value)
	}
}

func test(t *mod.Tick, q mod.Query1[mod.Write[Tally]]) {
	tallies := q.Columns()
	for i, has := range mod.HasTagEach(t, q.Entities(), undead) {
		if has {
			tallies[i].Value++
		}
	}
}

func main() {}
