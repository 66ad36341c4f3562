package modhost_test

import (
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEachLibraryOpensWithItsPurposeAndHasAnExample(t *testing.T) {
	for _, line := range goList(t, "-find", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}} {{.Dir}}{{end}}`, "./...") {
		path, dir, _ := strings.Cut(line, " ")
		p, examples := readPackage(t, path, dir)
		if !strings.HasPrefix(p.Doc, "Package "+p.Name+" ") {
			t.Errorf("%s needs a comment that starts with \"Package %s\" and says what it is for", path, p.Name)
		}
		onlyForTests := len(p.Funcs)+len(p.Types)+len(p.Vars) == 0 || strings.HasPrefix(path, module+"/internal/testkit")
		counts := func(e *doc.Example) bool { return e.Output != "" }
		if !onlyForTests && !slices.ContainsFunc(examples, counts) {
			t.Errorf("%s needs an Example with an \"// Output:\" comment", path)
		}
	}
}

func readPackage(t *testing.T, path, dir string) (*doc.Package, []*doc.Example) {
	names, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range names {
		file, err := parser.ParseFile(positions, name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	examples := doc.Examples(files...)
	p, err := doc.NewFromFiles(positions, files, path)
	if err != nil {
		t.Fatal(err)
	}
	return p, examples
}
