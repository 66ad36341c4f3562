package mod

// Random is a stream of numbers that depends only on the world's seed, the tick,
// the system and a key, so neither batching nor workers change it. Asking for the
// same key again starts the same stream again: keep it in a variable.
type Random struct{ state uint64 }

// Random returns e's stream for this run of the system, or the system's own for [Nobody].
func (t *Tick) Random(e Entity) Random { return Random{t.frame.Seed ^ mix(uint64(e))} }

// EventRandom returns the stream of the event in this row, which differs even
// between events for one entity.
func (t *Tick) EventRandom(row int) Random {
	return t.Random(Entity(t.frame.FirstRow) + Entity(row) + 1)
}

// mix is SplitMix64's finaliser.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 returns the next 64 bits. It makes *Random a source for math/rand/v2.
func (r *Random) Uint64() uint64 {
	r.state += 0x9e3779b97f4a7c15
	return mix(r.state)
}

// Float32 returns a number in [0, 1).
func (r *Random) Float32() float32 { return float32(int32(r.Uint64()>>40)) * 0x1p-24 }

// Float64 returns a number in [0, 1).
func (r *Random) Float64() float64 { return float64(int64(r.Uint64()>>11)) * 0x1p-53 }

// Below returns an integer in [0, n), or 0 if n is 0.
func (r *Random) Below(n uint32) uint32 { return uint32((r.Uint64() >> 32) * uint64(n) >> 32) }

// Between returns a number from low to high.
func (r *Random) Between(low, high float32) float32 { return low + (high-low)*r.Float32() }

// Chance returns true with the given probability.
func (r *Random) Chance(probability float32) bool { return r.Float32() < probability }
