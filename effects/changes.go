package effects

import (
	"iter"

	"github.com/modhost/modhost/schema"
)

// Changes marks, by slot, the entities whose stats, effects, model or tags may have changed.
type Changes []uint64

// Has reports whether the entity is marked.
func (c Changes) Has(e schema.Entity) bool {
	word := int(e.Index() / 64)
	return word < len(c) && c[word]>>(e.Index()%64)&1 != 0
}

// Changes returns the marks made since [Engine.ForgetChanges], to be read before the engine next changes.
func (g *Engine) Changes() Changes { return g.changes }

// ForgetChanges clears the marks.
func (g *Engine) ForgetChanges() { clear(g.changes) }

func (g *Engine) markChanged(indices ...uint32) {
	for _, index := range indices {
		g.changes[index/64] |= 1 << (index % 64)
	}
}

// Stats yields an entity's stats in the order of their ids: all of them, or only those that are Shared.
func (g *Engine) Stats(target schema.Entity, onlyShared bool) iter.Seq2[schema.Asset, StatValue] {
	return func(yield func(schema.Asset, StatValue) bool) {
		e, stats := g.find(target), g.catalog.allStats
		if onlyShared {
			stats = g.catalog.sharedStats
		}
		for i := 0; e != nil && i < len(stats) && yield(stats[i].asset, e.statValue(stats[i])); i++ {
		}
	}
}

// Fetch brings what [Engine.Stats] and [Engine.AppendInstances] read of a few entities into the
// processor's cache, which is quicker than waiting for each in turn.
// Store the result somewhere, or the reads may be optimised away.
func (g *Engine) Fetch(entities []schema.Entity) (touched uint64) {
	for _, handle := range entities {
		if e := g.find(handle); e != nil {
			touched += uint64(e.flags)
		}
	}
	for _, handle := range entities {
		for e, i := g.find(handle), 0; e != nil && i < len(e.instances); i++ {
			touched += e.instances[i].expiry
		}
	}
	return touched
}
