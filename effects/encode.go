package effects

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Records and segments share one format, which every later release must read:
// a header, then entities to the end. Numbers are varints, and texts and lists
// start with their length. The functions below give the order of the fields.
const formatVersion = 1

// Which parts an entity has.
const (
	hasHit = 1 << iota
	hasModel
	hasDeath
	hasInvulnerability
	hasEditedTags
	allEntityParts = 1<<iota - 1
)

// Which parts an instance has.
const (
	hasCooldown = 1 << iota
	hasCaster
	hasMagnitude
	hasAbsorb
	hasDeflect
	isInfinite
	isSuspended
	isWinding
	isFresh
	allInstanceParts = 1<<iota - 1
)

// A modifier's kind is twice the position of its target here, plus one if it multiplies.
var encodedTargets = []Target{TargetMax, TargetMin, TargetValue}

type encoder []byte

func bit(on bool, value uint64) uint64 {
	if on {
		return value
	}
	return 0
}

func (w *encoder) uint(n uint64) { *w = binary.AppendUvarint(*w, n) }

func (w *encoder) int(n int64) { *w = binary.AppendVarint(*w, n) }

// float puts the exponent in the low byte, so that round numbers are short.
func (w *encoder) float(x float64) { w.uint(bits.ReverseBytes64(math.Float64bits(x))) }

func (w *encoder) text(s string) {
	w.uint(uint64(len(s)))
	*w = append(*w, s...)
}

func (w *encoder) header(tickRate uint64, initial []StatRecord) {
	w.uint(formatVersion)
	w.uint(tickRate)
	w.stats(initial)
}

func (w *encoder) stats(stats []StatRecord) {
	w.uint(uint64(len(stats)))
	for _, v := range stats {
		w.text(v.Stat)
		w.int(int64(v.Value))
	}
}

func (w *encoder) entity(r *Record) {
	w.uint(bit(r.WasHit, hasHit) | bit(r.Model != 0, hasModel) | bit(r.Dead, hasDeath) |
		bit(r.Invulnerable, hasInvulnerability) | bit(r.TagsEdited, hasEditedTags))
	w.uint(uint64(r.Entity))
	w.int(r.Age)
	w.int(int64(r.Health))
	if r.WasHit {
		w.int(r.SinceHit)
	}
	if r.Model != 0 {
		w.uint(uint64(r.Model))
	}
	if r.Dead {
		w.uint(uint64(r.Death.Killer))
		w.text(r.Death.Effect)
		w.text(r.Death.Cause)
	}
	w.stats(r.Stats)
	w.uint(uint64(len(r.Modifiers)))
	for _, m := range r.Modifiers {
		w.uint(uint64(m.Key))
		w.uint(uint64(m.Source))
		w.text(m.Stat)
		w.uint(uint64(2*slices.Index(encodedTargets, m.Target)) | bit(m.Multiply, 1))
		w.float(m.Amount)
	}
	w.uint(uint64(len(r.Tags)))
	for _, name := range r.Tags {
		w.text(name)
	}
	w.uint(uint64(len(r.Effects)))
	for i := range r.Effects {
		w.instance(&r.Effects[i])
	}
}

func (w *encoder) instance(in *InstanceRecord) {
	w.uint(bit(in.CooldownMs > 0, hasCooldown) | bit(in.Caster != 0, hasCaster) | bit(in.Magnitude != 1, hasMagnitude) |
		bit(in.Absorbs, hasAbsorb) | bit(in.Deflects, hasDeflect) | bit(in.Infinite, isInfinite) |
		bit(in.Suspended, isSuspended) | bit(in.WindingDown, isWinding) | bit(in.Fresh, isFresh))
	w.text(in.Effect)
	w.uint(uint64(in.Stacks))
	w.uint(uint64(in.Seed))
	w.int(in.Duration)
	w.uint(uint64(in.Cycles))
	w.uint(uint64(in.SinceLatest))
	w.uint(uint64(in.Cumulative))
	if in.CooldownMs > 0 {
		w.int(in.CooldownMs)
		w.int(in.NextCycle)
	} else {
		w.uint(uint64(in.Owed))
		w.uint(uint64(in.OwedLater))
	}
	if !in.Infinite {
		w.int(in.TicksLeft)
	}
	if in.Caster != 0 {
		w.uint(uint64(in.Caster))
	}
	if in.Magnitude != 1 {
		w.float(in.Magnitude)
	}
	if in.Absorbs || in.Deflects {
		w.int(int64(in.Charges))
	}
}
