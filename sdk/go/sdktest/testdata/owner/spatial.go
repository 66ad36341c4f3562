package main

import "github.com/modhost/modhost/sdk/go/mod"

type Post struct{}

var posts = mod.Has[Post]()

func init() {
	mod.Component[Post]("Post")
	on(1, "posts", func(t *mod.Tick) {
		for x := range 10 {
			e := mod.Spawn(t, mod.Bundle{})
			mod.Put(t, e, mod.Position{X: float32(x)})
			if x != 1 {
				mod.Add(t, e, Post{})
			}
		}
	})
	on(4, "search", func(t *mod.Tick) {
		points := []mod.Position{{X: 0.25}, {X: 100}, {X: 5, Y: 1}}
		within := mod.WithinEach(t, points, 2, posts)
		mod.Logf("spatial: within %d %d %d of %d", len(within.Of(0)), len(within.Of(1)), len(within.Of(2)), len(within.All()))
		mod.Logf("spatial: any %d", len(mod.Within(t, points[0], 2, mod.Filter{})))
		for _, found := range mod.Nearest(t, points[0], 2, 50, posts) {
			mod.Logf("spatial: nearest %v %v %v", found.Position, found.DistanceSquared, mod.Matches(t, found.Entity, posts))
		}
		mod.Logf("spatial: far %v", mod.NearestEach(t, points, 1, 1000, posts).Of(1)[0].Position)
		box := mod.Bounds{Min: mod.Vec3{X: 3}, Max: mod.Vec3{X: 6, Y: 1}}
		mod.Logf("spatial: box %d %d", len(mod.InBox(t, box, posts)), len(mod.InBoxEach(t, []mod.Bounds{{}, box}, posts).Of(0)))
		mod.Logf("spatial: no keys %d", len(mod.WithinEach(t, nil, 2, posts).All()))

		// This answer does not fit the scratch, so the SDK must ask again.
		large := mod.WithinEach(t, mod.Scratch[mod.Position](t, 20000), 50, posts)
		mod.Logf("spatial: large %d %d", len(large.All()), len(large.Of(19999)))
	}, mod.Spatial())
}
