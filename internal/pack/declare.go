package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

// Declaration is a kind of asset that a mod declares.
type Declaration struct {
	Mod  *Mod
	Name string
	// Folder is a path such as "Server/Loot". With the folder of items, roles or
	// models, Schema reads further fields of those.
	Folder string
	Schema *schema.Schema
}

// Rows holds the assets of a declared kind, as rows of its schema, by id.
type Rows map[string][]byte

// Declare loads kinds of asset from every mod, and returns the rows of each in turn.
// Kinds that refer to one another must be declared in one call. A declaration that
// is refused marks its mod Broken, and has no rows.
func (a *Assets) Declare(declarations []Declaration) []Rows {
	kinds := make([]*Kind, len(declarations))
	for i, d := range declarations {
		var err error
		if kinds[i], err = a.declare(d); err != nil {
			a.problems.Errorf(d.Mod.Place("Wasm"), "%s declares the kind of asset %q, but %v", d.Mod.ID, d.Name, err)
			d.Mod.Broken = true
		}
	}
	rows := make([]Rows, len(declarations))
	for i, k := range kinds {
		if k != nil {
			rows[i] = a.rows(k, declarations[i].Schema)
		}
	}
	return rows
}

var reservedKeys = []string{"Id", "Parent", "Tags"}

func (a *Assets) declare(d Declaration) (*Kind, error) {
	folder := path.Clean(d.Folder)
	if !fs.ValidPath(folder) || !within(folder, "Server") || overlaps(folder, languagesFolder) {
		return nil, fmt.Errorf(`its folder is %q; give it one of its own under Server, such as "Server/Loot"`, d.Folder)
	}
	for _, f := range d.Schema.Fields {
		top, _, _ := strings.Cut(f.Name, ".")
		if slices.ContainsFunc(reservedKeys, func(key string) bool { return strings.EqualFold(key, top) }) {
			return nil, fmt.Errorf("its field %q has a name that every asset file uses; rename the field", top)
		}
	}
	var extended *Kind
	for _, other := range a.kinds {
		switch {
		case other.Name == d.Name || string(other.Noun) == d.Name && !other.extension:
			return nil, fmt.Errorf("that name is taken by the kind in %s; rename it", other.Folder)
		case other.partial && strings.EqualFold(other.Folder, folder):
			extended = other
		case overlaps(folder, other.Folder) && !other.yields:
			return nil, fmt.Errorf("its folder %s overlaps %s, which holds the kind %q; choose another", folder, other.Folder, other.Name)
		}
	}
	if d.Name == "" || d.Name == KindTag || d.Name == KindModifier {
		return nil, errors.New("that name is reserved; rename it")
	}
	if extended != nil {
		view := *extended
		view.Name, view.extension = d.Name, true
		a.kinds = append(a.kinds, &view)
		return &view, nil
	}
	k := &Kind{Name: d.Name, Noun: tags.Kind(d.Name), Folder: folder}
	a.share(k, d.Mod)
	a.read(k)
	return k, nil
}

// within reports whether folder is the folder outer or lies under it.
func within(folder, outer string) bool {
	return strings.HasPrefix(strings.ToLower(folder)+"/", strings.ToLower(outer)+"/")
}

func overlaps(a, b string) bool { return within(a, b) || within(b, a) }

func (a *Assets) rows(k *Kind, s *schema.Schema) Rows {
	rows := make(Rows, len(k.sorted))
	decoders := map[*Mod]*jsonc.Decoder{}
	for _, asset := range k.sorted {
		if decoders[asset.Mod] == nil {
			decoders[asset.Mod] = a.Decoder(asset.Mod)
			decoders[asset.Mod].Unknown = k.unknownKeys()
		}
		rows[asset.ID] = slices.Clone(s.Default)
		decoders[asset.Mod].Row(asset.tree.Without("Tags"), s, rows[asset.ID])
	}
	return rows
}
