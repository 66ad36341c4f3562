package conformance

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/schema"
)

// style is how far made-up values stray from their defaults. In each, references lead somewhere.
type style int

const (
	varied style = iota
	variedFloats
	defaults
	ones
	styles
)

func (s style) String() string {
	return [...]string{variedFloats: "only their floats varied", defaults: "default values", ones: "default values, with 1 for 0"}[s]
}

func (p *population) value(typ *ecs.Type) ecs.Value { return typ.ValueBytes(p.row(typ)) }

func (p *population) row(typ *ecs.Type) []byte {
	row := slices.Clone(typ.Schema().Default)
	for _, f := range typ.Schema().Fields {
		if f.Kind == schema.KindText {
			continue
		}
		for element := range slices.Chunk(f.In(row), f.Kind.Size()) {
			var bits [8]byte
			copy(bits[:], element)
			binary.LittleEndian.PutUint64(bits[:], p.element(f, binary.LittleEndian.Uint64(bits[:])))
			copy(element, bits[:])
		}
	}
	return row
}

// element returns the bits of a value for the field, given those of its default.
func (p *population) element(f schema.Field, bits uint64) uint64 {
	switch {
	case f.Kind == schema.KindEntity:
		return uint64(pick(p.random, p.members).entity)
	case f.Kind == schema.KindAsset && bits == 0:
		return uint64(p.asset(f.AssetKind))
	case f.Kind == schema.KindFloat32:
		return uint64(math.Float32bits(float32(p.float(float64(math.Float32frombits(uint32(bits)))))))
	case f.Kind == schema.KindFloat64:
		return math.Float64bits(p.float(math.Float64frombits(bits)))
	case f.Kind == schema.KindBool && p.style == varied:
		return p.random.Uint64N(2)
	case f.Kind == schema.KindBool || bits != 0: // a chosen integer is often a size, or one of a few codes
		return bits
	case p.style == varied:
		return p.random.Uint64N(8)
	case p.style == ones:
		return 1
	}
	return 0
}

func (p *population) float(usual float64) float64 {
	switch {
	case p.style <= variedFloats && usual == 0:
		return 10 * (1 - p.random.Float64())
	case p.style <= variedFloats:
		return usual * (0.5 + p.random.Float64())
	case p.style == ones && usual == 0:
		return 1
	}
	return usual
}

// asset returns one of the kind, or none if it has none.
func (p *population) asset(kind string) schema.Asset {
	if kind == pack.KindPlayer && len(p.players) > 0 {
		return schema.Asset(pick(p.random, p.players))
	}
	if k := p.Assets.Kind(kind); k != nil && len(k.All()) > 0 {
		return schema.AssetOf(pick(p.random, k.All()).ID)
	}
	return 0
}
