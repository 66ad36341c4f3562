package bindgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tables"
)

// Table is one that a mod owns.
type Table struct {
	Layout   *tables.Layout
	ReadOnly bool
}

// tableType is a table. Its dataType has the table's name, the row's fields and their defaults.
type tableType struct {
	dataType
	// row has those fields under a name of its own.
	row structure
	// key is a scalar, a string, or a struct whose default is zeroKey.
	key     shape
	zeroKey value
}

// keyStruct returns the struct to define for the key, or nil.
func (t *tableType) keyStruct() *structure { return t.key.nested }

func (b *builder) addTable(source Table) {
	layout, link := source.Layout, source.Layout.Name()
	if !isText(link) {
		b.dependency.omitted = append(b.dependency.omitted, notef("%s is left out: its name is not text.", link))
		return
	}
	t := &tableType{dataType: dataType{owner: b.dependency, link: link, about: notef("is the table %s.", link)}}
	if t.name = b.names.claim(identOf(link[strings.LastIndex(link, "/")+1:], "Table")); source.ReadOnly {
		t.about += " It is read-only."
	}
	// A key links only if it is whole.
	var lacks []note
	key, zeros := b.treeOfShape(layout.Key, &lacks)
	if len(lacks) > 0 {
		b.dependency.omitted = append(b.dependency.omitted, notef("%s is left out, for its key. %s", link, lacks[0]))
		return
	}
	if only := key.children[0]; len(key.children) == 1 && only.isBare() {
		t.key = b.shapeOf(only, nil)
	} else {
		name := b.names.claim(slices.Concat(t.name, ident{"Key"}))
		t.key, t.zeroKey = shape{form: formStruct, nested: &structure{name, b.fieldsOf(key, name)}}, key.value(zeros)
	}
	row, defaults := b.treeOfShape(layout.Row, &t.omitted)
	t.row.name = b.names.claim(slices.Concat(t.name, ident{"Row"}))
	t.row.fields, t.defaults = b.fieldsOf(row, t.name), row.value(defaults)
	t.defaultName = b.names.claim(slices.Concat(ident{"Default"}, t.row.name))
	b.dependency.tables = append(b.dependency.tables, t)
}

// treeOfShape is treeOf for a key or a row, in which a text of no bytes stands for each string and list.
func (b *builder) treeOfShape(s *schema.Shape, omitted *[]note) (root *node, defaults []byte) {
	fields, elements := slices.Clone(s.Fixed.Fields), map[string]*node{}
	for _, list := range s.Lists {
		var lacks []note
		if list.Element != nil {
			elements[list.Name] = b.treeOf(list.Element.Fields, &lacks)
		}
		switch _, spellable := fieldIdent(list.Name); {
		case !spellable:
			*omitted = append(*omitted, notef("The field %s (%s) is left out: it is in a nested struct, or code cannot spell its name.", list.Name, list.TypeName()))
		case len(lacks) > 0: // a writer needs every field of an element
			*omitted = append(*omitted, notef("The list %s is left out, for its elements. %s", list.Name, lacks[0]))
		default:
			fields = append(fields, schema.Field{Name: list.Name, Kind: schema.KindText, Offset: min(list.Offset, s.Fixed.Size)})
		}
	}
	slices.SortStableFunc(fields, func(a, b schema.Field) int { return cmp.Compare(a.Offset, b.Offset) })
	root = b.treeOf(fields, omitted)
	for _, n := range root.children {
		n.elements = elements[n.name]
	}
	return root, s.Fixed.Default
}

// isBare reports whether every language can use the node's type without a struct around it.
func (n *node) isBare() bool {
	return n.leaf != nil && (n.leaf.Count == 0 || n.leaf.Kind != schema.KindText && !n.holdsArray())
}

// listShape is shapeOf for a string or a list.
func (b *builder) listShape(n *node, name ident) shape {
	if n.elements == nil {
		return shape{form: formString}
	}
	var element shape
	if only := n.elements.children[0]; len(n.elements.children) == 1 && only.isBare() && schema.Key(only.name) == schema.Key(schema.ValueField) {
		element = b.leafShape(only)
	} else {
		element = b.structOf(n.elements, slices.Concat(name, ident{"Element"}))
	}
	return shape{form: formList, element: &element, listName: b.names.claim(slices.Concat(name, ident{"List"}))}
}
