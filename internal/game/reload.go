package game

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

// secondLook is how long a file may be missing because an editor is replacing it.
const secondLook = 300 * time.Millisecond

// Reload loads the mods directory again beside the running game, and then swaps
// it in, keeping all state. BetweenTicks must run its function while no tick does,
// and is never kept long. If a problem is recorded, the game is as it was.
// Otherwise Migrations say how its data has changed. Only one Reload may be under way.
func (g *Game) Reload(betweenTicks func(func()), problems *problem.List) error {
	next, err := g.loadNext(betweenTicks, problems)
	if err == nil && !problems.Failed() && g.wouldLose(next) {
		next.Close()
		time.Sleep(secondLook)
		next, err = g.loadNext(betweenTicks, problems)
	}
	unused := next
	if err == nil && !problems.Failed() {
		var unfinished error
		adopted := witnessLoad(next)
		err = g.Saves.swapIn(next, betweenTicks, func() {
			_ = Settle.Apply(g, struct{}{}) // it never fails
			if next.reportByMod(g.World.Adopt(next.World)); !problems.Failed() {
				adopted()
				unused = &Game{Runtime: g.Runtime}
				unfinished = g.become(next)
			}
		})
		err = cmp.Or(err, unfinished)
	}
	unused.Close()
	return err
}

func (g *Game) loadNext(betweenTicks func(func()), problems *problem.List) (*Game, error) {
	next := newGame(g.dir, g.options, problems)
	if next.Config.TickRate != g.Config.TickRate {
		problems.Errorf(problem.Place{File: configPath(g.dir, g.options.ConfigFile)}, "TickRate cannot change in a running world; change it back, or restart")
	}
	next.Living, next.Shelf, next.Land, next.Terrain, next.Online = g.Living, g.Shelf, g.Land, g.Terrain, g.Online
	next.unloader, next.clock, next.inputs = g.unloader, g.clock, g.inputs
	for id, condition := range g.Conditions {
		if condition.Mod == nil && !condition.Yields {
			next.Conditions[id] = condition
		}
	}
	betweenTicks(func() { next.World = g.World.Draft() })
	if err := next.loadMods(nil, nil); err != nil || problems.Failed() {
		return next, err
	}
	for _, id := range g.Assets.Names() {
		if next.Assets.Name(schema.AssetOf(id)) == "" {
			next.remember(id) // entities may still refer to it
		}
	}
	// What an engine can refuse in a catalog is found here, while the world can still be left alone.
	_, err := effects.New(next.Catalogs.Effects, effects.Config{TickRate: g.Config.TickRate})
	return next, err
}

// wouldLose reports whether next lacks an effect or a stat. Their own data would only lie dormant,
// but the stats whose bounds they had widened, such as Health, would be cut for good.
func (g *Game) wouldLose(next *Game) bool {
	return slices.ContainsFunc([]string{pack.KindEffect, pack.KindStat}, func(kind string) bool {
		return slices.ContainsFunc(g.Assets.Kind(kind).IDs(), func(id string) bool { return next.Assets.Kind(kind).Get(id) == nil })
	})
}

func (g *Game) become(next *Game) error {
	next.noteChanges(next.World)
	next.World, next.Saves = g.World, g.Saves
	next.Runtime.TakeOver(g.Runtime, next.Config.Limits.Deadline())
	// The embedder may be holding a prefab's bundle, which is empty while the prefab is gone.
	next.formerPrefabs = map[schema.Asset]*ecs.Bundle{}
	maps.Copy(g.prefabs, g.formerPrefabs)
	for id, bundle := range g.prefabs {
		if renewed := next.prefabs[id]; renewed != nil {
			*bundle, next.prefabs[id] = *renewed, bundle
		} else {
			*bundle, next.formerPrefabs[id] = *g.World.Bundle(), bundle
		}
	}
	// Entities may still hold tags and modifiers that only the old code named.
	maps.Copy(next.names, g.names)
	*g = *next
	g.Land.Reload(g.terrainContent())
	g.serveClients()
	defer g.Online.Travel.Reloaded()
	return g.Living.Reload(g.Catalogs.Effects, g.Config.effectLimits())
}

// noteChanges lists among the migrations what adopting a draft did to the world's data.
func (g *Game) noteChanges(draft *ecs.World) {
	for _, change := range draft.Changes() {
		g.migrated("%v", change)
	}
}
