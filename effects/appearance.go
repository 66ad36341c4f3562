package effects

import (
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags/diagnose"
)

// Model is what an entity looks like.
type Model struct {
	Asset schema.Asset
	Scale float64
	// ID is the model's id and Effect the effect that changed it. Both are zero for the entity's own model.
	ID     string
	Effect schema.Asset
}

type modelChange struct {
	id                 string
	asset              schema.Asset
	minScale, maxScale float64
}

func newModelChange(id string, def ModelDefinition) modelChange {
	low := valueOr(def.MinScale, min(1, valueOr(def.MaxScale, 1)))
	return modelChange{id, schema.AssetOf(id), low, valueOr(def.MaxScale, max(1, low))}
}

func checkModel(def ModelDefinition, at diagnose.Place) {
	inRange(valueOr(def.MinScale, 1), 0, MaxFactor, at.At("MinScale"))
	inRange(valueOr(def.MaxScale, 1), 0, MaxFactor, at.At("MaxScale"))
	if m := newModelChange("", def); m.minScale > m.maxScale {
		at.At("MinScale").Warnf("MinScale (%g) is above MaxScale (%g); swap them", m.minScale, m.maxScale)
	}
}

// Model returns the model that an entity shows. It is zero if the entity is gone.
func (g *Engine) Model(target schema.Entity) Model {
	e := g.find(target)
	if e == nil {
		return Model{}
	}
	for in, f := range g.active(e) {
		if m := &f.model; m.asset != 0 && in.state&winding == 0 {
			scale := between(m.minScale, m.maxScale, mix(g.seedOf(e, in), uint64(m.asset)))
			return Model{Asset: m.asset, Scale: scale, ID: m.id, Effect: f.asset}
		}
	}
	return Model{Asset: e.model, Scale: 1}
}

// SetModel changes an entity's own model.
func (g *Engine) SetModel(target schema.Entity, model schema.Asset) error {
	return g.edit(target, func(e *entity) error {
		e.model = model
		return nil
	})
}
