package tags

import "iter"

// Set holds tags. Its size follows its contents, not the registry. The zero
// value is empty, and a nil *Set reads as empty.
type Set struct {
	// slots is a hash table with linear probing, at most half full. Its length
	// is a power of two, and zero marks a free slot.
	slots []Tag
	count int
}

// slot returns where tag is, or the free slot where it belongs.
func (s *Set) slot(tag Tag) int {
	i := int(uint64(uint32(tag)*0x9E3779B1) * uint64(len(s.slots)) >> 32)
	for s.slots[i] != tag && s.slots[i] != 0 {
		i = (i + 1) & (len(s.slots) - 1)
	}
	return i
}

// Has reports whether the set holds tag, in constant time.
func (s *Set) Has(tag Tag) bool { return s.Len() > 0 && s.slots[s.slot(tag)] != 0 }

// Len returns the number of tags.
func (s *Set) Len() int {
	if s == nil {
		return 0
	}
	return s.count
}

// Add puts a tag in the set. Adding zero does nothing.
func (s *Set) Add(tag Tag) {
	if tag == 0 || s.Has(tag) {
		return
	}
	if 2*(s.count+1) > len(s.slots) {
		grown := Set{slots: make([]Tag, max(8, 2*len(s.slots)))}
		grown.AddAll(s)
		*s = grown
	}
	s.slots[s.slot(tag)] = tag
	s.count++
}

// AddAll puts every tag of other in the set.
func (s *Set) AddAll(other *Set) {
	if other == nil {
		return
	}
	for _, tag := range other.slots {
		s.Add(tag)
	}
}

// Remove takes a tag out of the set.
func (s *Set) Remove(tag Tag) {
	if !s.Has(tag) {
		return
	}
	hole, mask := s.slot(tag), len(s.slots)-1
	s.slots[hole] = 0
	s.count--
	// Tags that probed past the hole must be placed again.
	for i := (hole + 1) & mask; s.slots[i] != 0; i = (i + 1) & mask {
		moved := s.slots[i]
		s.slots[i] = 0
		s.slots[s.slot(moved)] = moved
	}
}

// Clear empties the set and keeps its storage.
func (s *Set) Clear() {
	clear(s.slots)
	s.count = 0
}

// All yields the tags in no particular order.
func (s *Set) All() iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		if s == nil {
			return
		}
		for _, tag := range s.slots {
			if tag != 0 && !yield(tag) {
				return
			}
		}
	}
}

// FirstOf returns the first of list that the set holds, or zero.
func (s *Set) FirstOf(list []Tag) Tag {
	for _, tag := range list {
		if s.Has(tag) {
			return tag
		}
	}
	return 0
}
