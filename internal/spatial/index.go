// Package spatial finds points by position: within a radius, within a box, or
// nearest first.
//
// An [Index] is a k-d tree, rebuilt from scratch by counting sorts into Morton
// order. Once built, it serves any number of goroutines, each through its own
// [Searcher]. Results and their order depend only on the points, the order in
// which they were added and the query, and are the same on every processor.
package spatial

import (
	"slices"

	"github.com/modhost/modhost/schema"
)

// Index holds points. The zero value is empty and ready.
// Its methods must not run during a search.
type Index struct {
	added []point
	tree  tree
}

type point struct {
	entity   schema.Entity
	position schema.Vec3
	bucket   uint32 // scratch for the counting sort; it fills what would be padding
}

// Reset empties the index and keeps its memory for the next build.
func (x *Index) Reset() {
	x.added = x.added[:0]
	x.tree.nodes = x.tree.nodes[:0]
}

// Add copies one position for each entity, leaving out those with a NaN or
// infinite coordinate. Searches see them after the next [Index.Build].
func (x *Index) Add(entities []schema.Entity, positions []schema.Vec3) {
	added := slices.Grow(x.added, len(entities))
	for i, entity := range entities {
		if position := positions[i]; finite(position) {
			added = append(added, point{entity: entity, position: position})
		}
	}
	x.added = added
}

// Build indexes the points added since the last [Index.Reset]. It gives memory
// back once they fill less than a quarter of it.
func (x *Index) Build() {
	if oversized(cap(x.added), len(x.added)) {
		*x = Index{added: append([]point(nil), x.added...)}
	}
	x.tree.rebuild(x.added)
}

func oversized(capacity, needed int) bool {
	const alwaysKept = 1024
	return capacity > alwaysKept+4*needed
}

// resized returns a slice of length n with arbitrary contents, in s if it fits.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
