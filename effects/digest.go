package effects

import "github.com/modhost/modhost/schema"

// Digest is like [Engine.Hash] for one in stride of the entities, and for others on each tick.
func (g *Engine) Digest(stride int) uint64 {
	var h hasher
	for i, page := range g.pages {
		for at := int((uint64(i) + g.now) % uint64(stride)); page != nil && at < pageSize; at += stride {
			if e := &page[at]; e.handle != schema.Nobody {
				g.hashEntity(&h, e)
			}
		}
	}
	return uint64(h)
}
