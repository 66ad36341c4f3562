package effects

import (
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

func (e *entity) hasTag(tag tags.Tag) bool {
	return e.tags.Has(tag) || e.extra != nil && e.extra.granted.Has(tag)
}

// ownsTags reports whether the entity's own tags are a copy that it shares with nobody.
func (e *entity) ownsTags() bool { return e.extra != nil && e.tags == &e.extra.ownTags }

// HasTag reports, in constant time, whether an entity has a tag of its own or from an effect.
func (g *Engine) HasTag(target schema.Entity, tag tags.Tag) bool {
	e := g.find(target)
	return e != nil && e.hasTag(tag)
}

// Tags returns an entity's own tags and those that effects grant. Either may be
// nil. They are the engine's, to be read before it next changes.
func (g *Engine) Tags(target schema.Entity) (own, granted *tags.Set) {
	e := g.find(target)
	if e == nil {
		return nil, nil
	}
	if e.extra != nil {
		granted = &e.extra.granted
	}
	return e.tags, granted
}

// AddTag gives an entity one expanded tag of its own.
func (g *Engine) AddTag(target schema.Entity, tag tags.Tag) error {
	if tag == 0 || int(tag) > g.catalog.registry.Len() {
		return ErrUnknownTag
	}
	return g.edit(target, func(e *entity) error {
		if e.tags.Has(tag) {
			return nil
		}
		if e.tags.Len() >= MaxTags {
			return ErrFull
		}
		g.editTags(e).Add(tag)
		return nil
	})
}

// RemoveTag takes away one of an entity's own tags. An effect may still grant it.
func (g *Engine) RemoveTag(target schema.Entity, tag tags.Tag) error {
	return g.edit(target, func(e *entity) error {
		if e.tags.Has(tag) {
			g.editTags(e).Remove(tag)
		}
		return nil
	})
}

// editTags returns the entity's own tags, copied first if they are shared.
func (g *Engine) editTags(e *entity) *tags.Set {
	if own := &e.extras().ownTags; e.tags != own {
		own.Clear()
		own.AddAll(e.tags)
		e.tags = own
	}
	e.flags |= changed
	return e.tags
}
