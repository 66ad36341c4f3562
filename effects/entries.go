package effects

import "github.com/modhost/modhost/schema"

// Entries returns how many effects, keyed modifiers, changed stats and own tags an
// entity holds, in constant time. The cost of changing the entity grows with it.
func (g *Engine) Entries(target schema.Entity) int {
	e := g.find(target)
	if e == nil {
		return 0
	}
	if e.extra == nil {
		return len(e.instances)
	}
	return len(e.instances) + len(e.extra.keyed) + len(e.extra.stats) + e.extra.ownTags.Len()
}
