package pack

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

//go:embed builtin
var builtInFiles embed.FS

// Asset says where an asset comes from.
type Asset struct {
	// Place is the start of its file.
	problem.Place
	ID  string
	Mod *Mod
	// Replaces is the asset of an earlier mod that has the same id, or nil.
	Replaces *Asset

	tree    *jsonc.Node // without Id and Parent, and laid over the parent's once inherited
	size    int         // of tree; 0 until it is someone's parent
	parent  *jsonc.Node // the Parent key, if there is one
	state   inheritance
	damaged bool // an error has left part of it out
}

// Assets is the data of a set of mods. Its methods are not safe for concurrent
// use; those of its Languages and of each Kind are.
type Assets struct {
	// Mods are the mods in load order, after the built-in pack.
	Mods      []*Mod
	Languages *Languages

	problems *problem.List
	kinds    []*Kind
	authors  map[string]*Mod // by file
	names    map[schema.Asset]string
}

// ReadAssets reads the built-in pack and then mods, which are in load order. This
// step and the later ones record their problems in problems.
func ReadAssets(mods []*Mod, problems *problem.List) *Assets {
	builtIn, _ := fs.Sub(builtInFiles, "builtin") // fails only for an invalid name
	a := &Assets{
		Mods:     append([]*Mod{openMod(builtIn, "(built in)", "builtin")}, mods...),
		problems: problems, authors: map[string]*Mod{}, names: map[schema.Asset]string{},
	}
	for _, k := range builtInKinds {
		a.read(&k)
	}
	a.Languages = readLanguages(a.Mods, problems)
	return a
}

// Kinds returns the built-in kinds, and then the declared ones.
func (a *Assets) Kinds() []*Kind { return a.kinds }

// Kind returns the kind with this name, or nil. A kind that is declared as
// "acme:core/Loot" also answers to "Loot", if no other kind does.
func (a *Assets) Kind(name string) *Kind {
	var matches []*Kind
	for _, k := range a.kinds {
		if k.Name == name {
			return k
		}
		if path.Base(k.Name) == name {
			matches = append(matches, k)
		}
	}
	if len(matches) != 1 {
		return nil
	}
	return matches[0]
}

// Name returns the id behind a reference: that of any asset, or one that an asset
// field of a file has held, such as a tag. It returns "" for any other.
func (a *Assets) Name(reference schema.Asset) string { return a.names[reference] }

// Resolve returns the reference to an asset, or an error with a suggestion. Tags,
// models, players and references of no stated kind need no asset.
func (a *Assets) Resolve(kind, id string) (schema.Asset, error) {
	if kind == KindPhrase && a.Languages.Has(id) {
		return schema.AssetOf(id), nil
	} else if kind == KindPhrase && a.Kind(kind) == nil {
		return 0, fmt.Errorf("unknown phrase %q%s", id, cmp.Or(a.problems.Hint(id, maps.Values(a.Languages.keys)),
			"; a key is the name of a file in "+languagesFolder+"/"+DefaultLocale+", a dot, and a key in that file"))
	}
	if kind != "" && kind != KindTag && kind != KindModifier && kind != KindModel && kind != KindPlayer {
		k := a.Kind(kind)
		if k == nil {
			return 0, fmt.Errorf("%q cannot be looked up, since no mod declares a kind of asset called %q", id, kind)
		}
		if err := a.find(k, id); err != nil && !a.inNamesake(k, id) {
			return 0, err
		}
	}
	return schema.AssetOf(id), nil
}

func (a *Assets) find(k *Kind, id string) error {
	if k.byID[id] == nil {
		return fmt.Errorf("unknown %s %q%s", k.Noun, id, a.problems.Hint(id, maps.Keys(k.byID)))
	}
	return nil
}

