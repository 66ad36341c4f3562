package bindgen

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

// Mod is a dependency, as the host has loaded it.
type Mod struct {
	ID, Version string
	Types       []Type
	Tables      []Table
}

// Type is one that a mod owns. Its schema has the full name, and has been checked.
type Type struct {
	Schema                *schema.Schema
	Role                  abi.Role
	ReadOnly, Cancellable bool
}

var roleNouns = map[abi.Role]string{
	abi.RoleComponent: "component", abi.RoleEvent: "event", abi.RoleResource: "resource",
	abi.RoleSettings: "settings", abi.RoleAsset: "kind of asset",
}

var audiences = map[schema.Audience]string{schema.ToOwner: "Owner", schema.ToViewers: "Viewers"}

// describe makes the model of mods, which are in load order.
func describe(mods []Mod, e emitter) []*dependency {
	var dependencies []*dependency
	modNames, kinds := scope{}, map[string]*dataType{}
	for _, m := range mods {
		name := identOf(m.ID[strings.LastIndex(m.ID, ":")+1:], "mod")
		if modNames[name.lower()] > 0 {
			name = identOf(m.ID, "mod")
		}
		d := &dependency{name: modNames.claim(name), title: notef("%s %s", m.ID, m.Version)}
		b := builder{emitter: e, dependency: d, names: scope{}, kinds: kinds}
		// Types are named first: they have the first choice, and fields may refer to later ones.
		var schemas []*schema.Schema
		for _, t := range m.Types {
			if link := t.Schema.Name; !isText(link) {
				d.omitted = append(d.omitted, notef("%s is left out: its name is not text.", link))
				continue
			}
			d.types, schemas = append(d.types, b.newType(t)), append(schemas, t.Schema)
		}
		for i, t := range d.types {
			b.fill(t, schemas[i])
		}
		for _, t := range m.Tables {
			b.addTable(t)
		}
		dependencies = append(dependencies, d)
	}
	return dependencies
}

func isText(name string) bool {
	return utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
}

// builder makes the types of one dependency.
type builder struct {
	emitter
	dependency *dependency
	names      scope
	// kinds are the kinds of asset so far, by full name.
	kinds map[string]*dataType
}

func (b *builder) newType(source Type) *dataType {
	link := source.Schema.Name
	t := &dataType{owner: b.dependency, link: link, role: source.Role, readOnly: source.ReadOnly, cancellable: source.Cancellable}
	t.name = b.names.claim(identOf(link[strings.LastIndex(link, "/")+1:], "Type"))
	t.about = notef("is the %s %s.", roleNouns[t.role], link)
	if t.readOnly {
		t.about += " It is read-only."
	}
	if t.cancellable {
		t.about += " It is cancellable."
	}
	t.audience = audiences[source.Schema.Audience]
	if t.role == abi.RoleAsset {
		b.kinds[link] = t
	}
	return t
}

func (b *builder) fill(t *dataType, layout *schema.Schema) {
	root := b.treeOf(layout.Fields, &t.omitted)
	t.fields, t.defaults = b.fieldsOf(root, t.name), root.value(layout.Default)
	t.defaultName = b.names.claim(slices.Concat(ident{"Default"}, t.name))
}

// treeOf returns the fields that the bindings can have, and notes the others.
func (b *builder) treeOf(fields []schema.Field, omitted *[]note) *node {
	omit := func(f *schema.Field, why string) {
		*omitted = append(*omitted, notef("The field %s (%s) is left out: %s.", f.Name, f.TypeName(), why))
	}
	root := &node{}
	for _, f := range fields {
		if why := b.add(root, f); why != "" {
			omit(&f, why)
		}
	}
	root.prune(true, omit)
	return root
}

// hostKinds are the kinds of asset for which every SDK has a type of reference: those that the ABI mentions.
var hostKinds = sync.OnceValue(func() map[string]bool {
	var types []reflect.Type
	for _, r := range abi.Records() {
		types = append(types, r.Body, r.Key, r.Row)
	}
	for _, b := range abi.Builtins() {
		types = append(types, b.Type)
	}
	kinds := map[string]bool{}
	for _, t := range slices.DeleteFunc(types, func(t reflect.Type) bool { return t == nil }) {
		layout, _ := schema.OfType("ABI", reflect.StructOf([]reflect.StructField{{Name: "Value", Type: t}})) // all are plain data
		for _, f := range layout.Fields {
			kinds[f.AssetKind] = f.AssetKind != ""
		}
	}
	return kinds
})

func isHostKind(name string) bool { return hostKinds()[name] }

// add puts f in the tree, or says why the bindings cannot have it.
func (b *builder) add(root *node, f schema.Field) (whyNot string) {
	if f.AssetKind != "" && !isHostKind(f.AssetKind) && b.kinds[f.AssetKind] == nil {
		return "neither the SDK nor a dependency has that kind of asset"
	}
	// At worst, each word gains an underscore.
	if len(f.Name)+len(wordsOf(f.Name)) > schema.MaxNameLength {
		return "its name is too long to respell"
	}
	if b.cannotHold != nil && f.Count > 0 {
		if why := b.cannotHold(f); why != "" {
			return why
		}
	}
	return root.add(f)
}

func (b *builder) fieldsOf(n *node, owner ident) []field {
	var fields []field
	for _, child := range n.children {
		name, _ := fieldIdent(child.name)
		fields = append(fields, field{name, b.shapeOf(child, slices.Concat(owner, name))})
	}
	return fields
}

// shapeOf gives n a type. If that takes a new struct, it is called name.
func (b *builder) shapeOf(n *node, name ident) shape {
	switch {
	case n.leaf != nil && n.leaf.Count == 0:
		return b.listShape(n, name)
	case n.leaf != nil:
		return b.leafShape(n)
	case n.isArray():
		element := b.shapeOf(n.children[0], name)
		return shape{form: formArray, length: len(n.children), element: &element}
	case n.isVec3():
		return shape{form: formVec3}
	}
	return b.structOf(n, name)
}

func (b *builder) structOf(n *node, name ident) shape {
	nested := &structure{name: b.names.claim(name)}
	nested.fields = b.fieldsOf(n, nested.name)
	b.dependency.nested = append(b.dependency.nested, nested)
	return shape{form: formStruct, nested: nested}
}

func (b *builder) leafShape(n *node) shape {
	f := n.leaf
	if f.Kind == schema.KindText {
		return shape{form: formText, length: f.Count}
	}
	scalar := shape{form: formScalar, kind: f.Kind, modKind: b.kinds[f.AssetKind]}
	if isHostKind(f.AssetKind) {
		scalar.hostKind = ident{f.AssetKind}
	}
	if n.holdsArray() {
		return shape{form: formArray, length: f.Count, element: &scalar}
	}
	return scalar
}
