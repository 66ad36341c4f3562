package schema

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Packer converts between values of T and their packed form.
type Packer[T any] struct {
	Shape *Shape
	// places repeats what the conversions need of each list.
	places []place
}

type place struct {
	offset, elementSize int
	isString            bool
}

// NewPacker describes T. It may be whatever [Of] allows as a field, a string, a slice of what Of
// allows as a field, or a struct of all these. Unless it is a struct, it has the one field [ValueField].
func NewPacker[T any](name string, defaults T) (*Packer[T], error) {
	t := reflect.TypeFor[T]()
	p := &Packer[T]{Shape: &Shape{Fixed: &Schema{Name: name, Size: int(t.Size())}}}
	if err := p.Shape.add(t, outerName(t), 0); err != nil {
		return nil, err
	}
	fixed := p.Shape.Fixed
	fixed.Default = make([]byte, fixed.Size)
	for _, f := range fixed.Fields {
		copy(f.In(fixed.Default), f.In(Bytes(&defaults)))
	}
	for _, l := range p.Shape.Lists {
		p.places = append(p.places, place{l.Offset, l.ElementSize(), l.Element == nil})
		if len(p.places[len(p.places)-1].in(unsafe.Pointer(&defaults))) > 0 {
			return nil, fmt.Errorf("field %q of %s is %s, which always starts empty; take it out of the default", l.Name, name, l.TypeName())
		}
	}
	return p, p.Shape.Check()
}

func outerName(t reflect.Type) string {
	if _, single := leaf(t); single || t.Kind() != reflect.Struct {
		return ValueField
	}
	return ""
}

func (s *Shape) add(t reflect.Type, name string, offset int) error {
	switch _, single := leaf(t); {
	case t.Kind() == reflect.String:
		s.Lists = append(s.Lists, List{Name: name, Offset: offset})
	case t.Kind() == reflect.Slice:
		element := &Schema{Name: s.Fixed.Name + "." + name, Size: int(t.Elem().Size())}
		s.Lists = append(s.Lists, List{Name: name, Offset: offset, Element: element})
		if outerName(t.Elem()) == "" {
			return element.addStruct(t.Elem(), "", 0)
		}
		return element.add(t.Elem(), ValueField, 0)
	case single || t.Kind() != reflect.Struct:
		return s.Fixed.add(t, name, offset)
	default:
		if name != "" {
			name += "."
		}
		for i := range t.NumField() {
			if f := t.Field(i); f.Name != "_" {
				if err := s.add(f.Type, name+f.Name, offset+int(f.Offset)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// in returns the list's elements. A slice starts as a string does, with an address and a count.
func (l place) in(value unsafe.Pointer) []byte {
	header := *(*string)(unsafe.Add(value, l.offset))
	return unsafe.Slice(unsafe.StringData(header), len(header)*l.elementSize)
}

// HasSlices reports whether a value that is unpacked refers to its packed form.
func (p *Packer[T]) HasSlices() bool {
	return slices.ContainsFunc(p.places, func(l place) bool { return !l.isString })
}

// Append appends the packed form of a value.
func (p *Packer[T]) Append(out []byte, value *T) []byte {
	out = AppendPiece(out, Bytes(value))
	for _, l := range p.places {
		elements := l.in(unsafe.Pointer(value))
		out = AppendPiece(binary.LittleEndian.AppendUint64(out, uint64(len(elements)/l.elementSize)), elements)
	}
	return out
}

// AppendPiece appends one piece of a packed value, and its padding.
func AppendPiece(out, piece []byte) []byte {
	var padding [8]byte
	return append(append(out, piece...), padding[:-len(piece)&7]...)
}

// Unpack reads the value at the start of packed, and returns the rest. Packed must be well formed and
// aligned to 8, with zeros for padding. The value's slices refer to it, and its strings are copies.
func (p *Packer[T]) Unpack(packed []byte) (value T, rest []byte) {
	rest = packed[Padded(copy(Bytes(&value), packed)):]
	for _, l := range p.places {
		count := int(binary.LittleEndian.Uint64(rest))
		elements := rest[8:][:count*l.elementSize]
		rest = rest[8+Padded(len(elements)):]
		switch field := unsafe.Add(unsafe.Pointer(&value), l.offset); {
		case count == 0:
		case l.isString:
			*(*string)(field) = string(elements)
		default:
			*(*[]byte)(field) = elements[:count:count]
		}
	}
	return value, rest
}
