package inspector

import (
	"maps"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/operator"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/tags"
)

// StatusRequest may ask for systems to be timed, as the page does while it is in view.
type StatusRequest struct{ Watch bool }

// Status is a world at a glance.
type Status struct {
	// Running is false until the mods first load.
	Running, Paused, Saves, SavesFailing bool
	Tick                                 uint64
	TickRate, Entities, Effects, Players int
	// TickMs is the mean over the last second, while systems are being timed.
	TickMs float64 `json:",omitempty"`
	// Errors counts those of the last build or load, and Loads the loads that have succeeded.
	Errors, Loads, Faults int
	Mods, Quarantined     []string
}

func (in *Inspector) status(r StatusRequest) (s Status, err error) {
	in.lock.Lock()
	s.Errors, s.Loads = len(in.problems.Errors), in.loads
	in.lock.Unlock()
	err = in.read(func(g *game.Game) error {
		h := in.host.Load()
		s.Running, s.Paused, s.Saves, s.SavesFailing = true, h.Paused.Load(), h.Saves, h.SavesFailing()
		s.Tick, s.TickRate, s.Entities = g.World.Now(), g.World.TickRate(), g.World.Len()
		s.Effects, s.Players, s.Quarantined = g.Living.Engine.Counts().Instances, len(g.Online.Sync.Viewers()), quarantined(g)
		_, s.Faults = h.Faults()
		for _, mod := range g.Mods {
			s.Mods = append(s.Mods, mod.ID)
		}
		if r.Watch {
			in.lag.renew(g)
		}
		s.TickMs = in.lag.meanOfLast(s.TickRate)
		return nil
	})
	return s, unlessNoWorld(err)
}

// Catalog lists the names that requests can use.
type Catalog struct{ Components, Editable, Prefabs, Effects, Tags []string }

// suggestedTags bounds what is offered, as mods' code can make a great many.
const suggestedTags = 2000

func someTags(g *game.Game) (names []string) {
	for tag := range min(g.Catalogs.Registry.Len(), suggestedTags) {
		names = append(names, g.Catalogs.Registry.Name(tags.Tag(tag+1)))
	}
	return names
}

func (in *Inspector) catalog(struct{}) (c Catalog, err error) {
	var assets *pack.Assets
	var catalogs *pack.Catalogs
	err = in.read(func(g *game.Game) error {
		assets, catalogs = g.Assets, g.Catalogs
		for typ := range g.World.Types() {
			if typ.Spec().Role != ecs.RoleComponent {
				continue
			}
			if c.Components = append(c.Components, typ.Name()); operator.Editable(typ) {
				c.Editable = append(c.Editable, typ.Name())
			}
		}
		c.Tags = someTags(g)
		return nil
	})
	if err != nil {
		return c, err
	}
	// A load's files never change, so they can be listed off the tick.
	c.Prefabs, c.Effects = slices.Sorted(maps.Keys(catalogs.Prefabs)), slices.Clone(assets.Kind(pack.KindEffect).IDs())
	for _, names := range [][]string{c.Components, c.Editable, c.Effects, c.Tags} {
		slices.Sort(names)
	}
	return c, nil
}
