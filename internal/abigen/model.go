// Package abigen writes the SDKs' bindings and the ABI reference from package abi.
package abigen

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

// model is package abi as the emitters see it. Layouts come from reflection,
// and what reflection cannot see (comments and enum values) from the source.
type model struct {
	records  []abi.Record
	builtins []abi.Builtin
	// Every named type that the records reach, each after those it contains.
	structs, enums, references []reflect.Type
	// public holds the types that modders handle, in every language.
	public map[reflect.Type]bool

	docs   map[string]string // by "Type" or "Type.Field"
	values map[string][]enumValue
}

type enumValue struct {
	// name lacks the enum's own name: "Spawn" for ReasonSpawn.
	name, doc string
	value     int
}

// handWritten are the types that each SDK supplies itself, as it does Text.
var handWritten = []reflect.Type{reflect.TypeFor[abi.Entity](), reflect.TypeFor[abi.Asset](), reflect.TypeFor[abi.Vec3]()}

func load(root string) (*model, error) {
	m := &model{records: abi.Records(), builtins: abi.Builtins(), docs: map[string]string{}, values: map[string][]enumValue{}}
	files, err := filepath.Glob(filepath.Join(root, "abi", "*.go"))
	if err != nil {
		return nil, err
	}
	for _, path := range files {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok {
				m.readComments(decl)
			}
		}
	}
	m.describeFieldKinds()
	m.reach(reflect.TypeFor[abi.Header](), reflect.TypeFor[abi.Frame](), reflect.TypeFor[abi.Slot](), reflect.TypeFor[abi.Next]())
	for _, r := range m.records {
		m.reach(r.Body, r.Key, r.Row)
	}
	for _, b := range m.builtins {
		m.reach(b.Type)
	}
	m.findPublic()
	return m, nil
}

// readComments relies on each enum being one const block that counts up from iota.
func (m *model) readComments(decl *ast.GenDecl) {
	enum := ""
	for i, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			m.docs[spec.Name.Name] = oneLine(decl.Doc)
			if body, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range body.Fields.List {
					m.docs[spec.Name.Name+"."+field.Names[0].Name] = oneLine(field.Doc)
				}
			}
		case *ast.ValueSpec:
			if name, ok := spec.Type.(*ast.Ident); ok && i == 0 {
				enum = name.Name
			}
			if enum != "" {
				m.values[enum] = append(m.values[enum], enumValue{strings.TrimPrefix(spec.Names[0].Name, enum), oneLine(spec.Doc), i})
			}
		}
	}
}

func (m *model) describeFieldKinds() {
	name := typeName(reflect.TypeFor[schema.Kind]())
	m.docs[name] = name + " is the type of a field's elements."
	for k := schema.KindBool; k <= schema.KindText; k++ {
		title := upperFirst(k.String())
		m.values[name] = append(m.values[name], enumValue{title, fmt.Sprintf("Each element takes %d bits.", 8*k.Size()), int(k)})
	}
}

func (m *model) reach(types ...reflect.Type) {
	for _, t := range types {
		if t == nil || t.PkgPath() == "" || isText(t) || isTyped(t) || slices.Contains(slices.Concat(handWritten, m.structs, m.enums, m.references), t) {
			continue
		}
		switch t.Kind() {
		case reflect.Struct:
			for field := range t.Fields() {
				m.reach(field.Type)
			}
			m.structs = append(m.structs, t)
		case reflect.Uint8:
			m.enums = append(m.enums, t)
		default:
			m.references = append(m.references, t)
		}
	}
}

func (m *model) findPublic() {
	m.public = map[reflect.Type]bool{}
	for _, r := range m.records {
		m.publish(r.Key, r.Row)
		if !r.Core {
			m.publish(r.Body)
			// A look-up's request becomes the parameters of a function with its name.
			m.public[r.Body] = r.Class == abi.Command
		}
	}
	for _, b := range m.builtins {
		m.publish(b.Type)
	}
	m.publish(m.references...)
}

func (m *model) publish(types ...reflect.Type) {
	for _, t := range types {
		switch {
		case t == nil:
			continue
		case t.Kind() == reflect.Array:
			m.publish(t.Elem())
		case t.Kind() == reflect.Struct:
			for field := range t.Fields() {
				m.publish(field.Type)
			}
		}
		m.public[t] = true
	}
}

// named lists the types that an SDK defines, each after those that it contains.
func (m *model) named() []reflect.Type { return slices.Concat(m.references, m.enums, m.structs) }

func (m *model) builtin(t reflect.Type) (abi.Builtin, bool) {
	i := slices.IndexFunc(m.builtins, func(b abi.Builtin) bool { return b.Type == t })
	if i < 0 {
		return abi.Builtin{}, false
	}
	return m.builtins[i], true
}

// eachCall visits the records that no SDK wraps by hand.
func (m *model) eachCall(command, lookup func(abi.Record)) {
	for _, r := range m.records {
		switch {
		case r.Core:
		case r.Class == abi.Command:
			command(r)
		default:
			lookup(r)
		}
	}
}

// summary is a record's comment without its name: "Deals a direct hit."
func (m *model) summary(r abi.Record) string {
	return upperFirst(strings.TrimPrefix(m.docs[r.Body.Name()], r.Body.Name()+" "))
}

// typeName is what the SDKs and the reference call t.
func typeName(t reflect.Type) string {
	if t == reflect.TypeFor[schema.Kind]() {
		return "FieldKind"
	}
	return t.Name()
}

// isText reports whether t is a bounded string, whose capacity is t.Size().
func isText(t reflect.Type) bool { return strings.HasPrefix(t.Name(), "Text[") }

func isTyped(t reflect.Type) bool { return t == reflect.TypeFor[abi.Typed]() }

// assetKind returns what one of the model's references refers to.
func assetKind(t reflect.Type) string {
	return reflect.Zero(t).Interface().(schema.Reference).AssetKind()
}

func oneLine(comment *ast.CommentGroup) string {
	return strings.Join(strings.Fields(comment.Text()), " ")
}
