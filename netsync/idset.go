package netsync

import "math/bits"

// id is a network id.
type id = uint32

// worldID stands for the world, and in a reference for nobody.
const worldID id = 0

// idSet is a set of ids, a bit each. All sets of entities have the same length.
type idSet []uint64

func (s idSet) has(n id) bool { return s[n/64]>>(n%64)&1 != 0 }
func (s idSet) add(n id)      { s[n/64] |= 1 << (n % 64) }
func (s idSet) remove(n id)   { s[n/64] &^= 1 << (n % 64) }

func (s idSet) each(yield func(id) bool) {
	for i, word := range s {
		for n := range idsIn(i, word) {
			if !yield(n) {
				return
			}
		}
	}
}

// idsIn yields the ids of a set's word i.
func idsIn(i int, word uint64) func(func(id) bool) {
	return func(yield func(id) bool) {
		for ; word != 0 && yield(id(64*i+bits.TrailingZeros64(word))); word &= word - 1 {
		}
	}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func lengthen[S ~[]T, T any](s *S, length int) {
	if missing := length - len(*s); missing > 0 {
		*s = append(*s, make([]T, missing)...)
	}
}
