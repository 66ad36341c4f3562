package main

import (
	"github.com/modhost/modhost/sdk/go/mod"

	"mod-user/deps/core"
	"mod-user/deps/evilcore"
	"mod-user/deps/type_"
)

var empty = mod.NewBundle()

func init() {
	mod.Task("use", func(t *mod.Tick) {
		bag := type_.DefaultBag()
		bag.Slots[1].Count = 5
		bag.Home.Y += bag.Grid[1][0]
		bag.Type = mod.ReadResource[core.Tuning](t).Step
		chest, _ := mod.ReadAsset(t, bag.Loot)
		bag.Self = chest.Gold
		e := mod.Spawn(t, empty)
		mod.Add(t, e, bag)
		mod.Add(t, e, evilcore.Marker{})
		mod.Send(t, e, core.Offer{Price: 1})
	}, mod.Startup(), mod.Reads[core.Tuning]())
	mod.Task("open", func(t *mod.Tick) {
		shop := core.DefaultShopsRow()
		shop.Town, shop.Stock = "Ely", []core.ShopsStockElement{{Count: 2}}
		core.Shops.Put(t, core.ShopsKey{Street: 3, Town: "Bath"}, shop)
	}, core.Shops.Writes())
	mod.Handle("refuse", func(t *mod.Tick, _ []core.Offer, _ mod.Query0) { t.Cancel(0) })
}

func main() {}
