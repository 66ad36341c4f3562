package jsonc

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/modhost/modhost/schema"
)

// shape is a schema's dotted field names as a tree. A leaf has a field; any other shape has parts.
type shape struct {
	name  string
	field *schema.Field
	parts []*shape
	byKey map[string]*shape
}

func shapeOf(s *schema.Schema) *shape {
	root := &shape{name: s.Name}
	for i := range s.Fields {
		at, name, start := root, s.Fields[i].Name, 0
		for end := range len(name) {
			if name[end] != '.' {
				continue
			}
			if _, isField := s.Field(name[:end]); !isField { // a name cannot be a group as well
				at, start = at.part(name[start:end]), end+1
			}
		}
		at.part(name[start:]).field = &s.Fields[i]
	}
	return root
}

func (s *shape) part(name string) *shape {
	key := schema.Key(name)
	if s.byKey[key] == nil {
		if s.byKey == nil {
			s.byKey = map[string]*shape{}
		}
		s.byKey[key] = &shape{name: name}
		s.parts = append(s.parts, s.byKey[key])
	}
	return s.byKey[key]
}

// find returns the part with this name, which may be dotted, or nil.
func (s *shape) find(name string) *shape {
	if part := s.byKey[schema.Key(name)]; part != nil {
		return part
	}
	if first, rest, dotted := strings.Cut(name, "."); dotted {
		if part := s.byKey[schema.Key(first)]; part != nil {
			return part.find(rest)
		}
	}
	return nil
}

func (s *shape) names(yield func(string) bool) {
	for _, part := range s.parts {
		if !yield(part.name) {
			return
		}
	}
}

func (s *shape) isList() bool {
	for i, part := range s.parts {
		if part.name != strconv.Itoa(i) {
			return false
		}
	}
	return len(s.parts) > 0
}

func (s *shape) isVector() bool {
	for i, part := range s.parts {
		if i > 3 || !strings.EqualFold(part.name, "XYZW"[i:i+1]) {
			return false
		}
	}
	return len(s.parts) > 1
}

// goTypes holds the Go type of each kind of boolean and number.
var goTypes = map[schema.Kind]reflect.Type{
	schema.KindBool: reflect.TypeFor[bool](),
	schema.KindInt8: reflect.TypeFor[int8](), schema.KindUint8: reflect.TypeFor[uint8](),
	schema.KindInt16: reflect.TypeFor[int16](), schema.KindUint16: reflect.TypeFor[uint16](),
	schema.KindInt32: reflect.TypeFor[int32](), schema.KindUint32: reflect.TypeFor[uint32](),
	schema.KindInt64: reflect.TypeFor[int64](), schema.KindUint64: reflect.TypeFor[uint64](),
	schema.KindFloat32: reflect.TypeFor[float32](), schema.KindFloat64: reflect.TypeFor[float64](),
}
