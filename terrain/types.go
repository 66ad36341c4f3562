package terrain

import (
	"maps"

	"github.com/modhost/modhost/schema"
)

const (
	// MaxLight is the level of open sky, and the opacity that stops all light.
	MaxLight = 15
	// MaxLevel is the level of a fluid that fills its cell.
	MaxLevel = 8
)

// Block is the solid part of a cell. What Filler and Rotation mean is up to the game.
type Block struct {
	// Type is 0 for air.
	Type             schema.Asset
	Filler, Rotation uint8
}

// Fluid is the liquid part of a cell.
type Fluid struct {
	// Type is 0 for none.
	Type schema.Asset
	// Level is from 1 to [MaxLevel].
	Level uint8
}

// Normal returns the block as it is stored: air has no filler or rotation.
func (b Block) Normal() Block {
	if b.Type == 0 {
		return Block{}
	}
	return b
}

// Normal returns the fluid as it is stored: a level of 0, or one that is too high, means full.
func (f Fluid) Normal() Fluid {
	switch {
	case f.Type == 0:
		return Fluid{}
	case f.Level == 0 || f.Level > MaxLevel:
		f.Level = MaxLevel
	}
	return f
}

// Cell is all that is at one place.
type Cell struct {
	Block Block
	Fluid Fluid
}

// Type describes a type of block or of fluid.
type Type struct {
	// ID is what a [schema.Asset] refers to.
	ID string `json:"Id"`
	// Color is "#rrggbb" or "#rrggbbaa".
	Color string
	// Solid blocks stop rays and make the surface.
	Solid bool
	// Opacity is the light that is lost on entering it, and Light what it gives off. Both go up to [MaxLight].
	Opacity, Light uint8
}

// Types are a world's types, in a form that can be sent as JSON. A block of any
// other type is solid and opaque, and a fluid of any other type is clear.
type Types struct{ Blocks, Fluids []Type }

// traits are what light and rays need to know of a cell.
type traits struct {
	opacity, light uint8
	solid          bool
}

type typeTable struct {
	types          Types
	blocks, fluids map[schema.Asset]traits
	// names holds every id that was ever known. Snapshots share it, so it is replaced and never changed.
	names map[schema.Asset]string
}

// set reports whether any traits differ from before.
func (t *typeTable) set(types Types) bool {
	names := map[schema.Asset]string{}
	maps.Copy(names, t.names)
	index := func(list []Type) map[schema.Asset]traits {
		byAsset := make(map[schema.Asset]traits, len(list))
		for _, typ := range list {
			asset := schema.AssetOf(typ.ID)
			byAsset[asset], names[asset] = traits{min(typ.Opacity, MaxLight), min(typ.Light, MaxLight), typ.Solid}, typ.ID
		}
		return byAsset
	}
	before := *t
	*t = typeTable{types, index(types.Blocks), index(types.Fluids), names}
	return !maps.Equal(before.blocks, t.blocks) || !maps.Equal(before.fluids, t.fluids)
}

func (t *typeTable) learn(ids []string) {
	shared := true
	for _, id := range ids {
		if asset := schema.AssetOf(id); t.names[asset] == "" {
			if shared {
				t.names, shared = maps.Clone(t.names), false
			}
			t.names[asset] = id
		}
	}
}

func (t *typeTable) of(c Cell) (block traits) {
	if c.Block.Type != 0 {
		var known bool
		if block, known = t.blocks[c.Block.Type]; !known {
			block = traits{opacity: MaxLight, solid: true}
		}
	}
	if c.Fluid.Type != 0 {
		fluid := t.fluids[c.Fluid.Type]
		block.opacity, block.light = max(block.opacity, fluid.opacity), max(block.light, fluid.light)
	}
	return block
}
