package modhost_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/zip"

	"github.com/modhost/modhost"
)

const module = "github.com/modhost/modhost"

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	list := exec.Command("go", append([]string{"list"}, args...)...)
	list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=1"), t.Output()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

// In another module, `go mod tidy` fetches what is needed by the tests of every package that it imports, however indirectly.
func TestEmbeddersFetchNeitherWasmtimeNorNATS(t *testing.T) {
	notForEmbedders := regexp.MustCompile(`^` + module + `/(internal|cmd|examples|mods|conformance|web|host/wasmtime|host/cluster|sdk/(assemblyscript|c|rust|zig|go/sdktest))(/|$)`)
	public := slices.DeleteFunc(goList(t, "./..."), notForEmbedders.MatchString)
	if !slices.Contains(public, module+"/host") {
		t.Fatalf("found only %v", public)
	}
	var imported []string
	for _, name := range goList(t, append([]string{"-deps"}, public...)...) {
		if strings.HasPrefix(name, module) {
			imported = append(imported, name)
		}
	}
	heavy := regexp.MustCompile(`\S*(wasmtime-go|nats-io|chromedp)\S*`)
	for _, line := range goList(t, append([]string{"-deps", "-test", "-f", `{{.ImportPath}}: {{join .Imports " "}}`}, imported...)...) {
		if importer, imports, _ := strings.Cut(line, ": "); strings.HasPrefix(importer, module) && heavy.MatchString(imports) {
			t.Errorf("%s imports %s; move that, or the test that leads to it, to a package that embedders do not import", importer, heavy.FindString(imports))
		}
	}
}

// `go install` of a version builds from the module's zip, which leaves out links, some names, and folders with a go.mod.
func TestTheModulesZipHasAllThatTheCommandEmbeds(t *testing.T) {
	checked, _ := zip.CheckDir(".") // a checkout's build products may be too large for a zip, and are never in one
	for _, file := range checked.Invalid {
		if exec.Command("git", "ls-files", "--error-unmatch", file.Path).Run() == nil {
			t.Errorf("no module's zip can be made: %v", file)
		}
	}
	embedded := goList(t, "-deps", "-f", `{{if and .Module .Module.Main}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`, "./cmd/modhost")
	root, _ := os.Getwd()
	for _, file := range embedded {
		if inside, _ := filepath.Rel(root, file); !slices.Contains(checked.Valid, inside) {
			t.Errorf("the zip lacks %s", file)
		}
	}
	if len(embedded) < 100 {
		t.Errorf("found only %v", embedded)
	}
}

func TestTheCommandHasEveryFileOfTheGame(t *testing.T) {
	mods, _ := fs.Glob(os.DirFS("."), "mods/*/manifest.json")
	for _, manifest := range mods {
		if !strings.Contains(read(t, manifest), `"Group": "modhost"`) {
			continue // someone's own
		}
		err := fs.WalkDir(os.DirFS("."), path.Dir(manifest), func(file string, entry fs.DirEntry, err error) error {
			if _, missing := fs.Stat(modhost.GameSources, file); err == nil && missing != nil && path.Ext(file) != ".wasm" && entry.Name()[0] != '.' {
				t.Errorf("embed_game.go lacks %s", file)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}
