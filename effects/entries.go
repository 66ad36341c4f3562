package effects

import "github.com/modhost/modhost/schema"

// Entries returns how many effects, keyed modifiers, changed stats and own tags an entity
// holds, dormant ones included, in constant time. The cost of changing the entity grows with it.
func (g *Engine) Entries(target schema.Entity) int {
	e := g.find(target)
	if e == nil {
		return 0
	}
	if e.extra == nil {
		return len(e.instances)
	}
	return len(e.instances) + e.extra.counted
}

// recount brings [Counts.Extras] up to date with one entity.
func (g *Engine) recount(x *extra) {
	count := len(x.keyed) + len(x.stats) + x.ownTags.Len() + x.dormant.size()
	g.counts.Extras += count - x.counted
	x.counted = count
}
