// Package tags classifies assets and entities.
//
// [Tags] map a category to values, and expand to plain tags: Element: [fire]
// gives "Element", "fire" and "Element=fire". A [Registry] turns each into a
// small integer, a [Tag], so that nothing compares strings while a game runs.
//
//   - A [Set] holds tags, with constant-time membership.
//   - A [Catalog] finds assets of any [Kind] by tag, and holds the compiled
//     form of each [SetDefinition] (a [Group]) and [Pattern] (a [Matcher]).
//
// Everything here may be read from many goroutines while none changes it.
package tags

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Tag is a tag's index in a [Registry]. Indices depend on what was loaded, so
// saves and hashes use [Registry.Asset]. Zero is no tag.
type Tag uint32

// Expand lists each category, each value and each Category=value once, sorted.
// Empty names are left out.
func (t Tags) Expand() []string {
	var names []string
	for category, values := range t {
		names = append(names, category)
		for _, value := range values {
			if value != "" {
				names = append(names, value, category+"="+value)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// Registry gives each tag an integer index.
type Registry struct {
	names   []string
	assets  []schema.Asset
	byAsset map[schema.Asset]Tag
}

// NewRegistry returns an empty registry.
func NewRegistry() *Registry {
	return &Registry{names: []string{""}, assets: []schema.Asset{0}, byAsset: map[schema.Asset]Tag{}}
}

// Get returns the index of a tag, or zero if it has none.
func (r *Registry) Get(name string) Tag {
	if tag := r.Find(schema.AssetOf(name)); r.names[tag] == name {
		return tag
	}
	return 0
}

// Find returns the index of the tag whose name has this hash, or zero.
func (r *Registry) Find(asset schema.Asset) Tag { return r.byAsset[asset] }

// GetOrCreate returns the index of a tag, adding it if need be. It fails if the
// name is empty, or has the same hash as another.
func (r *Registry) GetOrCreate(name string) (Tag, error) {
	if name == "" {
		return 0, errors.New("a tag is needed here, such as fire or Element=fire")
	}
	asset := schema.AssetOf(name)
	tag, known := r.byAsset[asset]
	if !known {
		tag = Tag(len(r.names))
		r.names, r.assets = append(r.names, name), append(r.assets, asset)
		r.byAsset[asset] = tag
	}
	if r.names[tag] != name {
		return 0, fmt.Errorf("the tags %q and %q have the same hash; rename one", name, r.names[tag])
	}
	return tag, nil
}

// NewSet expands t and registers the result. On an error, the set holds the
// tags that could be registered.
func (r *Registry) NewSet(t Tags) (*Set, error) {
	set := &Set{}
	var failures error
	for _, name := range t.Expand() {
		tag, err := r.GetOrCreate(name)
		failures = errors.Join(failures, err)
		set.Add(tag)
	}
	return set, failures
}

// Len returns the number of tags. Their indices run from 1 to Len.
func (r *Registry) Len() int { return len(r.names) - 1 }

// Name returns the text of a tag of this registry.
func (r *Registry) Name(tag Tag) string { return r.names[tag] }

// Asset returns the hash of the name of a tag of this registry.
func (r *Registry) Asset(tag Tag) schema.Asset { return r.assets[tag] }
