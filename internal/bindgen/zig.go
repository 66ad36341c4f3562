package bindgen

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

func init() { emitters["zig"] = emitter{emit: emitZig} }

var (
	// zigReserved has the keywords, and the declaration that each type has beside its fields.
	zigReserved = strings.Fields(`modhost addrspace align allowzero and anyframe anytype asm break callconv catch comptime const
		continue defer else enum errdefer error export extern fn for if inline linksection noalias noinline nosuspend opaque or
		orelse packed pub resume return struct suspend switch test threadlocal try union unreachable var volatile while`)
	// zigTaken matches the further names that a field may have, but a declaration may not.
	zigTaken = regexp.MustCompile(`^(mod|declarations|[iuf][0-9]+|[iu]size|c_\w+|comptime_\w+|any(error|opaque)|bool|void|noreturn|type|true|false|null|undefined)$`)
	zigRoles = map[abi.Role]string{
		abi.RoleComponent: "component", abi.RoleEvent: "event", abi.RoleResource: "resource", abi.RoleSettings: "settings", abi.RoleAsset: "asset",
	}
)

func zigField(id ident) string { return avoiding(zigReserved, id.snake()) }

func zigNamespace(id ident) string {
	if zigTaken.MatchString(id.snake()) {
		return id.snake() + "_"
	}
	return zigField(id)
}

// emitZig writes one file, with a namespace for each dependency.
func emitZig(_ string, dependencies []*dependency) (output, error) {
	var file strings.Builder
	fmt.Fprintf(&file, "// %s\n// zig fmt: off\n\nconst mod = @import(\"modhost\");\n", generated)
	for _, d := range dependencies {
		fmt.Fprintf(&file, "\n/// The types of %s.\npub const %s = struct {\n", d.title, zigNamespace(d.name))
		file.WriteString(comments("    // %s\n\n", d.omitted))
		var names []string
		for _, t := range d.types {
			file.WriteString(zigType(t))
			names = append(names, t.name.pascal())
		}
		for _, t := range d.tables {
			file.WriteString(zigTable(t))
			names = append(names, t.name.pascal())
		}
		for _, s := range d.nested {
			fmt.Fprintf(&file, "    pub const %s = extern struct {\n%s    };\n\n", s.name.pascal(), zigFields(d, s, nil))
		}
		fmt.Fprintf(&file, "    /// All the types, for the mod's own `declarations`.\n    pub const declarations = .{ %s };\n};\n", strings.Join(names, ", "))
	}
	return output{files: map[string]string{"deps.zig": file.String()}, use: []string{`const deps = @import("deps.zig");`}}, nil
}

func zigType(t *dataType) string {
	text := fmt.Sprintf("    /// %s %s\n", t.name.pascal(), t.about)
	text += comments("    /// %s\n", t.omitted)
	info := ".name = " + bracedString(t.link) + ", .role = ." + zigRoles[t.role]
	if t.readOnly {
		info += ", .read_only = true"
	}
	if t.cancellable {
		info += ", .cancellable = true"
	}
	if t.audience != "" {
		info += ", .audience = ." + strings.ToLower(t.audience)
	}
	return text + fmt.Sprintf("    pub const %s = extern struct {\n%s        pub const modhost: mod.Type = .{ %s };\n    };\n\n",
		t.name.pascal(), zigFields(t.owner, &t.structure, t.defaults.items), info)
}

func zigTable(t *tableType) string {
	row := func(s *structure, defaults []value) string {
		return fmt.Sprintf("    pub const %s = struct {\n%s    };\n\n", s.name.pascal(), zigFields(t.owner, s, defaults))
	}
	text := fmt.Sprintf("    /// %s %s\n%s    pub const %[1]s = mod.Table(%[4]s, %s, %s, .{});\n\n",
		t.name.pascal(), t.about, comments("    /// %s\n", t.omitted), bracedString(t.link), zigTypeOf(t.owner, t.key), t.row.name.pascal())
	if key := t.keyStruct(); key != nil {
		text += row(key, nil)
	}
	return text + row(&t.row, t.defaults.items)
}

// zigFields gives every field a default.
func zigFields(in *dependency, s *structure, defaults []value) (text string) {
	for _, f := range s.parts(defaults) {
		text += fmt.Sprintf("        %s: %s = %s,\n", zigField(f.name), zigTypeOf(in, f.shape), zigValue(f.shape, f.value))
	}
	return text
}

func zigTypeOf(in *dependency, s shape) string {
	switch {
	case s.form == formText:
		return fmt.Sprintf("mod.Text(%d)", s.length)
	case s.form == formString:
		return "[]const u8"
	case s.form == formList && s.element.kind == schema.KindUint8:
		return "[]u8" // with const, it would be a string
	case s.form == formList:
		return "[]const " + zigTypeOf(in, *s.element)
	case s.form == formVec3:
		return "mod.Vec3"
	case s.form == formArray:
		return fmt.Sprintf("[%d]%s", s.length, zigTypeOf(in, *s.element))
	case s.form == formStruct:
		return s.nested.name.pascal()
	case s.hostKind != nil:
		return "mod.host." + s.hostKind.pascal() + "Id"
	case s.modKind != nil && s.modKind.owner == in:
		return "mod.Ref(" + s.modKind.name.pascal() + ")"
	case s.modKind != nil:
		return "mod.Ref(" + zigNamespace(s.modKind.owner.name) + "." + s.modKind.name.pascal() + ")"
	}
	return shortScalar(s.kind, "mod.")
}

func zigValue(s shape, v value) string {
	switch {
	case v.zero:
		return zigZero(s)
	case v.literal != "":
		return v.literal
	case s.form == formText:
		return ".of(" + bracedString(v.text) + ")"
	case s.form == formArray:
		return ".{ " + s.list(v, func(p part) string { return zigValue(p.shape, p.value) }) + " }"
	case s.form != formScalar:
		return ".{ " + s.list(v, func(p part) string { return "." + zigField(p.name) + " = " + zigValue(p.shape, p.value) }) + " }"
	case s.kind == schema.KindAsset || s.kind == schema.KindEntity:
		// A schema has the hash of the id, and not the id.
		return fmt.Sprintf("@enumFromInt(%#x)", v.bits)
	}
	return fmt.Sprintf("@bitCast(@as(u%d, %#x))", 8*s.kind.Size(), v.bits)
}

func zigZero(s shape) string {
	switch {
	case s.form == formArray:
		return "@splat(" + zigZero(*s.element) + ")"
	case s.form == formString || s.form == formList:
		return "&.{}"
	case s.form != formScalar:
		return ".{}"
	case s.kind == schema.KindBool:
		return "false"
	case s.kind == schema.KindEntity:
		return ".nobody"
	case s.kind == schema.KindAsset:
		return ".none"
	}
	return "0"
}
