package pack

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

// The names of the built-in kinds, as a schema's asset fields spell them.
const (
	KindEffect    = "Effect"
	KindStat      = "Stat"
	KindCause     = "Cause"
	KindItem      = "Item"
	KindRole      = "Role"
	KindModel     = "Model"
	KindGroup     = "Group"
	KindPattern   = "Pattern"
	KindPrefab    = "Prefab"
	KindBlock     = "Block"
	KindFluid     = "Fluid"
	KindGenerator = "Generator"
	// KindTag and KindModifier have no assets: any text is a tag, or a modifier's key.
	KindTag      = "Tag"
	KindModifier = "Modifier"
	KindPlayer   = "Player"
	// KindPhrase is for the keys of the language files.
	KindPhrase = "Phrase"
)

// Kind is a kind of asset, and the assets of that kind that are in force.
type Kind struct {
	Name string
	// Noun is what messages, and the tag catalog, call the kind.
	Noun   tags.Kind
	Folder string

	partial     bool   // its files have keys that the host does not read
	baseParents bool   // its parents are usually the base game's, so a missing one is only a warning
	extension   bool   // it reads further fields of another kind, whose assets it shares
	foreign     string // the suffix of files in its folder that are something else
	yields      bool   // to a declared kind with its name or folder; see yield.go
	skips       []func(m *Mod, file string) bool
	pending     *problem.List
	jsonSchema  func(title string, unknown jsonc.UnknownKeys) json.RawMessage
	byID        map[string]*Asset
	sorted      []*Asset
	byLower     map[string]string
}

var builtInKinds = []Kind{
	{Name: KindEffect, Noun: effects.KindEffect, Folder: "Server/Entity/Effects", jsonSchema: jsonc.Schema[effectFile]},
	{Name: KindStat, Noun: effects.KindStat, Folder: "Server/Entity/Stats", jsonSchema: jsonc.Schema[statFile]},
	{Name: KindCause, Noun: effects.KindCause, Folder: "Server/Entity/Damage", jsonSchema: jsonc.Schema[causeFile]},
	{Name: KindItem, Noun: "item", Folder: "Server/Item/Items", jsonSchema: jsonc.Schema[taggedFile], partial: true, baseParents: true},
	{Name: KindRole, Noun: tags.KindRole, Folder: "Server/NPC/Roles", jsonSchema: jsonc.Schema[taggedFile], partial: true, baseParents: true},
	{Name: KindModel, Noun: effects.KindModel, Folder: "Server/Models", jsonSchema: jsonc.Schema[modelFile], partial: true, baseParents: true},
	{Name: KindGroup, Noun: tags.KindSet, Folder: "Server/NPC/Groups", jsonSchema: jsonc.Schema[groupFile], baseParents: true},
	{Name: KindPattern, Noun: tags.KindPattern, Folder: "Server/TagPatterns", jsonSchema: jsonc.Schema[patternFile]},
	// Hytale keeps saved buildings in the same folder.
	{Name: KindPrefab, Noun: "prefab", Folder: "Server/Prefabs", jsonSchema: jsonc.Schema[prefabFile], foreign: ".prefab.json"},
	{Name: KindBlock, Noun: "block", Folder: "Server/Terrain/Blocks", jsonSchema: jsonc.Schema[blockFile], yields: true},
	{Name: KindFluid, Noun: "fluid", Folder: "Server/Terrain/Fluids", jsonSchema: jsonc.Schema[fluidFile], yields: true},
	{Name: KindGenerator, Noun: "generator", Folder: "Server/Terrain/Generators", jsonSchema: jsonc.Schema[generatorFile], yields: true},
}

// header is what every asset file may have.
type header struct {
	ID     string `json:"Id" doc:"The asset's id. Default: the file's name without .json."`
	Parent string `doc:"An asset of the same kind that this one is laid over. Its own id means the asset that it replaces."`
}

type taggedFile struct {
	header
	Tags tags.Tags `doc:"The asset's tags: category to values."`
}

type effectFile struct {
	header
	effects.Definition
}

type statFile struct {
	header
	effects.StatDefinition
}

type causeFile struct {
	header
	effects.CauseDefinition
}

type modelFile struct {
	header
	effects.ModelDefinition
}

type groupFile struct {
	taggedFile
	tags.SetDefinition
}

type patternFile struct {
	taggedFile
	patternTree
}

// patternTree lets patternFile embed a type that has a field of its own name.
type patternTree = tags.Pattern

// keyedByID holds the maps that replace a parent's whole, as lower-case paths.
var keyedByID = map[string][]string{
	KindEffect: {"damagecalculator.basedamage", "statmodifiers", "rawstatmodifiers", "damageresistance", "grantedtags"},
	KindPrefab: {"stats"},
}

func (k *Kind) overlayRules() jsonc.Rules {
	if k.jsonSchema == nil || k.partial || k.Name == KindPrefab { // its keys may name a schema's fields
		return jsonc.Rules{Key: schema.Key, Whole: k.replacesWhole}
	}
	return jsonc.Rules{Key: strings.ToLower, Whole: k.replacesWhole}
}

func (k *Kind) replacesWhole(path []string) bool {
	if len(path) > 2 {
		return false
	}
	key := strings.ToLower(strings.Join(path, "."))
	return key == "tags" || slices.Contains(keyedByID[k.Name], key)
}

func (k *Kind) unknownKeys() jsonc.UnknownKeys {
	if k.partial {
		return jsonc.IgnoreUnknown
	}
	return jsonc.WarnUnknown
}

// Get returns the asset with this id, or nil.
func (k *Kind) Get(id string) *Asset { return k.byID[id] }

// All returns the assets by id. Do not change the slice.
func (k *Kind) All() []*Asset { return k.sorted }

// IDs returns the ids in order. The result is never nil.
func (k *Kind) IDs() []string {
	ids := make([]string, len(k.sorted))
	for i, asset := range k.sorted {
		ids[i] = asset.ID
	}
	return ids
}

func (k *Kind) index() {
	k.sorted = slices.SortedFunc(maps.Values(k.byID), func(a, b *Asset) int { return strings.Compare(a.ID, b.ID) })
	k.byLower = make(map[string]string, len(k.sorted))
	for _, asset := range k.sorted {
		lower := strings.ToLower(asset.ID)
		if _, ambiguous := k.byLower[lower]; ambiguous {
			k.byLower[lower] = ""
		} else {
			k.byLower[lower] = asset.ID
		}
	}
}

// JSONSchemas returns the JSON Schemas of the manifest and of each built-in kind,
// under "manifest" and the kind's name in lower case.
func JSONSchemas() map[string]json.RawMessage {
	schemas := map[string]json.RawMessage{"manifest": jsonc.Schema[Manifest]("modhost manifest", jsonc.IgnoreUnknown)}
	for _, k := range builtInKinds {
		schemas[strings.ToLower(k.Name)] = k.jsonSchema("modhost "+string(k.Noun), k.unknownKeys())
	}
	return schemas
}
