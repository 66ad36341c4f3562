// Package schema describes plain data by named fields, so that components,
// events and resources can be checked, hashed and shared between languages
// without running the code that declared them.
//
//   - Describe a Go struct with [Of], or fill in a [Schema] and call [Schema.Check].
//   - Match one party's expectation to another's layout with [NewLink].
//   - Make untrusted rows harmless with [Schema.Sanitize].
//   - Hash or compare rows with [Schema.AppendCanonical] and [Schema.Equal].
package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Limits on one schema.
const (
	MaxSize       = 16 << 10
	MaxFields     = 1024
	MaxNameLength = 128
)

// Kind is the type of a field's elements. The numbers are part of the ABI.
type Kind uint8

// The kinds of field. All are little-endian and aligned to their own size.
const (
	KindBool Kind = iota + 1
	KindInt8
	KindUint8
	KindInt16
	KindUint16
	KindInt32
	KindUint32
	KindInt64
	KindUint64
	KindFloat32
	KindFloat64
	KindEntity
	KindAsset
	KindText
)

var kinds = [...]struct {
	name string
	size int
}{
	KindBool: {"bool", 1}, KindInt8: {"int8", 1}, KindUint8: {"uint8", 1},
	KindInt16: {"int16", 2}, KindUint16: {"uint16", 2}, KindInt32: {"int32", 4},
	KindUint32: {"uint32", 4}, KindInt64: {"int64", 8}, KindUint64: {"uint64", 8},
	KindFloat32: {"float32", 4}, KindFloat64: {"float64", 8},
	KindEntity: {"entity", 8}, KindAsset: {"asset", 8}, KindText: {"text", 1},
}

func (k Kind) valid() bool { return k >= KindBool && k <= KindText }

// Size returns the bytes in one element.
func (k Kind) Size() int { return kinds[k].size }

func (k Kind) String() string {
	if !k.valid() {
		return fmt.Sprintf("kind %d", uint8(k))
	}
	return kinds[k].name
}

// Field is one named value, or a fixed array of them. Nested structs, vectors
// and arrays of structs are flattened into dotted names: "Home.X", "Slots.2.Item".
type Field struct {
	Name   string
	Kind   Kind
	Offset int
	// Count is the array's length, a text's capacity in bytes, or 1.
	Count int
	// AssetKind says what an asset field refers to, such as "Effect".
	AssetKind string
	Wire
}

// Size returns the bytes that the field takes.
func (f Field) Size() int { return f.Kind.Size() * f.Count }

// In returns the field's bytes within row.
func (f Field) In(row []byte) []byte { return row[f.Offset : f.Offset+f.Size()] }

// TypeName spells the field's type for messages: "float32", "uint8[4]".
func (f Field) TypeName() string {
	name := f.Kind.String()
	if f.AssetKind != "" {
		name = f.AssetKind + " " + name
	}
	if f.Count != 1 {
		name = fmt.Sprintf("%s[%d]", name, f.Count)
	}
	return name
}

// Schema is the layout of one row. Do not change it after [Schema.Check].
type Schema struct {
	Name string
	Size int
	// Fields are in order of offset.
	Fields []Field
	// Default is the row that a new value starts from. Check makes nil all zeros.
	Default []byte
	Handling

	byKey         map[string]int
	entityOffsets []int
	unsafeFields  []Field // those for which some bit patterns are invalid
}

// Key returns the form in which field names are compared: without case or
// underscores, so that Go's PerSecond is Rust's per_second.
func Key(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Check validates the layout and prepares the schema for use.
func (s *Schema) Check() error {
	if s.Size < 0 || s.Size > MaxSize || len(s.Fields) > MaxFields {
		return fmt.Errorf("%s has %d bytes in %d fields, and the limits are %d and %d; split it up",
			s.Name, s.Size, len(s.Fields), MaxSize, MaxFields)
	}
	if s.Audience > ToViewers {
		return fmt.Errorf("%s has unknown audience %d", s.Name, s.Audience)
	}
	s.byKey = make(map[string]int, len(s.Fields))
	s.entityOffsets, s.unsafeFields = nil, nil
	end := 0
	for i, f := range s.Fields {
		if problem := s.fieldProblem(f, end); problem != "" {
			return fmt.Errorf("field %q of %s %s", f.Name, s.Name, problem)
		}
		end = f.Offset + f.Size()
		s.byKey[Key(f.Name)] = i
		switch f.Kind {
		case KindBool, KindText:
			s.unsafeFields = append(s.unsafeFields, f)
		case KindEntity:
			for at := f.Offset; at < end; at += f.Kind.Size() {
				s.entityOffsets = append(s.entityOffsets, at)
			}
		}
	}
	if s.Default == nil {
		s.Default = make([]byte, s.Size)
	}
	if len(s.Default) != s.Size {
		return fmt.Errorf("the default of %s has %d bytes, and the type has %d", s.Name, len(s.Default), s.Size)
	}
	s.Default = slices.Clone(s.Default)
	s.Sanitize(s.Default)
	s.MapEntities(s.Default, func(Entity) Entity { return Nobody })
	return nil
}

func (s *Schema) fieldProblem(f Field, previousEnd int) string {
	_, taken := s.byKey[Key(f.Name)]
	switch {
	case f.Name == "" || len(f.Name) > MaxNameLength:
		return fmt.Sprintf("needs a name of 1 to %d bytes", MaxNameLength)
	case taken:
		return "is declared twice; names match whatever their case and underscores"
	case !f.Kind.valid():
		return fmt.Sprintf("has unknown %s", f.Kind)
	case f.Count < 1 || f.Count > MaxSize || f.Offset > s.Size-f.Size():
		return fmt.Sprintf("does not fit in the type's %d bytes", s.Size)
	case f.Offset < previousEnd:
		return "overlaps the field before it; list fields in order of offset"
	case f.Offset%f.Kind.Size() != 0 || s.Size%f.Kind.Size() != 0:
		return "is not aligned; lay the type out as C does"
	case f.AssetKind != "" && f.Kind != KindAsset:
		return "names a kind of asset, but is no asset reference"
	}
	return f.problem()
}

// Field finds a field by name, as compared by [Key].
func (s *Schema) Field(name string) (Field, bool) {
	i, ok := s.byKey[Key(name)]
	if !ok {
		return Field{}, false
	}
	return s.Fields[i], true
}
