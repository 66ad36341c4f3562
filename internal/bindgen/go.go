package bindgen

import (
	"errors"
	"fmt"
	"go/format"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

const goSDK = "github.com/modhost/modhost/sdk/go/mod"

func init() {
	emitters["go"] = emitter{emit: emitGo, cannotHold: func(f schema.Field) string {
		if f.Kind == schema.KindText && !slices.Contains([]int{8, 16, 32, 64, 128, 256}, f.Count) {
			return "a text in Go holds 8, 16, 32, 64, 128 or 256 bytes"
		}
		return ""
	}}
}

// emitGo writes a package for each dependency. Importing it declares the types.
func emitGo(dir string, dependencies []*dependency) (output, error) {
	out := output{files: map[string]string{}}
	base, err := goImportPath(dir)
	if err != nil {
		return out, err
	}
	for _, d := range dependencies {
		f := goFile{dependency: d, base: base + "/deps/", imports: map[string]bool{}}
		text, err := format.Source([]byte(f.text()))
		if err != nil {
			return out, err
		}
		out.files["deps/"+goPackage(d)+"/bindings_gen.go"] = string(text)
		out.use = append(out.use, fmt.Sprintf("import %q", f.base+goPackage(d)))
	}
	return out, nil
}

// goImportPath finds the module that dir is in, or is.
func goImportPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	for inner := ""; err == nil; dir, inner = filepath.Dir(dir), path.Join(filepath.Base(dir), inner) {
		if goMod, missing := os.ReadFile(filepath.Join(dir, "go.mod")); missing == nil {
			return path.Join(modfile.ModulePath(goMod), inner), nil
		}
		if dir == filepath.Dir(dir) {
			err = errors.New("the mod is in no Go module; run `go mod init` in its folder")
		}
	}
	return "", err
}

// goUnfitPackages are what bindings import, and names that mean something to the go command or to Windows.
var goUnfitPackages = strings.Fields(`mod math main init internal testdata vendor documentation con prn aux nul
	com1 com2 com3 com4 com5 com6 com7 com8 com9 lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9`)

func goPackage(d *dependency) string {
	name := d.name.lower()
	if token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		return name + "_"
	}
	return avoiding(goUnfitPackages, name)
}

type goFile struct {
	*dependency
	base    string
	imports map[string]bool
}

var goDeclarers = map[abi.Role]string{
	abi.RoleComponent: "Component[%s](%+q)", abi.RoleEvent: "Event[%s](%+q)", abi.RoleResource: "Resource[%s](%+q)",
	abi.RoleSettings: "Settings[%s](%+q)", abi.RoleAsset: `AssetKind[%s](%+q, "")`,
}

func (f goFile) text() string {
	var body, declarations, head strings.Builder
	body.WriteString(comments("\n// %s\n", f.omitted))
	for _, t := range f.types {
		f.imports[goSDK] = true
		name := t.name.pascal()
		fmt.Fprintf(&declarations, "mod."+goDeclarers[t.role]+"\n", name, t.link)
		fmt.Fprintf(&body, "\n// %s %s\n", name, t.about)
		body.WriteString(comments("// %s\n", t.omitted))
		body.WriteString(f.structure(&t.structure))
		body.WriteString(f.defaults(t, &t.structure))
	}
	for _, t := range f.tables {
		body.WriteString(f.table(t))
	}
	for _, s := range f.nested {
		fmt.Fprintf(&body, "\n// %s is part of another type.\n%s", s.name.pascal(), f.structure(s))
	}
	fmt.Fprintf(&head, "// %s\n\n// Package %s declares the types of %s.\npackage %[2]s\n\nimport (\n", generated, goPackage(f.dependency), f.title)
	for _, imported := range slices.Sorted(maps.Keys(f.imports)) {
		fmt.Fprintf(&head, "%q\n", imported)
	}
	return fmt.Sprintf("%s)\n\nfunc init() {\n%s}\n%s", &head, &declarations, &body)
}

func (f goFile) defaults(t *dataType, s *structure) string {
	if t.defaults.zero {
		return ""
	}
	return fmt.Sprintf("\n// %s returns the value that a new %s starts from.\nfunc %[1]s() %[2]s {\nreturn %s\n}\n",
		t.defaultName.pascal(), s.name.pascal(), f.value(shape{form: formStruct, nested: s}, t.defaults))
}

func (f goFile) table(t *tableType) string {
	f.imports[goSDK] = true
	name := t.name.pascal()
	text := fmt.Sprintf("\n// %s %s\n%svar %[1]s = mod.NewTable[%[4]s, %s](%+q)\n", name, t.about, comments("// %s\n", t.omitted), f.typeOf(t.key), t.row.name.pascal(), t.link)
	if key := t.keyStruct(); key != nil {
		text += fmt.Sprintf("\n// %s is a key of %s.\n%s", key.name.pascal(), name, f.structure(key))
	}
	return text + fmt.Sprintf("\n// %s is a row of %s.\n%s", t.row.name.pascal(), name, f.structure(&t.row)) + f.defaults(&t.dataType, &t.row)
}

func (f goFile) structure(s *structure) string {
	fields := ""
	for _, field := range s.fields {
		fields += fmt.Sprintf("\n%s %s", field.name.pascal(), f.typeOf(field.shape))
	}
	return fmt.Sprintf("type %s struct {%s}\n", s.name.pascal(), fields)
}

func (f goFile) typeOf(s shape) string {
	switch {
	case s.form == formText:
		return fmt.Sprintf("mod.Text[[%d]byte]", s.length)
	case s.form == formString:
		return "string"
	case s.form == formList:
		return "[]" + f.typeOf(*s.element)
	case s.form == formVec3:
		return "mod.Vec3"
	case s.form == formArray:
		return fmt.Sprintf("[%d]%s", s.length, f.typeOf(*s.element))
	case s.form == formStruct:
		return s.nested.name.pascal()
	case s.hostKind != nil:
		return "mod." + s.hostKind.pascal() + "ID"
	case s.modKind != nil && s.modKind.owner == f.dependency:
		return "mod.Ref[" + s.modKind.name.pascal() + "]"
	case s.modKind != nil:
		f.imports[f.base+goPackage(s.modKind.owner)] = true
		return "mod.Ref[" + goPackage(s.modKind.owner) + "." + s.modKind.name.pascal() + "]"
	case s.kind == schema.KindEntity:
		return "mod.Entity"
	case s.kind == schema.KindAsset:
		return "mod.Asset"
	}
	return s.kind.String()
}

func (f goFile) value(s shape, v value) string {
	switch {
	case s.form == formText:
		return fmt.Sprintf("mod.TextOf[[%d]byte](%+q)", s.length, v.text)
	case s.form != formScalar:
		return f.composite(s, v)
	case v.literal != "":
		return v.literal
	case s.kind == schema.KindAsset:
		return fmt.Sprintf("%#x", v.bits)
	}
	f.imports["math"] = true
	return fmt.Sprintf("math.Float%dfrombits(%#x)", 8*s.kind.Size(), v.bits)
}

func (f goFile) composite(s shape, v value) string {
	var parts []string
	for i, item := range v.items {
		switch {
		case item.zero:
		case s.form == formArray:
			parts = append(parts, strconv.Itoa(i)+": "+f.value(*s.element, item))
		default:
			parts = append(parts, s.fields()[i].name.pascal()+": "+f.value(s.fields()[i].shape, item))
		}
	}
	return f.typeOf(s) + "{" + strings.Join(parts, ", ") + "}"
}
