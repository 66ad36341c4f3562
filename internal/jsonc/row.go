package jsonc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/modhost/modhost/schema"
)

// Row lays the object n over row, which has the layout s, and reports whether it
// found no error. What is absent or wrong keeps its bytes, and so does a null,
// except that it empties a text, an asset or an entity.
//
// Dotted field names are nested objects and lists, and a group of X, Y and Z may
// be a list too. A list may be shorter than its field.
func (d *Decoder) Row(n *Node, s *schema.Schema, row []byte) bool {
	if d.shapes[s] == nil {
		if d.shapes == nil {
			d.shapes = map[*schema.Schema]*shape{}
		}
		d.shapes[s] = shapeOf(s)
	}
	before := d.errors
	d.shape(n, d.shapes[s], row, label{key: s.Name})
	return d.errors == before
}

func (d *Decoder) shape(n *Node, s *shape, row []byte, name label) {
	switch {
	case s.field != nil:
		d.field(n, s.field, s.field.In(row), name)
	case n.Kind == Null:
	case n.Kind == Object:
		seen := make(map[*shape]*Node, len(n.Children))
		for _, member := range n.Children {
			if part := s.find(member.Key); part == nil {
				d.unknownKey(member, s.names, "")
			} else if !d.repeats(seen[part], member) {
				seen[part] = member
				d.shape(member, part, row, label{key: member.Key})
			}
		}
	case s.isList():
		for i, element := range d.elements(n, len(s.parts), name) {
			d.shape(element, s.parts[i], row, label{name.key, true})
		}
	case s.isVector() && n.Kind == Array && len(n.Children) == len(s.parts):
		for i, element := range n.Children {
			d.shape(element, s.parts[i], row, label{name.key, true})
		}
	case s.isVector():
		d.errorf(n, "%s must be an object or a list of exactly %d numbers", name, len(s.parts))
	default:
		d.mismatch(n, name, "an object")
	}
}

func (d *Decoder) elements(n *Node, capacity int, name label) []*Node {
	if n.Kind != Array {
		d.mismatch(n, name, fmt.Sprintf("a list of up to %d", capacity))
		return nil
	}
	if len(n.Children) > capacity {
		d.errorf(n, "%s has %d entries, and holds at most %d", name, len(n.Children), capacity)
		return nil
	}
	return n.Children
}

func (d *Decoder) field(n *Node, f *schema.Field, out []byte, name label) {
	switch size := f.Kind.Size(); {
	case n.Kind == Null:
		if goTypes[f.Kind] == nil {
			clear(out)
		}
	case f.Kind == schema.KindText:
		d.boundedText(n, out, name)
	case f.Count == 1 && (n.Kind != Array || len(n.Children) != 1):
		d.element(n, f, out, name)
	default:
		for i, element := range d.elements(n, f.Count, name) {
			d.element(element, f, out[i*size:][:size], label{name.key, true})
		}
	}
}

func (d *Decoder) boundedText(n *Node, out []byte, name label) {
	switch text, ok := d.text(n, name); {
	case !ok:
	case len(text) > len(out):
		d.errorf(n, "%s is %d bytes long, and holds at most %d; shorten it", name, len(text), len(out))
	case strings.Contains(text, "\x00"):
		d.errorf(n, "%s cannot hold a zero character", name)
	default:
		clear(out[copy(out, text):])
	}
}

func (d *Decoder) element(n *Node, f *schema.Field, out []byte, name label) {
	if t := goTypes[f.Kind]; t != nil {
		before, value := d.errors, reflect.New(t)
		if d.scalar(n, value.Elem(), name); d.errors == before {
			_, _ = binary.Encode(out, binary.LittleEndian, value.Interface()) // out has the type's size
		}
		return
	}
	if n.Kind == Null {
		clear(out)
	} else if id, ok := d.text(n, name); ok {
		if reference, err := d.reference(f, id); err != nil {
			d.errorf(n, "%s: %v", label{key: name.key}, err)
		} else {
			binary.LittleEndian.PutUint64(out, reference)
		}
	}
}

func (d *Decoder) reference(f *schema.Field, id string) (uint64, error) {
	switch {
	case id == "":
		return 0, nil
	case f.Kind == schema.KindAsset && d.Asset == nil:
		return uint64(schema.AssetOf(id)), nil
	case f.Kind == schema.KindAsset:
		asset, err := d.Asset(f.AssetKind, id)
		return uint64(asset), err
	case d.Entity == nil:
		return 0, errors.New("this file cannot name an entity; leave the key out")
	}
	entity, err := d.Entity(id)
	return uint64(entity), err
}

// Names spells the references in a row. Where a function is nil or returns "",
// the reference is spelled by its number.
type Names struct {
	Asset  func(kind string, asset schema.Asset) string
	Entity func(schema.Entity) string
}

// RowValues returns row as encoding/json can write it and [Decoder.Row] reads it:
// maps, lists, strings, booleans, int64, uint64, float64, and nil for an empty
// reference. NaN and the infinities, which JSON lacks, are strings.
func RowValues(s *schema.Schema, row []byte, names Names) map[string]any {
	return names.object(shapeOf(s), row)
}

func (names Names) object(s *shape, row []byte) map[string]any {
	object := make(map[string]any, len(s.parts))
	for _, part := range s.parts {
		object[part.name] = names.value(part, row)
	}
	return object
}

func (names Names) value(s *shape, row []byte) any {
	var list []any
	switch f := s.field; {
	case s.isList():
		for _, part := range s.parts {
			list = append(list, names.value(part, row))
		}
	case f == nil:
		return names.object(s, row)
	case f.Kind == schema.KindText:
		text, _, _ := bytes.Cut(f.In(row), []byte{0})
		return string(text)
	case f.Count == 1:
		return names.element(f, f.In(row))
	default:
		for i := range f.Count {
			list = append(list, names.element(f, f.In(row)[i*f.Kind.Size():]))
		}
	}
	return list
}

func (names Names) element(f *schema.Field, data []byte) any {
	t := goTypes[f.Kind]
	if t == nil {
		return names.reference(f, binary.LittleEndian.Uint64(data))
	}
	v := reflect.New(t).Elem()
	_, _ = binary.Decode(data, binary.LittleEndian, v.Addr().Interface()) // data holds at least one element
	switch {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case !v.CanFloat():
		return v.Bool()
	}
	// By way of text, so that a float32's 0.1 stays 0.1.
	text := strconv.FormatFloat(v.Float(), 'g', -1, t.Bits())
	if math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0) {
		return text
	}
	number, _ := parseNumber(text)
	return number
}

func (names Names) reference(f *schema.Field, reference uint64) any {
	name, number := "", schema.Entity(reference).String()
	switch {
	case reference == 0:
		return nil
	case f.Kind == schema.KindAsset:
		number = fmt.Sprintf("#%016x", reference)
		if names.Asset != nil {
			name = names.Asset(f.AssetKind, schema.Asset(reference))
		}
	case names.Entity != nil:
		name = names.Entity(schema.Entity(reference))
	}
	if name == "" {
		return number
	}
	return name
}
