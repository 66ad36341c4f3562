package main

import "github.com/modhost/modhost/sdk/go/mod"

func declareLookups() {
	type Peer struct {
		Number uint32
		Next   mod.Entity
	}
	type Listed struct{}
	type Peers struct{ Select, Count, Get, Matches, One sum }
	mod.Component[Peer]("Peer")
	mod.Component[Listed]("Listed")
	mod.Resource[Peers]("Peers")
	listed, isPeer := mod.Has[Listed](), mod.Has[Peer]()
	foldPeer := func(into *sum, peer Peer, found bool) {
		if into.present(found) {
			into.fold(uint64(peer.Number), uint64(peer.Next))
		}
	}

	mod.Task("survey", func(t *mod.Tick) {
		into, keys := mod.WriteResource[Peers](t), mod.Select(t, listed)
		numbers(&into.Select, keys)
		into.Count.fold(uint64(mod.Count(t, isPeer)))
		into.Matches.flags(mod.MatchesEach(t, keys, isPeer)...)
		peers, found := mod.GetEach[Peer](t, keys)
		for i, key := range keys {
			foldPeer(&into.Get, peers[i], found[i])
			peer, ok := mod.Get[Peer](t, key)
			foldPeer(&into.One, peer, ok)
		}
	}, mod.Writes[Peers](), mod.Reads[Peer]())
}

func (s *sum) found(list []mod.Found) {
	s.fold(uint64(len(list)))
	for _, f := range list {
		s.fold(uint64(f.Entity))
		s.floats(float64(f.Position.X), float64(f.Position.Y), float64(f.Position.Z), float64(f.DistanceSquared))
	}
}

func declareSpatial() {
	type Beacon struct{}
	type Nearby struct{ Within, Nearest, InBox, Many sum }
	mod.Component[Beacon]("Beacon")
	mod.Resource[Nearby]("Nearby")
	beacons := mod.Has[Beacon]()

	mod.System("drift", func(t *mod.Tick, q mod.Query2[mod.Write[mod.Position], mod.Read[mod.Velocity]]) {
		positions, velocities := q.Columns()
		for i, v := range velocities {
			positions[i] = positions[i].Add(mod.Vec3{X: v.X * t.Delta, Y: v.Y * t.Delta, Z: v.Z * t.Delta})
		}
	})
	mod.System("search", func(t *mod.Tick, q mod.Query1[mod.Read[mod.Position]]) {
		into := mod.WriteResource[Nearby](t)
		within, nearest := mod.WithinEach(t, q.Columns(), 2.5, beacons), mod.NearestEach(t, q.Columns(), 3, 4, beacons)
		for i := range q.Len() {
			into.Within.found(within.Of(i))
			into.Nearest.found(nearest.Of(i))
		}
	}, mod.Writes[Nearby](), mod.Spatial())
	mod.Task("sweep", func(t *mod.Tick) {
		into := mod.WriteResource[Nearby](t)
		into.InBox.found(mod.InBox(t, mod.Bounds{Min: mod.Vec3{X: 1, Y: -1, Z: -2}, Max: mod.Vec3{X: 5, Y: 3, Z: 4}}, beacons))
		keys := mod.Scratch[mod.Position](t, 600)
		many := mod.WithinEach(t, keys, 100, beacons)
		for i := range keys {
			into.Many.found(many.Of(i))
		}
	}, mod.Writes[Nearby](), mod.Spatial())
}

func declareAssets() {
	type Loot struct {
		Weight uint32
		Effect mod.EffectID
	}
	type Shelf struct {
		Best                                           mod.Ref[Loot]
		Read, Tagged, Matching, Names, HasTag, InGroup sum
	}
	mod.AssetKind[Loot]("Loot", "Server/Loot", mod.Default(Loot{Weight: 1}))
	mod.Resource[Shelf]("Shelf")
	sword, apple := mod.AssetNamed[Loot]("Sword"), mod.AssetNamed[Loot]("Apple")
	weapon, friends := mod.Tag("Type=Weapon"), mod.Group("Friends")
	wolf, sheep := mod.AssetOf("Wolf"), mod.AssetOf("Sheep")

	mod.Task("browse", func(t *mod.Tick) {
		into := mod.WriteResource[Shelf](t)
		into.Best = sword
		for _, ref := range [...]mod.Ref[Loot]{sword, apple, 0} {
			if loot, found := mod.ReadAsset(t, ref); into.Read.present(found) {
				into.Read.fold(uint64(loot.Weight), uint64(loot.Effect))
			}
		}
		keys := mod.AssetsWithTag(t, 0, "Loot")
		numbers(&into.Tagged, keys)
		numbers(&into.Matching, mod.AssetsMatching(t, edible, "Loot"))
		names := mod.AssetNameEach(t, keys)
		for i := range keys {
			into.Names.text(names.Of(i))
		}
		into.HasTag.flags(mod.AssetHasTagEach(t, keys, weapon, "Loot")...)
		into.InGroup.flags(mod.InGroup(t, wolf, friends, wolf, false), mod.InGroup(t, wolf, friends, sheep, false), mod.InGroup(t, wolf, friends, sheep, true))
	}, mod.Writes[Shelf]())
}

func declareTerrain() {
	type Ground struct{ Surface sum }
	mod.Resource[Ground]("Ground")
	mod.Task("sound", func(t *mod.Tick) {
		into, keys := &mod.WriteResource[Ground](t).Surface, []mod.BlockPos{{X: 1, Y: 2, Z: -3}, {X: -1}}
		foldHeight := func(height int32, found bool) {
			if into.present(found) {
				into.fold(uint64(height))
			}
		}
		for _, key := range keys {
			foldHeight(mod.SurfaceAt(t, key))
		}
		heights, found := mod.SurfaceAtEach(t, keys)
		for i, height := range heights {
			foldHeight(height, found[i])
		}
	}, mod.Writes[Ground]())
}
