package conformance

import (
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
)

// restarts picks a few moments, as each means loading the mods again: one soon after start-up, and two in full swing.
func restarts(b *baseline) []way {
	n := len(b.moments)
	return []way{{phrase: "after a save and load", restartAt: []int{min(3, n/3), n / 2, n * 3 / 4}}}
}

// restart hands over the values that the mods declare unsaved, as losing those is no flaw.
func restart(g *game.Game) (*game.Game, error) {
	next, err := g.Restart()
	if err != nil {
		return nil, err
	}
	for typ := range g.World.Types() {
		if typ.Schema() == nil || !typ.Schema().Unsaved {
			continue
		}
		same := next.World.Type(typ.Name())
		if value, _ := g.World.Bytes(ecs.Nobody, typ); typ.Spec().Role == ecs.RoleResource {
			next.World.Set(same.ValueBytes(value))
			continue
		}
		for chunk := range g.World.Query(ecs.Has(typ)).Chunks {
			for _, e := range chunk.Entities() {
				value, _ := g.World.Bytes(e, typ)
				_ = next.World.Put(e, same.ValueBytes(value)) // an entity that is missing shows in the hash
			}
		}
	}
	return next, nil
}

// moveTo follows a restart, which makes every type anew.
func (p *population) moveTo(g *game.Game) {
	p.Game = g
	for _, m := range p.members {
		renewed := recipe{}
		for typ, wanted := range m.recipe {
			renewed[g.World.Type(typ.Name())] = wanted
		}
		m.recipe = renewed
	}
}