// Decoder returns a decoder that checks the asset fields of rows against these
// assets, for the files of author. It warns of unknown keys.
func (a *Assets) Decoder(author *Mod) *jsonc.Decoder {
	return &jsonc.Decoder{Problems: a.problems, Unknown: jsonc.WarnUnknown, Asset: func(kind, id string) (schema.Asset, error) {
		if _, err := a.Resolve(kind, id); err != nil && !a.excused(author) {
			return 0, err
		}
		a.names[schema.AssetOf(id)] = id
		return schema.AssetOf(id), nil
	}}
}

// excused reports whether an error is on record that explains why m cannot find something.
func (a *Assets) excused(m *Mod) bool { return m != nil && a.problems.Failed() && m.Incomplete() }

// read loads the kind k from every mod, and adds it to the kinds.
func (a *Assets) read(k *Kind) {
	if k.yields {
		a.readYielding(k)
	} else {
		a.load(k)
	}
	a.kinds = append(a.kinds, k)
}

func (a *Assets) load(k *Kind) {
	k.byID = map[string]*Asset{}
	for _, m := range a.Mods {
		names := m.files(k.Folder, ".json", a.problems)
		if k.foreign != "" {
			names = slices.DeleteFunc(names, func(name string) bool { return hasSuffixFold(name, k.foreign) })
		}
		for _, skips := range k.skips {
			names = slices.DeleteFunc(names, func(name string) bool { return skips(m, name) })
		}
		for i, tree := range m.parseAll(names, a.problems) {
			a.add(k, a.newAsset(m, names[i], tree))
		}
	}
	k.index()
	a.inherit(k)
}

// newAsset makes an empty asset of a file that has an error, so that what refers to it has none.
func (a *Assets) newAsset(m *Mod, name string, tree *jsonc.Node) *Asset {
	base := norm.NFC.String(path.Base(name)) // macOS may keep accents apart in a name
	asset := &Asset{Place: problem.Place{File: m.Path(name), Line: 1}, ID: base[:len(base)-len(".json")], Mod: m}
	a.authors[asset.File] = m
	if tree != nil && tree.Kind != jsonc.Object {
		a.problems.Errorf(tree.Place, "the file must hold one object, in { }")
	}
	if tree == nil || tree.Kind != jsonc.Object {
		asset.tree, asset.damaged = &jsonc.Node{Place: asset.Place, Kind: jsonc.Object}, true
		return asset
	}
	asset.tree = tree
	if tree.Get("Id") == nil && tree.Get("Parent") == nil {
		return asset
	}
	var h header
	d := jsonc.Decoder{Problems: a.problems, Unknown: jsonc.IgnoreUnknown}
	asset.damaged = !d.Decode(tree, &h)
	asset.tree = tree.Without("Id", "Parent")
	if id := strings.TrimSpace(h.ID); validID(id) {
		asset.ID = id
	} else if id != "" {
		a.problems.Errorf(tree.Get("Id").Place, "Id %s", idRule)
	}
	if h.Parent != "" {
		asset.parent = tree.Get("Parent")
	}
	return asset
}

func (a *Assets) add(k *Kind, asset *Asset) {
	earlier, reference := k.byID[asset.ID], schema.AssetOf(asset.ID)
	switch other := a.names[reference]; {
	case other != "" && other != asset.ID:
		a.problems.Errorf(asset.Place, "the ids %q and %q have the same hash; rename one", asset.ID, other)
	case earlier == nil || earlier.Mod == a.Mods[0] && asset.Mod != a.Mods[0]:
	case earlier.Mod == asset.Mod:
		a.problems.Errorf(asset.Place, "duplicate %s %q: %s has the same id; rename or delete one", k.Noun, asset.ID, earlier.File)
		return
	case !asset.Mod.DependsOn(earlier.Mod):
		a.problems.Warnf(asset.Place, "%s replaces the %s %q of %s (%s); if that is meant, list %s in Dependencies or OptionalDependencies",
			asset.Mod.ID, k.Noun, asset.ID, earlier.Mod.ID, earlier.File, earlier.Mod.ID)
	}
	asset.Replaces, k.byID[asset.ID], a.names[reference] = earlier, asset, asset.ID
}
