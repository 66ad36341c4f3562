package tags

import (
	"maps"
	"slices"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags/diagnose"
)

// Catalog holds assets by tag, and compiled groups and patterns.
type Catalog struct {
	registry *Registry
	indexes  map[Kind]*Index
	groups   map[schema.Asset]*Group
	matchers map[schema.Asset]*Matcher
}

// NewCatalog compiles defs, adding their tags to the registry, and lists every
// problem. The catalog is nil if any problem is not a warning.
func NewCatalog(defs Definitions, registry *Registry) (*Catalog, []Problem) {
	c := &Catalog{registry: registry, indexes: map[Kind]*Index{}, matchers: map[schema.Asset]*Matcher{}}
	report := &diagnose.Report{}
	for _, kind := range slices.Sorted(maps.Keys(defs.Assets)) {
		c.indexes[kind] = newIndex(kind, defs.Assets[kind], registry, report)
	}
	c.groups = compileGroups(defs.Sets, c.Index(KindRole), report)
	for _, id := range diagnose.IDs(report, KindPattern, defs.Patterns) {
		matcher := compilePattern(defs.Patterns[id], registry, report.In(KindPattern, id))
		c.matchers[schema.AssetOf(id)] = &matcher
	}
	if report.Failed {
		return nil, report.Problems
	}
	return c, report.Problems
}

// Registry returns the registry that the catalog was built with.
func (c *Catalog) Registry() *Registry { return c.registry }

// Index returns the assets of one kind. It is empty for an unknown kind.
func (c *Catalog) Index(kind Kind) *Index {
	if index, known := c.indexes[kind]; known {
		return index
	}
	return &Index{registry: c.registry}
}

// Group returns a compiled [SetDefinition], or nil.
func (c *Catalog) Group(id schema.Asset) *Group { return c.groups[id] }

// Pattern returns a compiled [Pattern], or nil.
func (c *Catalog) Pattern(id schema.Asset) *Matcher { return c.matchers[id] }

// Index finds the assets of one kind by tag. The lists and sets that it
// returns are its own: do not change them. Lists are in the order of the ids.
type Index struct {
	registry *Registry
	assets   []schema.Asset
	entries  map[schema.Asset]entry
	byTag    map[Tag][]schema.Asset
}

type entry struct {
	id   string
	tags *Set
}

func newIndex(kind Kind, assets map[string]Tags, registry *Registry, report *diagnose.Report) *Index {
	x := &Index{registry: registry, entries: map[schema.Asset]entry{}, byTag: map[Tag][]schema.Asset{}}
	for _, id := range diagnose.IDs(report, kind, assets) {
		set, err := registry.NewSet(assets[id])
		report.In(kind, id).At("Tags").Check(err)
		asset := schema.AssetOf(id)
		x.assets = append(x.assets, asset)
		x.entries[asset] = entry{id, set}
		for tag := range set.All() {
			x.byTag[tag] = append(x.byTag[tag], asset)
		}
	}
	return x
}

// All lists every asset.
func (x *Index) All() []schema.Asset { return x.assets }

// ID returns an asset's id, or "" if it is unknown.
func (x *Index) ID(asset schema.Asset) string { return x.entries[asset].id }

// Tags returns an asset's expanded tags, or nil if it is unknown.
func (x *Index) Tags(asset schema.Asset) *Set { return x.entries[asset].tags }

// With lists the assets that have a tag.
func (x *Index) With(tag Tag) []schema.Asset { return x.byTag[tag] }

// WithValue lists the assets that have this value in this category.
func (x *Index) WithValue(category, value string) []schema.Asset {
	return x.With(x.registry.Get(category + "=" + value))
}

// AppendMatching appends the assets that a pattern matches to list.
func (x *Index) AppendMatching(list []schema.Asset, pattern *Matcher) []schema.Asset {
	for _, asset := range x.assets {
		if pattern.Matches(x.Tags(asset)) {
			list = append(list, asset)
		}
	}
	return list
}
