package jsonc

import (
	"slices"
	"strings"

	"github.com/modhost/modhost/schema"
)

// A packed value is written as a row is, with a string or a list for each field of any length.
// A key with one field, and a row or an element whose only field is [schema.ValueField], is written bare.

// outline is a shape as a schema, in which a text of one byte stands for each string and list.
type outline struct {
	*schema.Schema
	// bare is the only field, if it is written without an object around it.
	bare string
}

func outlineOf(s *schema.Shape, isKey bool) outline {
	o := outline{Schema: &schema.Schema{Name: s.Fixed.Name, Size: s.Fixed.Size + len(s.Lists), Fields: slices.Clone(s.Fixed.Fields)}}
	for i, list := range s.Lists {
		o.Fields = append(o.Fields, schema.Field{Name: list.Name, Kind: schema.KindText, Offset: s.Fixed.Size + i, Count: 1})
	}
	if len(o.Fields) == 1 && (isKey || schema.Key(o.Fields[0].Name) == schema.Key(schema.ValueField)) {
		o.Fields[0].Name = strings.ReplaceAll(o.Fields[0].Name, ".", "_")
		o.bare = o.Fields[0].Name
	}
	return o
}

// listName is that of the text that stands for a list.
func (o outline) listName(s *schema.Shape, list int) string {
	return o.Fields[len(s.Fixed.Fields)+list].Name
}

func (o outline) wrap(n *Node) *Node {
	if o.bare == "" {
		return n
	}
	member := *n
	member.Key = o.bare
	return &Node{Place: n.Place, Kind: Object, Children: []*Node{&member}}
}

// Key returns the packed form of the key n. Fields that it leaves out are zeros.
func (d *Decoder) Key(n *Node, s *schema.Shape) []byte {
	return d.packed(n, s, outlineOf(s, true), s.Join(s.Fixed.Default, make([][]byte, len(s.Lists))), false)
}

// Packed returns a copy of the packed row base, with n laid over it. A list that n has takes n's length.
// Its elements start from zeros, or with merge from those that base has in their places.
func (d *Decoder) Packed(n *Node, s *schema.Shape, base []byte, merge bool) []byte {
	return d.packed(n, s, outlineOf(s, false), base, merge)
}

func (d *Decoder) packed(n *Node, s *schema.Shape, o outline, base []byte, merge bool) []byte {
	fixed, lists, _, _ := s.Split(base, nil)
	n = o.wrap(n)
	for i, list := range s.Lists {
		var given *Node
		if n, given = pluck(n, o.listName(s, i)); given != nil {
			lists[i] = d.packedList(given, list, lists[i], merge)
		}
	}
	row := make([]byte, o.Size)
	copy(row, fixed)
	d.shape(n, shapeOf(o.Schema), row, label{key: o.Name})
	return s.Join(row[:len(fixed)], lists)
}

// pluck finds the member with a dotted name, and returns a copy of n in which that is an empty string.
func pluck(n *Node, name string) (rest, found *Node) {
	if n.Kind != Object {
		return n, nil
	}
	for i, member := range n.Children {
		var replacement *Node
		if inner, nested := strings.CutPrefix(schema.Key(name), schema.Key(member.Key)+"."); nested {
			replacement, found = pluck(member, inner)
		} else if schema.Key(member.Key) == schema.Key(name) {
			replacement, found = &Node{Place: member.Place, Kind: String, Key: member.Key}, member
		}
		if found != nil {
			copied := *n
			copied.Children = slices.Clone(n.Children)
			copied.Children[i] = replacement
			return &copied, found
		}
	}
	return n, nil
}

func (d *Decoder) packedList(n *Node, list schema.List, before []byte, merge bool) []byte {
	name := label{key: list.Name}
	switch {
	case n.Kind == Null:
		return nil
	case list.Element == nil:
		text, _ := d.text(n, name)
		return []byte(text)
	case n.Kind != Array:
		d.mismatch(n, name, "a list")
		return nil
	}
	o, size := outlineOf(&schema.Shape{Fixed: list.Element}, false), list.Element.Size
	elements, tree := make([]byte, len(n.Children)*size), shapeOf(o.Schema)
	if merge {
		copy(elements, before)
	}
	if o.bare != "" {
		tree = tree.parts[0]
	}
	for i, element := range n.Children {
		d.shape(element, tree, elements[i*size:][:size], label{list.Name, true})
	}
	return elements
}

// KeyValues is [RowValues] for a packed key, as [Decoder.Key] reads it.
func KeyValues(s *schema.Shape, packed []byte, names Names) any {
	return names.packed(s, outlineOf(s, true), packed)
}

// PackedValues is [RowValues] for a packed row, as [Decoder.Packed] reads it.
func PackedValues(s *schema.Shape, packed []byte, names Names) any {
	return names.packed(s, outlineOf(s, false), packed)
}

func (names Names) packed(s *schema.Shape, o outline, packed []byte) any {
	fixed, lists, _, _ := s.Split(packed, nil)
	row := make([]byte, o.Size)
	copy(row, fixed)
	object := names.object(shapeOf(o.Schema), row)
	for i, list := range s.Lists {
		replace(object, o.listName(s, i), names.list(list, lists[i]))
	}
	return o.unwrap(object)
}

func (o outline) unwrap(object map[string]any) any {
	if o.bare != "" {
		return object[o.bare]
	}
	return object
}

// replace sets the member with a dotted name.
func replace(object map[string]any, name string, value any) {
	first, rest, _ := strings.Cut(name, ".")
	if inner, nested := object[first].(map[string]any); nested && rest != "" {
		replace(inner, rest, value)
	} else {
		object[name] = value
	}
}

func (names Names) list(list schema.List, elements []byte) any {
	if list.Element == nil {
		return string(elements)
	}
	o, values := outlineOf(&schema.Shape{Fixed: list.Element}, false), []any{}
	tree := shapeOf(o.Schema)
	for element := range slices.Chunk(elements, list.Element.Size) {
		values = append(values, o.unwrap(names.object(tree, element)))
	}
	return values
}
