// A market stall that uses everything by which a mod reaches clients.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	Stock struct {
		Price  float32 `wire:"precision=0.5"`
		Cost   float32 `wire:"server"`
		Keeper mod.Entity
	}
	Haggle struct {
		Stall mod.Entity
		Offer float32
		Rival mod.Text[[32]byte]
	}
	Answer struct {
		Watchers uint32
		Rival    mod.PlayerID
	}
)

var stone = mod.Block("Stone")

func init() {
	mod.Component[Stock]("Stock", mod.ToViewers())
	mod.Event[Haggle]("Haggle", mod.FromClients())
	mod.Event[Answer]("Answer", mod.ToOwner())
	mod.Handle("open", open)
	mod.Handle("haggle", haggle)
}

func open(t *mod.Tick, joined []mod.Joined, q mod.Query0) {
	for i, player := range q.Entities() {
		if joined[i].First {
			stall := mod.Spawn(t, mod.Bundle{})
			mod.Put(t, stall, mod.Position{X: 3})
			mod.Put(t, stall, Stock{Price: 10.2, Cost: 4, Keeper: player})
		}
	}
}

func haggle(t *mod.Tick, haggles []Haggle, q mod.Query0) {
	for i, player := range q.Entities() {
		h := haggles[i]
		if h.Offer < 0 {
			panic("an insult")
		}
		rival, _ := mod.FindPlayer(t, h.Rival.String())
		mod.Show(t, player, h.Stall, Stock{Price: h.Offer})
		mod.ShowBlock{Player: player, Block: stone, At: mod.BlockPos{Y: 30}}.Do(t)
		mod.Tell(t, player, h.Stall, Answer{Watchers: uint32(len(mod.SeenBy(t, h.Stall))), Rival: rival.Player})
	}
}

func main() {}
