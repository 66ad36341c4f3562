// Command portable type-checks the module, with its tests, as a pure-Go build for each system that has a release.
// It takes seconds on a cold cache, where compiling takes minutes for each.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// targets has each system and each processor. The tests cover linux/amd64.
var targets = []string{"windows/amd64", "darwin/arm64", "linux/arm64"}

func main() {
	failed := false
	for _, target := range targets {
		for _, problem := range check(target) {
			fmt.Fprintf(os.Stderr, "%s: %s\n", target, problem)
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

// check looks at the packages under the current folder.
func check(target string) (problems []string) {
	root, err := os.Getwd()
	if err != nil {
		return []string{err.Error()}
	}
	system, processor, _ := strings.Cut(target, "/")
	own, err := packages.Load(&packages.Config{
		// With NeedDeps and NeedSyntax, all types come from source, and nothing is compiled.
		Mode:  packages.NeedImports | packages.NeedDeps | packages.NeedSyntax | packages.NeedTypes,
		Env:   append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0"),
		Tests: true,
		ParseFile: func(files *token.FileSet, name string, source []byte) (*ast.File, error) {
			file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
			if file != nil && strings.HasSuffix(name, ".go") && !strings.HasPrefix(name, root+string(filepath.Separator)) {
				dropBodies(file)
			}
			return file, err
		},
	}, "./...")
	if err != nil {
		return []string{err.Error()}
	}
	for _, p := range own {
		for _, problem := range p.Errors {
			problems = append(problems, problem.Error())
		}
	}
	slices.Sort(problems)
	return slices.Compact(problems) // a package is checked again with its tests
}

// dropBodies leaves what importers need of another module's file. That gives it errors of its own, which are not reported.
func dropBodies(file *ast.File) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
}
