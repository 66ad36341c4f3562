// A mod with something for every kind of step to act on.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// Armor takes its points off each hit, and cancels those that it stops.
type Armor struct{ Points float32 }

// Pet follows whoever summoned it.
type Pet struct {
	Owner   mod.Entity
	Loyalty int32
}

// Fuse removes its entity when it runs out.
type Fuse struct{ Ticks int32 }

// Score counts deaths.
type Score struct{ Deaths, Goal int32 }

// Summon calls wolves to its entity.
type Summon struct{ Wolves int32 }

var wolf = mod.Prefab("Wolf")

func init() {
	mod.Component[Armor]("Armor")
	mod.Component[Pet]("Pet")
	mod.Component[Fuse]("Fuse")
	mod.Resource[Score]("Score", mod.Default(Score{Goal: 10}))
	mod.Event[Summon]("Summon")

	mod.System("burn", burn)
	mod.Handle("block", block)
	mod.Handle("summon", summon)
	mod.Handle("score", score, mod.Writes[Score]())
	mod.Condition("Armored", struct{}{}, armored)
}

func burn(t *mod.Tick, q mod.Query1[mod.Write[Fuse]]) {
	fuses := q.Columns()
	for i, e := range q.Entities() {
		if fuses[i].Ticks < 0 {
			panic("a fuse of negative length")
		}
		if fuses[i].Ticks--; fuses[i].Ticks == 0 {
			mod.Despawn(t, e)
		}
	}
}

func block(t *mod.Tick, hits []mod.Hit, q mod.Query1[mod.Read[Armor]]) {
	for i, armor := range q.Columns() {
		if hits[i].Amount -= float64(armor.Points); hits[i].Amount <= 0 {
			t.Cancel(i)
		}
	}
}

func summon(t *mod.Tick, calls []Summon, q mod.Query0) {
	for i, owner := range q.Entities() {
		for n := range calls[i].Wolves {
			mod.Put(t, mod.SpawnPrefab(t, wolf), Pet{Owner: owner, Loyalty: n + 1})
			mod.Logf("a wolf answers")
		}
	}
}

func score(t *mod.Tick, deaths []mod.Died, _ mod.Query0) {
	mod.WriteResource[Score](t).Deaths += int32(len(deaths))
}

func armored(_ *mod.Tick, _ []struct{}, holds []bool, q mod.Query1[mod.Read[Armor]]) {
	for i, armor := range q.Columns() {
		holds[i] = armor.Points > 0
	}
}

func main() {}
