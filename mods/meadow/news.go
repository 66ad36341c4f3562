package main

import "github.com/modhost/modhost/sdk/go/mod"

func init() {
	mod.Handle("announce", announce)
}

// announce logs each death, which is all there is to watch in a world without players.
func announce(t *mod.Tick, deaths []mod.Died, q mod.Query1[mod.Read[Native]]) {
	for i, native := range q.Columns() {
		by := mod.Asset(deaths[i].Effect)
		if by == 0 {
			by = mod.Asset(deaths[i].Cause)
		}
		mod.Logf("%s %v died of %s", mod.AssetName(t, mod.Asset(native.Species)), q.Entities()[i], mod.AssetName(t, by))
	}
}
