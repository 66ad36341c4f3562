package effects

import "math/bits"

const wheelSlots = 64

// wheel says which entities to visit on a tick. Each slot is a bitmap of
// entities, so they come out in index order whatever order they went in, and
// nothing is allocated once the wheel has grown to hold them.
//
// A near slot is one tick. A far slot is 64 ticks, and is spread over the near
// slots when its first tick comes. at is the truth; bits that disagree with it
// are dropped when their slot is next read.
type wheel struct {
	at        []uint64
	near, far [wheelSlots][]uint64
}

// grow makes room for the entities below count, a multiple of 64.
func (w *wheel) grow(count int) {
	for len(w.at) < count {
		w.at = append(w.at, never)
	}
	for slot := range wheelSlots {
		more := count/64 - len(w.near[slot])
		w.near[slot] = append(w.near[slot], make([]uint64, more)...)
		w.far[slot] = append(w.far[slot], make([]uint64, more)...)
	}
}

// arm asks for a visit on tick, unless one is due sooner. A visit that has
// become needless is never cancelled: the visitor finds nothing to do.
func (w *wheel) arm(index uint32, tick, now uint64) {
	if tick >= w.at[index] {
		return
	}
	w.at[index] = tick
	if tick-now < wheelSlots {
		w.near[tick%wheelSlots][index/64] |= 1 << (index % 64)
	} else {
		w.far[tick/wheelSlots%wheelSlots][index/64] |= 1 << (index % 64)
	}
}

// disarm cancels an entity's visit, for when the clock is set.
func (w *wheel) disarm(index uint32) {
	if int(index) < len(w.at) {
		w.at[index] = never
	}
}

// take appends the entities to visit now and disarms them. It must be called for every tick.
func (w *wheel) take(due []uint32, now uint64) []uint32 {
	if now%wheelSlots == 0 {
		w.spread(now)
	}
	slot := w.near[now%wheelSlots]
	for i, word := range slot {
		if word == 0 {
			continue
		}
		slot[i] = 0
		for ; word != 0; word &= word - 1 {
			if index := i*64 + bits.TrailingZeros64(word); w.at[index] == now {
				w.at[index] = never
				due = append(due, uint32(index))
			}
		}
	}
	return due
}

func (w *wheel) spread(now uint64) {
	slot := w.far[now/wheelSlots%wheelSlots]
	for i, word := range slot {
		slot[i] = 0
		for ; word != 0; word &= word - 1 {
			index := i*64 + bits.TrailingZeros64(word)
			tick := w.at[index]
			w.at[index] = never
			w.arm(uint32(index), tick, now)
		}
	}
}
