package effects

import "github.com/modhost/modhost/tags"

// Catalog holds compiled definitions.
type Catalog struct{}

// NewCatalog compiles defs, adding their tags to the registry, and lists every
// problem. The catalog is nil if any problem is not a warning.
func NewCatalog(defs Definitions, registry *tags.Registry) (*Catalog, []Problem) {
	panic("effects: NewCatalog is not written yet")
}
