package pack

import (
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/tags"
)

// Catalogs is the assets, compiled. Run a world on it only if there was no error:
// otherwise Effects and Tags may be nil.
type Catalogs struct {
	Registry *tags.Registry
	Effects  *effects.Catalog
	// Tags indexes the assets of every kind, under its Noun.
	Tags    *tags.Catalog
	Prefabs map[string]*Prefab
	Terrain Terrain
}

type builder struct {
	*Assets
	decoder    jsonc.Decoder
	conditions map[string]Condition
	lowerIDs   map[string]string // of conditions
	paramRows  [][]byte
	rewritten  map[*jsonc.Node]*jsonc.Node
	decoded    map[*Asset]decoded
	tagged     map[tags.Kind]map[string]tags.Tags
}

// decoded is the tree that an asset's definition came from.
type decoded struct {
	tree    *jsonc.Node
	damaged bool
}

// Build checks what every asset means, and compiles them with these custom conditions, by id.
func (a *Assets) Build(conditions map[string]Condition) *Catalogs {
	b := &builder{
		Assets: a, decoder: jsonc.Decoder{Problems: a.problems}, conditions: conditions, lowerIDs: byLowerID(conditions),
		rewritten: map[*jsonc.Node]*jsonc.Node{}, decoded: map[*Asset]decoded{}, tagged: map[tags.Kind]map[string]tags.Tags{},
	}
	a.reportPending()
	c := &Catalogs{Registry: tags.NewRegistry(), Terrain: b.terrain()}
	c.Prefabs = decodeAll(b, KindPrefab, func(asset *Asset, f *prefabFile) (*Prefab, tags.Tags) { return b.prefab(asset, f), f.Tags })
	var ofEffects, ofTags []tags.Problem
	c.Effects, ofEffects = effects.NewCatalog(b.effectDefinitions(), c.Registry)
	c.Tags, ofTags = tags.NewCatalog(b.tagDefinitions(), c.Registry)
	b.report(append(ofEffects, ofTags...))
	return c
}

func (b *builder) effectDefinitions() effects.Definitions {
	stats, causes := b.Kind(KindStat), b.Kind(KindCause)
	return effects.Definitions{
		Conditions: b.customConditions(),
		Effects: decodeAll(b, KindEffect, func(asset *Asset, f *effectFile) (effects.Definition, tags.Tags) {
			b.resolveEffectPaths(f.ApplyConditions)
			respell(b, f.StatModifiers, stats, asset, "StatModifiers")
			respell(b, f.RawStatModifiers, stats, asset, "RawStatModifiers")
			respell(b, f.DamageResistance, causes, asset, "DamageResistance")
			if f.DamageCalculator != nil {
				respell(b, f.DamageCalculator.BaseDamage, causes, asset, "DamageCalculator", "BaseDamage")
			}
			return f.Definition, f.Tags
		}),
		Stats: decodeAll(b, KindStat, func(asset *Asset, f *statFile) (effects.StatDefinition, tags.Tags) {
			for _, regeneration := range f.Regenerating {
				b.resolveEffectPaths(regeneration.Conditions)
			}
			if b.decoded[asset].damaged && f.Max == nil {
				f.Max = new(max(f.InitialValue, f.Min) + 1) // or each Percent of it would be an error too
			}
			return f.StatDefinition, f.Tags
		}),
		Causes: decodeAll(b, KindCause, func(_ *Asset, f *causeFile) (effects.CauseDefinition, tags.Tags) { return f.CauseDefinition, f.Tags }),
		Models: decodeAll(b, KindModel, func(_ *Asset, f *modelFile) (effects.ModelDefinition, tags.Tags) { return f.ModelDefinition, nil }),
	}
}

// tagDefinitions comes last, and takes the tags of each kind that nothing else has decoded.
func (b *builder) tagDefinitions() tags.Definitions {
	definitions := tags.Definitions{
		Assets:   b.tagged,
		Sets:     decodeAll(b, KindGroup, func(_ *Asset, f *groupFile) (tags.SetDefinition, tags.Tags) { return f.SetDefinition, f.Tags }),
		Patterns: decodeAll(b, KindPattern, func(_ *Asset, f *patternFile) (tags.Pattern, tags.Tags) { return f.patternTree, f.Tags }),
	}
	for _, k := range b.kinds {
		if b.tagged[k.Noun] == nil {
			decodeKind(b, k, jsonc.IgnoreUnknown, func(_ *Asset, f *taggedFile) (struct{}, tags.Tags) { return struct{}{}, f.Tags })
		}
	}
	return definitions
}

// decodeAll decodes each asset of a kind into a File, of which pick makes a definition and tags.
func decodeAll[File, Definition any](b *builder, kind string, pick func(*Asset, *File) (Definition, tags.Tags)) map[string]Definition {
	return decodeKind(b, b.Kind(kind), b.Kind(kind).unknownKeys(), pick)
}

// conditionPaths says where the files of a kind have conditions.
var conditionPaths = map[string][]string{KindEffect: {"ApplyConditions"}, KindStat: {"Regenerating", "Conditions"}}

func decodeKind[File, Definition any](b *builder, k *Kind, unknown jsonc.UnknownKeys, pick func(*Asset, *File) (Definition, tags.Tags)) map[string]Definition {
	definitions, tagged := make(map[string]Definition, len(k.sorted)), make(map[string]tags.Tags, len(k.sorted))
	b.decoder.Unknown, b.tagged[k.Noun] = unknown, tagged
	for _, asset := range k.sorted {
		tree := asset.tree
		if path := conditionPaths[k.Name]; path != nil {
			tree = b.withParamRows(tree, path...)
		}
		var file File
		b.decoded[asset] = decoded{tree, !b.decoder.Decode(tree, &file) || asset.damaged}
		definitions[asset.ID], tagged[asset.ID] = pick(asset, &file)
	}
	return definitions
}

// respell changes the keys of m, the map at path in asset, that name an asset of k in another letter case.
func respell[V any](b *builder, m map[string]V, k *Kind, asset *Asset, path ...string) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		id := k.byLower[strings.ToLower(key)]
		if id == "" || id == key {
			continue
		}
		if _, twice := m[id]; twice {
			b.problems.Errorf(asset.tree.Nearest(append(path, key)...).Place, "duplicate key %q: it names the %s %q, as another does; keep one", key, k.Noun, id)
		}
		m[id] = m[key]
		delete(m, key)
	}
}
