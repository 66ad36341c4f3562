package pack

import "github.com/zeebo/xxh3"

// Hash sums up what the asset says, inherited values included. Comments and spacing do not count.
func (a *Asset) Hash(seed uint64) uint64 {
	text, _ := a.tree.MarshalJSON() // it never fails
	return xxh3.HashSeed(text, seed)
}
