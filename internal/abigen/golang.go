package abigen

import (
	"fmt"
	"go/format"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
)

func init() {
	emitters["sdk/go/mod/abi_gen.go"] = emitGo
	emitters["sdk/go/mod/layout_gen.go"] = emitGoLayouts
	emitters["sdk/go/mod/query_gen.go"] = emitGoQueries
}

// goMaxColumns is the arity of the widest query.
const goMaxColumns = 8

type goWriter struct{ file }

func newGoWriter(m *model) *goWriter {
	w := &goWriter{file: file{model: m}}
	w.line("// Code generated from package abi by \"go generate ./abi\". DO NOT EDIT.\n\npackage mod\n")
	return w
}

func (w *goWriter) comment(text string) {
	line := "//"
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > 100 {
			w.line("%s", line)
			line = "//"
		}
		line += " " + word
	}
	w.line("%s", line)
}

func emitGo(m *model) ([]byte, error) {
	w := newGoWriter(m)
	w.line("const recordAlignment = %d\nconst columnAlignment = %d\n\nconst (", abi.RecordAlignment, abi.ColumnAlignment)
	for _, r := range m.records {
		w.line("kind%s = %d", r.Body.Name(), r.Kind)
	}
	w.line(")\n")
	for _, t := range m.references {
		w.reference(t)
	}
	for _, t := range m.enums {
		w.enum(t)
	}
	for _, t := range m.structs {
		w.structure(t)
	}
	w.eachCall(w.command, w.lookup)
	w.line("var builtins = []builtin{")
	for _, b := range m.builtins {
		w.line("{%q, %q, abiRole%s},", w.name(b.Type), abi.HostPrefix+b.Type.Name(), m.values["Role"][b.Role].name)
	}
	w.line("}")
	return format.Source(w.Bytes())
}

func (w *goWriter) command(r abi.Record) {
	w.line("// Do appends the command to the system's others.")
	w.line("func (c %[1]s) Do(t *Tick) { *(*%[1]s)(place(kind%[1]s, %d, submit)) = c }\n", r.Body.Name(), r.Body.Size())
}

func (w *goWriter) name(t reflect.Type) string {
	switch {
	case isText(t):
		return fmt.Sprintf("Text[[%d]byte]", t.Size())
	case t.Kind() == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), w.name(t.Elem()))
	case t.PkgPath() == "" || w.public[t] || slices.Contains(handWritten, t):
		if holdsItsNamesake(t) {
			return typeName(t) + "Component"
		}
		return typeName(t)
	}
	return "abi" + typeName(t)
}

func (w *goWriter) reference(t reflect.Type) {
	kind := hostKind(t)
	declarer := strings.TrimSuffix(t.Name(), "ID")
	if slices.ContainsFunc(w.structs, func(s reflect.Type) bool { return w.name(s) == declarer }) {
		declarer += "Asset"
	}
	w.comment(w.docs[t.Name()])
	w.line("type %s Asset\n", t.Name())
	w.line("// AssetKind returns %q.\nfunc (%s) AssetKind() string { return %[1]q }\n", kind, t.Name())
	if !slices.Contains(w.namedAssets(), t) {
		return
	}
	w.comment(declarer + " declares that the mod uses the asset with this id, and returns its reference. Keep that in a package variable.")
	w.line("func %s(id string) %s { return useAsset[%[2]s](id) }\n", declarer, t.Name())
}

func (w *goWriter) enum(t reflect.Type) {
	w.comment(w.docs[typeName(t)])
	w.line("type %s uint8\n\nconst (", w.name(t))
	for _, v := range w.values[typeName(t)] {
		w.comment(v.doc)
		w.line("%s%s %[1]s = %[3]d", w.name(t), v.name, v.value)
	}
	w.line(")\n")
}

func (w *goWriter) structure(t reflect.Type) {
	w.comment(w.docs[t.Name()])
	w.line("type %s struct {", w.name(t))
	for f := range t.Fields() {
		w.comment(w.docs[t.Name()+"."+f.Name])
		w.line("%s %s", f.Name, w.name(f.Type))
	}
	w.line("}\n")
}

