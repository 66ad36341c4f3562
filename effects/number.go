package effects

import "math"

// Limits on definitions and on what callers pass in.
const (
	// MaxValue bounds every stat and amount, either way. Results beyond it are held at it.
	MaxValue = 1e12
	// MaxFactor bounds magnitudes, guard charges and multipliers of movement and scale.
	MaxFactor = 1e6
	// MaxSeconds bounds durations, delays and intervals.
	MaxSeconds = 1e10
	// MaxCooldown bounds the seconds between cycles.
	MaxCooldown = 6e7
	// MaxTickRate bounds the ticks in a second.
	MaxTickRate = 1000
	// MaxStacks bounds [Definition.MaxStacks].
	MaxStacks = math.MaxUint16
	// MaxEntities bounds the slot index of an entity.
	MaxEntities = 1 << 24
	// MaxInstances bounds the effects on one entity.
	MaxInstances = 1024
	// MaxPendingCycles bounds the applications of one instant effect to one entity between steps.
	MaxPendingCycles = 10_000
	// MaxModifiers bounds the keyed modifiers on one entity.
	MaxModifiers = 256
	// MaxTags is the number of own tags from which [Engine.AddTag] refuses more.
	MaxTags = 1024
)

// never is a tick that does not come.
const never = math.MaxUint64

// fixed is a number in millionths, so that sums are exact. Any two add up without overflow.
type fixed int64

const (
	one      fixed = 1e6
	maxFixed       = MaxValue * one
)

// toFixed rounds x to a millionth.
func toFixed(x float64) fixed { return round(float64(x * float64(one))) }

// round holds x within the limits. NaN, which arises only as zero times an
// overflowed product, becomes zero.
func round(x float64) fixed {
	switch {
	case x >= float64(maxFixed):
		return maxFixed
	case x >= 0:
		return fixed(x + 0.5)
	case x <= -float64(maxFixed):
		return -maxFixed
	case x < 0:
		return fixed(x - 0.5)
	}
	return 0
}

func (f fixed) float() float64 { return float64(f) / float64(one) }

func (f fixed) plus(other fixed) fixed { return min(max(f+other, -maxFixed), maxFixed) }

func (f fixed) times(factor float64) fixed {
	if factor == 1 {
		return f
	}
	return round(float64(float64(f) * factor))
}

// power is xⁿ by multiplications alone, which round alike on every processor.
func power(x float64, n uint16) float64 {
	result := 1.0
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			result *= x
		}
		x *= x
	}
	return result
}

// within is false for NaN.
func within(x, low, high float64) bool { return x >= low && x <= high }

// toMillis rounds seconds to a millisecond, and a positive time to at least one.
func toMillis(seconds float64) uint64 {
	if !within(seconds, math.SmallestNonzeroFloat64, MaxSeconds) {
		return 0
	}
	return max(1, uint64(math.Round(seconds*1000)))
}

// mix hashes value into state, as SplitMix64 does.
func mix(state, value uint64) uint64 {
	x := (state ^ value) + 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}

// between maps a hash evenly onto the range from low to high.
func between(low, high float64, hash uint64) float64 {
	return low + float64((high-low)*(float64(hash>>11)/(1<<53)))
}

// Optional is a number that may be left out. The zero value is left out.
type Optional struct {
	Value float64
	Set   bool
}

// Some returns an Optional that is set.
func Some(value float64) Optional { return Optional{value, true} }

func (o Optional) or(fallback float64) float64 {
	if o.Set {
		return o.Value
	}
	return fallback
}

func valueOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}
