package jsonc

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"
)

// Enum is a string type that takes only the listed values, in any letter case.
type Enum interface{ Values() []string }

// Optional tells a null from an absent key.
type Optional[T any] struct {
	Value T
	// Given is true if the key was there, even as null.
	Given bool
	Null  bool
}

func (o *Optional[T]) give(null bool) any {
	o.Given, o.Null = true, null
	return &o.Value
}

type optional interface{ give(null bool) any }

var (
	nodeType     = reflect.TypeFor[*Node]()
	rawType      = reflect.TypeFor[json.RawMessage]()
	optionalType = reflect.TypeFor[optional]()
)

type field struct {
	reflect.StructField
	key string
}

// structFields is how a struct looks in JSON.
type structFields struct {
	list    []field
	byLower map[string]int
	rest    []int // the index of the field that takes unknown keys
}

var fieldCache sync.Map

func fieldsOf(t reflect.Type) *structFields {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.(*structFields)
	}
	fields := &structFields{byLower: map[string]int{}}
	for _, f := range reflect.VisibleFields(t) {
		key, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case !f.IsExported() || key == "-" || f.Anonymous && f.Type.Kind() == reflect.Struct:
		case strings.Contains(options, "rest"):
			fields.rest = f.Index
		default:
			if key == "" {
				key = f.Name
			}
			fields.byLower[strings.ToLower(key)] = len(fields.list)
			fields.list = append(fields.list, field{f, key})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

func (s *structFields) keys(yield func(string) bool) {
	for _, f := range s.list {
		if !yield(f.key) {
			return
		}
	}
}

// homeOf returns the key of the first nested struct that has a field with this key, or "".
func (s *structFields) homeOf(key string) string {
	for _, f := range s.list {
		t := f.Type
		if t.Kind() == reflect.Pointer && t != nodeType {
			t = t.Elem()
		}
		if t.Kind() != reflect.Struct || reflect.PointerTo(t).Implements(optionalType) {
			continue
		}
		if _, has := fieldsOf(t).byLower[strings.ToLower(key)]; has {
			return f.key
		}
	}
	return ""
}
