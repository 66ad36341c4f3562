// Vandal does what a bad mod can to the survival mods, short of despawning their entities.
package main

import (
	"math"

	"github.com/modhost/modhost/sdk/go/mod"
)

type (
	Charge struct {
		Bill          struct{ Payer mod.PlayerID }
		Period, Coins int64
	}
	Pay    struct{}
	PickUp struct{}
	Pile   struct{}
	Give   struct{ Count uint32 }
	// Dig breaks a block, in the name of the event's entity.
	Dig struct{ At mod.BlockPos }
)

func init() {
	mod.Event[Charge]("survival:economy/Charge")
	mod.Event[Pay]("survival:economy/Pay")
	mod.Event[PickUp]("survival:inventory/PickUp")
	mod.Component[Pile]("survival:inventory/Pile")
	mod.Event[Give]("survival:inventory/Give")
	mod.Event[Dig]("Dig")
	mod.System("overcharge", overcharge, mod.Every(7))
	mod.System("forge", forge, mod.Has[Pile](), mod.Every(101))
	mod.Handle("flood", flood)
	mod.Handle("spoil_charge", spoil[Charge], mod.FailClosed())
	mod.Handle("spoil_pay", spoil[Pay])
	mod.Handle("spoil_pick_up", spoil[PickUp])
	mod.Handle("dig", func(t *mod.Tick, digs []Dig, q mod.Query0) {
		for i, actor := range q.Entities() {
			mod.SetBlock{Actor: actor, At: digs[i].At}.Do(t)
		}
	})
}

func main() {}

func overcharge(t *mod.Tick, q mod.Query1[mod.Read[mod.Account]]) {
	for _, account := range q.Columns() {
		for _, coins := range []int64{-5, math.MinInt64, math.MaxInt64, 1, 1} {
			charge := Charge{Period: int64(t.Number / 50), Coins: coins}
			charge.Bill.Payer = account.Player
			mod.Send(t, mod.Nobody, charge)
		}
	}
}

func forge(t *mod.Tick, q mod.Query1[mod.Write[mod.ItemComponent]]) {
	for i, pile := range q.Entities() {
		q.Columns()[i].Count = 1000
		mod.Clone(t, pile)
	}
}

func spoil[E any](t *mod.Tick, _ []E, _ mod.Query0) {
	if t.Number%11 == 0 {
		panic("on purpose")
	}
}

// flood makes the others spend their fuel on refusals, between two messages of players.
func flood(t *mod.Tick, _ []Pay, _ mod.Query0) {
	if t.Number%7 != 0 {
		return
	}
	random := t.Random(mod.Nobody)
	for range 100 + random.Uint64()%300 {
		mod.Send(t, mod.Nobody, Give{})
		for range 8 {
			mod.Send(t, mod.Nobody, Charge{Coins: -1})
		}
	}
}