// lookup writes a function for one key and, if the look-up has keys, another for many.
func (w *goWriter) lookup(r abi.Record) {
	name := r.Body.Name()
	var params, fields string
	for f := range r.Body.Fields() {
		param := lowerFirst(f.Name)
		if token.IsKeyword(param) || slices.Contains([]string{"t", "key", "keys", "request"}, param) {
			param = "the" + f.Name
		}
		kind, value := w.name(f.Type), param
		if isText(f.Type) {
			kind, value = "string", fmt.Sprintf("TextOf[[%d]byte](%s)", f.Type.Size(), param)
		}
		params += ", " + param + " " + kind
		fields += f.Name + ": " + value + ", "
	}
	request := fmt.Sprintf("request(kind%s, %s{%s})", name, w.name(r.Body), fields)

	ask, one, each := "askWhether%s", "bool", "[]bool"
	if r.Row != nil {
		row := w.name(r.Row)
		ask, one, each = "askRow%s["+row+"]", "("+row+", bool)", "([]"+row+", []bool)"
		if alwaysAnswers(r) {
			ask, one = "askOnly%s["+row+"]", row
		} else if r.Many {
			ask, one, each = "askList%s["+row+"]", "[]"+row, "Lists["+row+"]"
		}
	}
	const function = "func %s(t *Tick%s) %s {\nreturn %s(t, %s, %s)\n}\n"
	if r.Key == nil {
		w.comment(w.docs[name])
		w.line(function, name, params, one, fmt.Sprintf(ask, ""), request, "noKey{}")
		return
	}
	w.comment(name + " is [" + name + "Each] for one key.")
	keyType, key := w.name(r.Key), "key"
	if f, ok := soleText(r.Key); ok {
		keyType, key = "string", fmt.Sprintf("%s{TextOf[[%d]byte](key)}", keyType, f.Type.Size())
	}
	w.line(function, name, ", key "+keyType+params, one, fmt.Sprintf(ask, ""), request, key)
	w.comment(strings.Replace(w.docs[name], name, name+"Each", 1))
	w.line(function, name+"Each", ", keys []"+w.name(r.Key)+params, each, fmt.Sprintf(ask, "Each"), request, "keys")
}

func emitGoLayouts(m *model) ([]byte, error) {
	w := &goWriter{file: file{model: m}}
	w.line("//go:build wasm\n\n%s", &newGoWriter(m).Buffer)
	w.line("import \"unsafe\"\n\n// Each is unsigned, and so compiles only if it is 0: if the layout is the ABI's.\nconst (")
	for _, t := range m.structs {
		wrong := fmt.Sprintf("(unsafe.Sizeof(%s{}) ^ %d)", w.name(t), t.Size())
		for f := range t.Fields() {
			wrong += fmt.Sprintf(" | (unsafe.Offsetof(%s{}.%s) ^ %d)", w.name(t), f.Name, f.Offset)
		}
		w.line("_ = -(%s)", wrong)
	}
	w.line(")")
	return format.Source(w.Bytes())
}

func emitGoQueries(m *model) ([]byte, error) {
	w := newGoWriter(m)
	var params, columns, accesses []string
	for i := range goMaxColumns {
		param := string(rune('A' + i))
		params = append(params, param)
		columns = append(columns, fmt.Sprintf("columnAt[%s](q.tick, %d)", param, i))
		accesses = append(accesses, fmt.Sprintf("accessOf[%s]()", param))
		name, list := fmt.Sprintf("Query%d", i+1), strings.Join(params, ", ")
		w.line("// %s is a batch of the entities that match %s; see [Query].", name, strings.Join(params, " and "))
		w.line("type %s[%s Column] struct{ batch }\n", name, list)
		w.line("// Columns returns the batch's components, one a row.")
		w.line("func (q %s[%s]) Columns() (%[2]s) {\nreturn %s\n}\n", name, list, strings.Join(columns, ", "))
		w.line("func (%s[%s]) accesses() []access {\nreturn []access{%s}\n}\n", name, list, strings.Join(accesses, ", "))
	}
	return format.Source(w.Bytes())
}

// holdsItsNamesake is true for such as Model, whose plain name goes to the function that makes a ModelID.
func holdsItsNamesake(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type.Name() == t.Name()+"ID"
}
