package tags

// Registry gives each tag an integer index.
type Registry struct{}

// NewRegistry returns an empty registry.
func NewRegistry() *Registry { return &Registry{} }

// Catalog holds assets by tag, and compiled sets and patterns.
type Catalog struct{}

// NewCatalog compiles defs, adding their tags to the registry, and lists every problem.
func NewCatalog(defs Definitions, registry *Registry) (*Catalog, []Problem) {
	panic("tags: NewCatalog is not written yet")
}
