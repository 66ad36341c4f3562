package main

import "github.com/modhost/modhost/sdk/go/mod"

// Species is a kind of asset. Any mod can add one to Server/Species, and those
// tagged Habitat=meadow live here.
type Species struct {
	Prefab mod.PrefabID
	// Population is how many the meadow supports.
	Population uint32
}

// Native says which species' population a creature counts towards.
type Native struct{ Species mod.Ref[Species] }

// recovery is the share of a species' missing members that are born at each census.
const recovery = 0.1

var (
	inMeadow      = mod.Tag("Habitat=meadow")
	livingNatives = mod.And(alive, mod.Has[Native]())
)

func init() {
	mod.AssetKind[Species]("Species", "Server/Species")
	mod.Component[Native]("Native", mod.ReadOnly())

	mod.Task("settle", func(t *mod.Tick) { populate(t, 1) },
		mod.Startup(), mod.Reads[Meadow](), mod.Reads[Native]())
	mod.Task("renew", func(t *mod.Tick) { populate(t, recovery) },
		mod.Every(30), mod.Reads[Meadow](), mod.Reads[Native]())
	mod.System("decay", decay, animals, mod.Every(10), mod.Reads[Meadow]())
}

// populate makes up a share of what each species is short of. It counts afresh each
// time, so creatures that other mods kill or remove are replaced too.
func populate(t *mod.Tick, share float32) {
	natives, _ := mod.GetEach[Native](t, mod.Select(t, livingNatives))
	radius := mod.ReadResource[Meadow](t).Radius
	random := t.Random(mod.Nobody)
	for _, asset := range mod.AssetsWithTag(t, inMeadow, "Species") {
		native := Native{mod.Ref[Species](asset)}
		species, _ := mod.ReadAsset(t, native.Species)
		missing := int(species.Population) - count(natives, native)
		for born := 0; float32(born) < share*float32(missing); born++ {
			e := mod.SpawnPrefab(t, species.Prefab)
			mod.Put(t, e, native)
			mod.Put(t, e, onGround(t, inDisc(&random, radius)))
			mod.Put(t, e, mod.Velocity(inDisc(&random, 1)))
		}
	}
}

func count(natives []Native, of Native) (n int) {
	for _, native := range natives {
		if native == of {
			n++
		}
	}
	return n
}

func decay(t *mod.Tick, q mod.Query1[mod.Read[mod.Dead]]) {
	dead := q.Columns()
	ticks := uint64(mod.ReadResource[Meadow](t).CorpseTicks)
	for i, e := range q.Entities() {
		if t.Number >= dead[i].Tick+ticks {
			mod.Despawn(t, e)
		}
	}
}
