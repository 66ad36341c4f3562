// Several workloads in one Go mod, because a Go mod is slow to compile. Each
// workload's systems act only on entities that have its marker.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Tally struct{ Value float32 }

	ForChanged struct{}
	ForSpatial struct{}
	ForStats   struct{}
	ForTags    struct{}
)

// Each of these assets exists in one workload only, so none can be required.
var (
	mana   = mod.StatID(mod.AssetOf("Mana"))
	undead = mod.TagID(mod.AssetOf("Family=Undead"))
)

func marked[T any](name string) mod.Filter {
	mod.Component[T](name)
	return mod.Has[T]()
}

func init() {
	mod.Component[Tally]("host/Tally")

	mod.System("notice", notice, marked[ForChanged]("ForChanged"), mod.Changed[mod.Position]())
	mod.System("flock", flock, marked[ForSpatial]("ForSpatial"), mod.Spatial())
	mod.System("read", read, marked[ForStats]("ForStats"))
	mod.System("test", test, marked[ForTags]("ForTags"))
}

func notice(_ *mod.Tick, q mod.Query1[mod.Write[Tally]]) {
	tallies := q.Columns()
	for i := range tallies {
		tallies[i].Value++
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
