package jsonc

import (
	"encoding"
	"encoding/json"
	"reflect"
	"strconv"
)

type object = map[string]any

// Schema returns a JSON Schema (draft 7) of the files that decode into the struct
// T, for editors. Descriptions come from `doc:"…"` tags. It describes the clean
// spelling only, and allows unknown keys at the top only with [IgnoreUnknown].
func Schema[T any](title string, unknown UnknownKeys) json.RawMessage {
	g := generator{definitions: object{}, names: map[reflect.Type]string{}}
	root := g.structure(reflect.TypeFor[T]())
	root["$schema"], root["title"], root["type"] = "http://json-schema.org/draft-07/schema#", title, "object"
	if unknown == IgnoreUnknown {
		delete(root, "additionalProperties")
	}
	if len(g.definitions) > 0 {
		root["definitions"] = g.definitions
	}
	text, _ := json.MarshalIndent(root, "", "  ") // it holds only maps, lists and strings
	return append(text, '\n')
}

type generator struct {
	definitions object
	names       map[reflect.Type]string
}

// orNull allows null beside a type, since null clears any key.
func orNull(name string) object { return object{"type": []string{name, "null"}} }

func (g *generator) describe(t reflect.Type) object {
	if t == nodeType || t == rawType {
		return object{}
	}
	switch value := reflect.New(t).Interface().(type) {
	case optional:
		return g.describe(t.Field(0).Type)
	case Enum:
		var values []any
		for _, v := range value.Values() {
			values = append(values, v)
		}
		return object{"enum": append(values, nil)}
	case json.Unmarshaler, *any:
		return object{}
	case encoding.TextUnmarshaler:
		return orNull("string")
	}
	switch t.Kind() {
	case reflect.Pointer:
		return g.describe(t.Elem())
	case reflect.Struct:
		// Draft 7 ignores whatever stands beside a $ref, descriptions included.
		return object{"allOf": []object{{"$ref": "#/definitions/" + g.define(t)}}}
	case reflect.Map:
		return withKeys(g.describe(t.Elem()))
	case reflect.Slice, reflect.Array:
		list := orNull("array")
		list["items"] = g.describe(t.Elem())
		return list
	case reflect.String:
		return orNull("string")
	case reflect.Bool:
		return orNull("boolean")
	case reflect.Float32, reflect.Float64:
		return orNull("number")
	}
	return orNull("integer")
}

// withKeys describes an object whose keys, comments aside, match others.
func withKeys(others any) object {
	o := orNull("object")
	o["patternProperties"], o["additionalProperties"] = object{`^\$`: object{}}, others
	return o
}

func (g *generator) define(t reflect.Type) string {
	if g.names[t] == "" {
		name := t.Name()
		if _, taken := g.definitions[name]; taken || name == "" {
			name += "Type" + strconv.Itoa(len(g.names))
		}
		g.names[t], g.definitions[name] = name, nil // first, since t may hold itself
		g.definitions[name] = g.structure(t)
	}
	return g.names[t]
}

func (g *generator) structure(t reflect.Type) object {
	fields, properties := fieldsOf(t), object{}
	for _, f := range fields.list {
		property := g.describe(f.Type)
		if doc := f.Tag.Get("doc"); doc != "" {
			property["description"] = doc
		}
		properties[f.key] = property
	}
	o := withKeys(fields.rest != nil)
	o["properties"] = properties
	return o
}
