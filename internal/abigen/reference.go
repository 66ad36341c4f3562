package abigen

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
)

func init() { emitters["docs/abi-reference.md"] = emitReference }

// referencePage writes each struct once: under its record or built-in if it has one, and otherwise among the values.
type referencePage struct {
	file
	written []reflect.Type
}

func emitReference(m *model) ([]byte, error) {
	p := &referencePage{file: file{model: m}}
	p.line("<!-- Generated from package abi by `go generate ./abi`. Do not edit. -->\n\n# ABI reference\n")
	p.line("Every number and layout of ABI version %d. [The ABI](abi.md) tells how they are used. Offsets and sizes are in bytes.\n", abi.Version)
	p.line("`Entity` and `Asset` are `u64`. `Vec3` is three `f32`: `X`, `Y` and `Z`. `text[n]` is n bytes of UTF-8, padded with zeros. Enums are `u8`.")

	p.line("\n## Framing")
	for _, t := range []reflect.Type{reflect.TypeFor[abi.Header](), reflect.TypeFor[abi.Frame](), reflect.TypeFor[abi.Slot]()} {
		p.structure(t, "")
	}
	for class, title := range []string{abi.Declaration: "Declarations", abi.Command: "Commands", abi.Lookup: "Look-ups"} {
		p.line("\n## %s", title)
		for _, r := range m.records {
			if r.Class == abi.Class(class) {
				p.structure(r.Body, recordFacts(r))
			}
		}
	}
	p.line("\n## Built-in types")
	for _, b := range m.builtins {
		p.structure(b.Type, p.builtinFacts(b))
	}
	p.line("\n## Values")
	for _, t := range m.structs {
		if !slices.Contains(p.written, t) {
			p.structure(t, "")
		}
	}
	p.line("\n## Asset references")
	for _, t := range m.references {
		p.line("\n### %s\n\n%s It is an `Asset` of the kind `%s`.", t.Name(), m.docs[t.Name()], assetKind(t))
	}
	p.line("\n## Enums")
	for _, t := range m.enums {
		p.line("\n### %s\n\n%s\n\n| Value | Name | Meaning |\n|---|---|---|", typeName(t), m.docs[typeName(t)])
		for _, v := range m.values[typeName(t)] {
			p.line("| %d | `%s` | %s |", v.value, v.name, v.doc)
		}
	}
	return p.Bytes(), nil
}

func recordFacts(r abi.Record) string {
	facts := fmt.Sprintf("Kind %d. ", r.Kind)
	if r.Class != abi.Lookup {
		return facts
	}
	key, answer := "none", "yes or no"
	if r.Key != nil {
		key = referenceType(r.Key)
	}
	switch {
	case r.Many:
		answer = "many rows of " + referenceType(r.Row)
	case r.Row != nil:
		answer = "one row of " + referenceType(r.Row)
	}
	return fmt.Sprintf("%sKey: %s. Answer: %s. ", facts, key, answer)
}

func (p *referencePage) builtinFacts(b abi.Builtin) string {
	facts := fmt.Sprintf("%s `%s%s`", p.values["Role"][b.Role].name, abi.HostPrefix, b.Type.Name())
	if b.ReadOnly {
		facts += ", read-only"
	}
	if b.Cancellable {
		facts += ", cancellable"
	}
	return facts + ". "
}

func (p *referencePage) structure(t reflect.Type, facts string) {
	p.written = append(p.written, t)
	p.line("\n### %s\n\n%s\n\n%sSize %d.", t.Name(), p.docs[t.Name()], facts, t.Size())
	if t.NumField() > 0 {
		p.line("\n| Offset | Field | Type | Meaning |\n|---|---|---|---|")
	}
	for f := range t.Fields() {
		p.line("| %d | `%s` | %s | %s |", f.Offset, f.Name, referenceType(f.Type), p.docs[t.Name()+"."+f.Name])
	}
}

func referenceType(t reflect.Type) string {
	switch {
	case isTyped(t):
		return "the type that the request names"
	case isText(t):
		return fmt.Sprintf("`text[%d]`", t.Size())
	case t.Kind() == reflect.Array:
		return fmt.Sprintf("%d × %s", t.Len(), referenceType(t.Elem()))
	case t.PkgPath() == "" || slices.Contains(handWritten, t):
		return "`" + strings.NewReplacer("uint", "u", "int", "i", "float", "f").Replace(t.Name()) + "`"
	}
	return fmt.Sprintf("[`%s`](#%s)", typeName(t), strings.ToLower(typeName(t)))
}
