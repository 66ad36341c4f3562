package main

import "github.com/modhost/modhost/sdk/go/mod"

type Loot struct {
	Worth, Weight int32
	Next          mod.Ref[Loot]
	Curse         mod.EffectID
}

var (
	gold  = mod.AssetNamed[Loot]("Gold")
	shiny = mod.Tag("Look=shiny")
	golem = mod.Prefab("Golem")
)

func init() {
	mod.AssetKind[Loot]("Loot", "Server/Loot", mod.Default(Loot{Weight: 2}))
	on(7, "assets", func(t *mod.Tick) {
		loot, found := mod.ReadAsset(t, gold)
		mod.Logf("assets: %d %d %v %v %s", loot.Worth, loot.Weight, found, loot.Curse == rot, mod.AssetName(t, mod.Asset(loot.Next)))
		each, known := mod.ReadAssetEach(t, []mod.Ref[Loot]{loot.Next, mod.Ref[Loot](mod.AssetOf("Missing"))})
		mod.Logf("assets: %d %d %v", each[0].Worth, each[1].Worth, known)
		names := mod.AssetNameEach(t, mod.AssetsWithTag(t, shiny, "Loot"))
		mod.Logf("assets: %s %s of %s", names.Of(0), names.Of(1), names.All())
		mod.Put(t, mod.SpawnPrefab(t, golem), name("golem"))
	})
	on(8, "prefab", func(t *mod.Tick) {
		e := find(t, "golem")
		energy, _ := mod.Get[Energy](t, e)
		stat, _ := mod.ReadStat(t, e, health)
		mod.Logf("prefab: %v %v %v %v", energy, stat, mod.HasTag(t, e, shiny), mod.HasTagEach(t, []mod.Entity{mod.Nobody, e}, shiny))
	}, mod.Reads[Energy]())
}
