// The main paths between a mod and the host. Each workload's systems act only on entities that have its marker.
// Those of spawn have none, as it would be a third component to spawn.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Push   struct{ X, Y, Z float32 }
	Tally  struct{ Value float32 }
	Target struct{ Entity mod.Entity }
	Total  struct{ X float64 }
	Wave   struct{ Size uint32 }
	Ping   struct{ Amount float32 }

	ForChurn      struct{}
	ForLookup     struct{}
	ForSerial     struct{}
	ForEvents     struct{}
	ForApply      struct{}
	ForConditions struct{}
)

var (
	body = mod.NewBundle(mod.Position{X: 1, Y: 2, Z: 3}, mod.Velocity{X: 4, Y: 5, Z: 6})
	// It exists in one workload only, so it cannot be required.
	dazed = mod.EffectID(mod.AssetOf("Daze"))
)

func marked[T any](name string) mod.Filter {
	mod.Component[T](name)
	return mod.Has[T]()
}

func init() {
	mod.Component[Push]("host/Push")
	mod.Component[Tally]("host/Tally")
	mod.Component[Target]("host/Target")
	mod.Resource[Total]("host/Total")
	mod.Resource[Wave]("host/Wave")
	mod.Event[Ping]("Ping")

	churned := marked[ForChurn]("ForChurn")
	mod.System("add", add, churned, mod.Lacks[Push]())
	mod.System("remove", remove, churned, mod.Has[Push]())
	mod.Task("spawn", spawn, mod.Reads[Wave]())
	mod.System("despawn", despawn, mod.Has[mod.Velocity](), mod.Lacks[ForChurn](), mod.Lacks[ForLookup]())
	mod.System("aim", aim, marked[ForLookup]("ForLookup"), mod.Reads[mod.Position](), mod.Writes[Total]())
	mod.System("send", send, marked[ForEvents]("ForEvents"))
	mod.Handle("hear", hear, mod.Writes[Total]())
	mod.System("daze", daze, marked[ForApply]("ForApply"), mod.Every(2))
	mod.Condition("Untallied", struct{}{}, untallied, marked[ForConditions]("ForConditions"))
	mod.System("give", give, marked[ForSerial]("ForSerial"), mod.Reads[Tally](), mod.Serial())
}

func add(t *mod.Tick, q mod.Query0) {
	for _, e := range q.Entities() {
		mod.Add(t, e, Push{1, 2, 3})
	}
}

func remove(t *mod.Tick, q mod.Query0) {
	for _, e := range q.Entities() {
		mod.Remove[Push](t, e)
	}
}

func spawn(t *mod.Tick) {
	if t.Number%2 == 1 {
		for range mod.ReadResource[Wave](t).Size {
			mod.Spawn(t, body)
		}
	}
}

func despawn(t *mod.Tick, q mod.Query0) {
	for _, e := range q.Entities() {
		mod.Despawn(t, e)
	}
}

func aim(t *mod.Tick, q mod.Query1[mod.Read[Target]]) {
	keys := mod.Scratch[mod.Entity](t, q.Len())
	for i, target := range q.Columns() {
		keys[i] = target.Entity
	}
	positions, _ := mod.GetEach[mod.Position](t, keys)
	total := mod.WriteResource[Total](t)
	for i := range positions {
		total.X += float64(positions[i].X)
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

func daze(t *mod.Tick, q mod.Query0) {
	for _, e := range q.Entities() {
		mod.ApplyEffect{Target: e, Effect: dazed}.Do(t)
	}
}

func untallied(_ *mod.Tick, _ []struct{}, holds []bool, q mod.Query1[mod.Read[Tally]]) {
	for i, tally := range q.Columns() {
		holds[i] = tally.Value == 0
	}
}

func give(t *mod.Tick, q mod.Query1[mod.Read[Target]]) {
	for _, target := range q.Columns() {
		if tally, ok := mod.Get[Tally](t, target.Entity); ok {
			mod.Put(t, target.Entity, Tally{tally.Value + 1})
		}
	}
}

func main() {}
