package pack

import (
	"maps"
	"slices"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/tags"
)

type prefabFile struct {
	taggedFile
	Model      string                 `doc:"The model that the entity shows."`
	Stats      map[string]float64     `doc:"The entity's stats: id to the value at spawn."`
	Components map[string]*jsonc.Node `doc:"The entity's components: name to the fields that differ from the default. null takes a parent's component away."`
}

// Prefab describes an entity to spawn.
type Prefab struct {
	*Asset
	Tags  tags.Tags
	Model string
	// Stats maps the ids of known stats to values.
	Stats map[string]float64
	// Components are in order of name.
	Components []Component
}

// Component is a component of a prefab, for the host to find by name and decode
// with [Assets.Decoder].
type Component struct {
	Name string
	// Mod is the last to have written it: the prefab's own, or an ancestor's.
	Mod *Mod
	// Fields has the place of the name.
	Fields *jsonc.Node
}

func (b *builder) prefab(asset *Asset, file *prefabFile) *Prefab {
	p := &Prefab{Asset: asset, Tags: file.Tags, Model: file.Model, Stats: file.Stats}
	respell(b, p.Stats, b.Kind(KindStat), asset, "Stats")
	if written := asset.tree.Get("Stats"); written != nil && written.Kind == jsonc.Object {
		for _, stat := range written.Children {
			if _, kept := p.Stats[stat.Key]; !kept {
				continue
			}
			if _, err := b.Resolve(KindStat, stat.Key); err != nil {
				delete(p.Stats, stat.Key)
				if !b.excused(b.authors[stat.File]) {
					b.problems.Errorf(stat.Place, "%v", err)
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(file.Components)) {
		if fields := file.Components[name]; fields.Kind != jsonc.Null {
			p.Components = append(p.Components, Component{Name: name, Mod: b.authors[fields.File], Fields: fields})
		}
	}
	return p
}
