package bindgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

func init() {
	emitters["assemblyscript"] = emitter{emit: emitAssemblyScript, cannotHold: func(f schema.Field) string {
		if dimensions(f) > 1 {
			return "a Slice cannot hold strings or slices"
		}
		return ""
	}}
}

var (
	// asModifiers cannot name a field, though other keywords can.
	asModifiers = strings.Fields("abstract constructor declare get override private protected public readonly set static")
	// asGlobals are names that a class would hide from the code that the SDK's transform adds, or from editors.
	asGlobals = strings.Fields("Array Fields ModhostGlue ModhostPacking Object String")
	asRoles   = map[abi.Role]string{
		abi.RoleComponent: "component", abi.RoleEvent: "event", abi.RoleResource: "resource", abi.RoleSettings: "settings", abi.RoleAsset: "assetKind()",
	}
)

func asClass(id ident) string { return avoiding(asGlobals, id.pascal()) }

func asField(id ident) string {
	return avoiding(asModifiers, strings.ToLower(id[0])+id[1:].pascal())
}

// asNamespace is what other files import a dependency's as. The suffix keeps it clear of every keyword.
func asNamespace(d *dependency) string { return d.name.lower() + "Types" }

func asString(text string) string {
	quoted, _ := json.Marshal(text) // cannot fail for a string
	return string(quoted)
}

// emitAssemblyScript writes a file for each dependency. Importing one declares its types.
func emitAssemblyScript(_ string, dependencies []*dependency) (output, error) {
	out := output{files: map[string]string{}}
	for _, d := range dependencies {
		f := asFile{of: d, needs: map[*dependency]bool{}, ids: map[string]bool{}}
		body := ""
		for _, s := range d.nested {
			body += "\n@struct\n" + f.class(s, nil)
		}
		for _, t := range d.types {
			body += f.dataType(t)
		}
		for _, t := range d.tables {
			body += f.table(t)
		}
		head := fmt.Sprintf("// %s\n// The types of %s.\n", generated, d.title)
		head += comments("// %s\n", d.omitted)
		head += "\nimport * as mod from \"modhost\";\n"
		// asc leaves these out of a namespace import. No class's name has a $.
		for _, id := range slices.Sorted(maps.Keys(f.ids)) {
			head += fmt.Sprintf("import { %s as $%[1]s } from \"modhost\";\n", id)
		}
		for _, other := range dependencies {
			if f.needs[other] {
				head += fmt.Sprintf("import * as %s from \"./%s\";\n", asNamespace(other), other.name.snake())
			}
		}
		out.files["assembly/deps/"+d.name.snake()+".ts"] = head + body
		out.use = append(out.use, fmt.Sprintf("import * as %s from \"./deps/%s\";", asNamespace(d), d.name.snake()))
	}
	return out, nil
}

// asFile notes which kinds of asset, other dependencies' and the host's, a file refers to.
type asFile struct {
	of    *dependency
	needs map[*dependency]bool
	ids   map[string]bool
}

func (f asFile) dataType(t *dataType) string {
	text := fmt.Sprintf("\n/**\n * %s %s\n", asClass(t.name), t.about)
	text += comments(" * %s\n", t.omitted)
	text += fmt.Sprintf(" */\n@%s\n@named(%s)\n", asRoles[t.role], asString(t.link))
	if t.readOnly {
		text += "@readOnly\n"
	}
	if t.cancellable {
		text += "@cancellable\n"
	}
	if t.audience != "" {
		text += "@to" + t.audience + "\n"
	}
	return text + f.class(&t.structure, t.defaults.items)
}

func (f asFile) class(s *structure, defaults []value) string {
	text := "export class " + asClass(s.name) + " {\n"
	for _, field := range s.parts(defaults) {
		if size := asSize(field.shape); field.value.zero {
			text += fmt.Sprintf("  %s%s!: %s;\n", size, asField(field.name), f.typeOf(field.shape))
		} else {
			text += fmt.Sprintf("  %s%s: %s = %s;\n", size, asField(field.name), f.typeOf(field.shape), f.value(field.shape, field.value))
		}
	}
	return text + "}\n"
}

func asSize(s shape) string {
	switch s.form {
	case formText:
		return fmt.Sprintf("@text(%d) ", s.length)
	case formArray:
		return fmt.Sprintf("@length(%d) ", s.length)
	default:
		return ""
	}
}

// table writes one class, of the key's fields and the row's. It is an ordinary one, so each field needs a value.
func (f asFile) table(t *tableType) string {
	text := fmt.Sprintf("\n/**\n * %s %s\n%s */\n@table\n@named(%s)\nexport class %[1]s {\n", asClass(t.name), t.about, comments(" * %s\n", t.omitted), asString(t.link))
	add := func(decorators, name string, p part) {
		text += fmt.Sprintf("  %s%s%s: %s = %s;\n", decorators, asSize(p.shape), name, f.typeOf(p.shape), f.value(p.shape, p.value))
	}
	keys := []part{{field{ident{"key"}, t.key}, scalarValue(cmp.Or(t.key.kind, schema.KindText), []byte{0})}}
	if key := t.keyStruct(); key != nil {
		keys = key.parts(t.zeroKey.items)
	}
	for _, p := range keys {
		name := asField(p.name)
		if slices.ContainsFunc(t.row.fields, func(other field) bool { return asField(other.name) == name }) {
			name += "__" // which links all the same
		}
		add("@key ", name, p)
	}
	for _, p := range t.row.parts(t.defaults.items) {
		add("", asField(p.name), p)
	}
	return text + "}\n"
}

func (f asFile) typeOf(s shape) string {
	switch {
	case s.form == formText || s.form == formString:
		return "string"
	case s.form == formList:
		return f.typeOf(*s.element) + "[]"
	case s.form == formVec3:
		return "mod.Vec3"
	case s.form == formArray:
		return "mod.Slice<" + f.typeOf(*s.element) + ">"
	case s.form == formStruct:
		return asClass(s.nested.name)
	case s.hostKind != nil:
		name := s.hostKind.pascal() + "ID"
		f.ids[name] = true
		return "$" + name
	case s.modKind != nil && s.modKind.owner == f.of:
		return "mod.Ref<" + asClass(s.modKind.name) + ">"
	case s.modKind != nil:
		f.needs[s.modKind.owner] = true
		return "mod.Ref<" + asNamespace(s.modKind.owner) + "." + asClass(s.modKind.name) + ">"
	}
	return shortScalar(s.kind, "mod.")
}

func (f asFile) value(s shape, v value) string {
	switch {
	case s.form == formText || s.form == formString:
		return asString(v.text)
	case s.form == formList:
		return "[]"
	case s.form == formArray:
		items := s.list(v, func(p part) string { return f.value(p.shape, p.value) })
		return fmt.Sprintf("mod.Slice.from<%s>([%s])", f.typeOf(*s.element), items)
	case s.form != formScalar:
		// The keys are quoted because a field may be named like a keyword.
		return "{ " + s.list(v, func(p part) string { return asString(asField(p.name)) + ": " + f.value(p.shape, p.value) }) + " } as " + f.typeOf(s)
	case v.literal != "":
		return v.literal
	case s.kind == schema.KindAsset || s.kind == schema.KindEntity:
		// A schema has the hash of the id, and not the id.
		return fmt.Sprintf("%#x", v.bits)
	}
	return fmt.Sprintf("reinterpret<f%d>(u%[1]d(%#x))", 8*s.kind.Size(), v.bits)
}
