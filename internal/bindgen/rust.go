package bindgen

import (
	"fmt"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

func init() { emitters["rust"] = emitter{emit: emitRust} }

var (
	rustReserved = strings.Fields(`Self Default abstract as async await become box break const continue crate do dyn else enum
		extern false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static
		struct super trait true try type typeof unsafe unsized use virtual where while yield`)
	rustMacros = map[abi.Role]string{
		abi.RoleComponent: "component", abi.RoleEvent: "event", abi.RoleResource: "resource",
		abi.RoleSettings: "settings", abi.RoleAsset: "asset_kind",
	}
)

func rustTypeName(id ident) string { return avoiding(rustReserved, id.pascal()) }
func rustName(id ident) string     { return avoiding(rustReserved, id.snake()) }

// emitRust writes one file, with a module for each dependency.
func emitRust(_ string, dependencies []*dependency) (output, error) {
	var file strings.Builder
	fmt.Fprintf(&file, "// %s\n\n#![allow(dead_code, nonstandard_style, unused_variables, clippy::all)]\n", generated)
	for _, d := range dependencies {
		fmt.Fprintf(&file, "\n/// The types of %s.\n#[rustfmt::skip]\npub mod %s {\n", d.title, rustName(d.name))
		file.WriteString(comments("    // %s\n\n", d.omitted))
		declarations := ""
		for _, t := range d.types {
			file.WriteString(rustType(t))
			declarations += fmt.Sprintf("        m.declare::<%s>();\n", rustTypeName(t.name))
		}
		for _, t := range d.tables {
			file.WriteString(rustTable(t))
			declarations += fmt.Sprintf("        m.table::<%s>();\n", rustTypeName(t.name))
		}
		for _, s := range d.nested {
			fmt.Fprintf(&file, "    modhost::plain! {\n        pub struct %s%s\n    }\n\n", rustTypeName(s.name), rustFields(d, s, nil))
		}
		fmt.Fprintf(&file, "    /// Declares them all. Only a type that no system, filter or bundle names needs this.\n"+
			"    pub fn declare(m: &mut modhost::Mod) {\n%s    }\n}\n", declarations)
	}
	return output{files: map[string]string{"src/deps.rs": file.String()}, use: []string{"mod deps;"}}, nil
}

func rustType(t *dataType) string {
	docs := fmt.Sprintf("        /// %s %s\n", rustTypeName(t.name), t.about)
	docs += comments("        /// %s\n", t.omitted)
	flags, separator := "", ": "
	flag := func(set bool, name string) {
		if set {
			flags, separator = flags+separator+name, " + "
		}
	}
	flag(t.readOnly, "ReadOnly")
	flag(t.cancellable, "Cancellable")
	flag(t.audience != "", "To"+t.audience)
	return fmt.Sprintf("    modhost::%s! {\n%s        pub struct %s as %s%s%s\n    }\n\n",
		rustMacros[t.role], docs, rustTypeName(t.name), bracedString(t.link), flags, rustFields(t.owner, &t.structure, t.defaults.items))
}

func rustTable(t *tableType) string {
	row := func(s *structure, defaults []value) string {
		fields := " {}"
		if len(s.fields) > 0 {
			fields = rustFields(t.owner, s, defaults)
		}
		return fmt.Sprintf("    modhost::row! {\n        pub struct %s%s\n    }\n\n", rustTypeName(s.name), fields)
	}
	text := fmt.Sprintf("    modhost::table! {\n        /// %s %s\n%s        pub struct %[1]s(%[4]s => %s) as %s;\n    }\n\n",
		rustTypeName(t.name), t.about, comments("        /// %s\n", t.omitted), rustTypeOf(t.owner, t.key), rustTypeName(t.row.name), bracedString(t.link))
	if key := t.keyStruct(); key != nil {
		text += row(key, nil)
	}
	return text + row(&t.row, t.defaults.items)
}

// rustFields finishes a struct.
func rustFields(in *dependency, s *structure, defaults []value) string {
	if len(s.fields) == 0 {
		return ";"
	}
	text := " {\n"
	for _, f := range s.parts(defaults) {
		text += fmt.Sprintf("            pub %s: %s", rustName(f.name), rustTypeOf(in, f.shape))
		if !f.value.zero {
			text += " = " + rustValue(in, f.shape, f.value)
		}
		text += ",\n"
	}
	return text + "        }"
}

func rustTypeOf(in *dependency, s shape) string {
	switch {
	case s.form == formText:
		return fmt.Sprintf("modhost::Text<%d>", s.length)
	case s.form == formString:
		return "::std::string::String"
	case s.form == formList:
		return "::std::vec::Vec<" + rustTypeOf(in, *s.element) + ">"
	case s.form == formVec3:
		return "modhost::Vec3"
	case s.form == formArray:
		return fmt.Sprintf("[%s; %d]", rustTypeOf(in, *s.element), s.length)
	case s.form == formStruct:
		return rustTypeName(s.nested.name)
	case s.hostKind != nil:
		return "modhost::builtin::" + s.hostKind.pascal() + "Id"
	case s.modKind != nil && s.modKind.owner == in:
		return "modhost::Ref<" + rustTypeName(s.modKind.name) + ">"
	case s.modKind != nil:
		return "modhost::Ref<super::" + rustName(s.modKind.owner.name) + "::" + rustTypeName(s.modKind.name) + ">"
	}
	return shortScalar(s.kind, "modhost::")
}

func rustValue(in *dependency, s shape, v value) string {
	switch {
	case v.literal != "":
		return v.literal
	case s.form == formArray:
		return "[" + s.list(v, func(p part) string { return rustValue(in, p.shape, p.value) }) + "]"
	case v.zero:
		return "Default::default()"
	case s.form == formText:
		return "modhost::Text::new(" + bracedString(v.text) + ")"
	case s.kind == schema.KindAsset:
		// A schema has the hash of the id, and not the id.
		return fmt.Sprintf("unsafe { std::mem::transmute::<u64, %s>(%#x) }", rustTypeOf(in, s), v.bits)
	case s.form == formScalar:
		return fmt.Sprintf("%s::from_bits(%#x)", shortScalar(s.kind, "modhost::"), v.bits)
	}
	return rustTypeOf(in, s) + " { " + s.list(v, func(p part) string { return rustName(p.name) + ": " + rustValue(in, p.shape, p.value) }) + " }"
}
