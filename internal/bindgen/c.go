package bindgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/sdk/c/source"
)

func init() { emitters["c"] = emitter{emit: emitC, cannotHold: cCannotHold} }

var (
	cMacros = map[abi.Role]string{
		abi.RoleComponent: "MH_COMPONENT", abi.RoleEvent: "MH_EVENT", abi.RoleResource: "MH_RESOURCE",
		abi.RoleSettings: "MH_SETTINGS", abi.RoleAsset: "MH_REFERRED_ASSET_KIND",
	}
	cScalars = map[schema.Kind]string{
		schema.KindBool: "bool", schema.KindFloat32: "float", schema.KindFloat64: "double",
		schema.KindEntity: "MhEntity", schema.KindAsset: "MhAsset",
	}
)

func cCannotHold(f schema.Field) string {
	if dimensions(f) > 2 {
		return "the C SDK's arrays have at most two dimensions"
	}
	return ""
}

// cTypeName starts with the dependency's, as C has no namespaces: core_Purse.
func cTypeName(owner *dependency, id ident) string {
	name := owner.name.snake() + "_" + id.pascal()
	if strings.HasSuffix(name, "Ref") || slices.ContainsFunc(owner.tables, func(t *tableType) bool {
		return id.pascal() == t.name.pascal()+"Entry" || id.pascal() == t.name.pascal()+"Range"
	}) {
		return name + "_" // or it could be what the SDK defines for a kind of asset or a table
	}
	return name
}

// emitC writes one header, for C and C++.
func emitC(_ string, dependencies []*dependency) (output, error) {
	var file strings.Builder
	fmt.Fprintf(&file, "// %s\n// clang-format off\n#pragma once\n\n#include \"modhost.h\"\n", generated)
	for _, d := range dependencies {
		fmt.Fprintf(&file, "\n// The types of %s.\n", d.title)
		file.WriteString(comments("// %s\n", d.omitted))
		for _, t := range d.types {
			if t.role == abi.RoleAsset {
				fmt.Fprintf(&file, "\nMH_ASSET_REFERENCE(%s);\n", cTypeName(d, t.name))
			}
		}
		for _, s := range d.nested {
			fmt.Fprintf(&file, "\nMH_STRUCT(%s%s);\n", cTypeName(d, s.name), cFields(d, s, nil))
		}
		for _, t := range d.types {
			name := cTypeName(d, t.name)
			fmt.Fprintf(&file, "\n/// %s %s\n", name, t.about)
			file.WriteString(comments("/// %s\n", t.omitted))
			options := "MH_NAMED(" + cString(t.link) + ")"
			if t.audience != "" {
				options += ", MH_TO_" + strings.ToUpper(t.audience)
			}
			fmt.Fprintf(&file, "%s(%s, %s%s);\n", cMacros[t.role], name, options, cFields(d, &t.structure, t.defaults.items))
		}
		for _, t := range d.tables {
			file.WriteString(cTable(t))
		}
	}
	return output{files: map[string]string{"deps.h": file.String()}, use: []string{`#include "deps.h"`}}, nil
}

func cTable(t *tableType) string {
	d, text := t.owner, "\n"
	for _, f := range t.row.fields {
		if f.form == formList {
			text += fmt.Sprintf("MH_LIST(%s, %s);\n", cTypeName(d, f.listName), cTypeOf(d, *f.element, ""))
		}
	}
	if key := t.keyStruct(); key != nil {
		text += fmt.Sprintf("MH_STRUCT(%s%s);\n", cTypeName(d, key.name), cFields(d, key, nil))
	}
	text += fmt.Sprintf("MH_STRUCT(%s%s);\n", cTypeName(d, t.row.name), cFields(d, &t.row, t.defaults.items))
	return text + fmt.Sprintf("\n/// %s %s\n%sMH_TABLE(%[1]s, %[4]s, %s, MH_NAMED(%s));\n",
		cTypeName(d, t.name), t.about, comments("/// %s\n", t.omitted), cTypeOf(d, t.key, ""), cTypeName(d, t.row.name), cString(t.link))
}

// cFields lists a struct's fields.
func cFields(in *dependency, s *structure, defaults []value) string {
	var text strings.Builder
	for i, f := range s.parts(defaults) {
		if i == source.MaxItems-2 { // a type's name and audience are items too
			fmt.Fprintf(&text, "\n    /* %d more fields are left out, as a definition may list no more. */", len(s.fields)-i)
			break
		}
		fmt.Fprintf(&text, ",\n    (%s, %s", cTypeOf(in, f.shape, ""), avoiding(source.Reserved, f.name.snake()))
		if !f.value.zero {
			text.WriteString(", " + cValue(in, f.shape, f.value))
		}
		text.WriteString(")")
	}
	return text.String()
}

// cTypeOf spells a shape that lies inside arrays of these lengths, such as "[2]".
func cTypeOf(in *dependency, s shape, lengths string) string {
	switch {
	case s.form == formText:
		return fmt.Sprintf("char%s[%d]", lengths, s.length)
	case s.form == formArray:
		return cTypeOf(in, *s.element, fmt.Sprintf("%s[%d]", lengths, s.length))
	case s.form == formString:
		return "MhString"
	case s.form == formList:
		return cTypeName(in, s.listName)
	case s.form == formVec3:
		return "MhVec3" + lengths
	case s.form == formStruct:
		return cTypeName(in, s.nested.name) + lengths
	case s.hostKind != nil:
		return "Mh" + s.hostKind.pascal() + "Id" + lengths
	case s.modKind != nil:
		return cTypeName(s.modKind.owner, s.modKind.name) + "Ref" + lengths
	case cScalars[s.kind] != "":
		return cScalars[s.kind] + lengths
	}
	return s.kind.String() + "_t" + lengths
}

func cValue(in *dependency, s shape, v value) string {
	switch {
	case s.form == formScalar:
		return cScalarValue(cTypeOf(in, s, ""), s.kind, v)
	case s.form == formText && len(v.text) < s.length:
		return cString(v.text)
	case s.form == formText: // C++ would want room for a string's closing zero
		var chars []string
		for _, b := range []byte(v.text) {
			chars = append(chars, fmt.Sprintf(`'\%03o'`, b))
		}
		return "{" + strings.Join(chars, ", ") + "}"
	}
	return "{" + s.list(v, func(p part) string { return cValue(in, p.shape, p.value) }) + "}"
}

func cScalarValue(typeName string, kind schema.Kind, v value) string {
	switch {
	case v.literal == "" && kind == schema.KindFloat32:
		return fmt.Sprintf("__builtin_bit_cast(float, %#xU)", v.bits)
	case v.literal == "" && kind == schema.KindFloat64:
		return fmt.Sprintf("__builtin_bit_cast(double, %#xULL)", v.bits)
	case v.literal == "" || kind == schema.KindInt64 && v.bits == 1<<63:
		return fmt.Sprintf("(%s)%#x", typeName, v.bits)
	case kind == schema.KindFloat32:
		return v.literal + "F"
	case kind == schema.KindUint64:
		return v.literal + "U"
	}
	return v.literal
}

func cString(text string) string {
	var quoted strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\?`, b) >= 0 {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
