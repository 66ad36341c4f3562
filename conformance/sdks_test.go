package conformance_test

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/internal/conformance/suite"
	"github.com/modhost/modhost/internal/modbuild"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
)

var update = flag.Bool("update", false, "rewrite the suite's expected values from the Go version")

const expectedFile = "../internal/conformance/suite/expected.jsonl"

// scratch lasts for all the tests. It holds a copy of what the mods need from the checkout, and the compiled code.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "conformance-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

func cacheDir() string { return filepath.Join(scratch, "cache") }

var copyCheckout = sync.OnceValue(func() error {
	for _, name := range []string{"go.mod", "go.sum", "schema", "sdk", "conformance"} {
		if err := copySources(filepath.Join("..", name), filepath.Join(scratch, name)); err != nil {
			return err
		}
	}
	return nil
})

// copySources leaves out what earlier builds made.
func copySources(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := to + strings.TrimPrefix(path, from)
		switch {
		case err != nil || strings.HasSuffix(path, ".wasm"):
			return err
		case entry.Name() == "target" || entry.Name() == "node_modules" || entry.Name() == ".zig-cache":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(target, content, 0o600)
	})
}

// missingProgram matches what modbuild says of a compiler, and a shell of a command line.
var missingProgram = regexp.MustCompile("there is no `([^`]+)` on PATH|(\\S+): (?:command )?not found")

var built = map[string][]byte{}

// build builds the copy of a folder as `modhost build` would, once.
func build(t *testing.T, folder string) []byte {
	t.Helper()
	if wasm := built[folder]; wasm != nil {
		return wasm
	}
	must(t, copyCheckout())
	var problems problem.List
	mods, err := modbuild.Find(filepath.Join(scratch, "conformance", folder), &problems)
	must(t, err)
	results := modbuild.Build(t.Context(), mods, modbuild.Progress{Started: func(*pack.Mod) {}, Finished: func(modbuild.Result) {}}, &problems)
	if len(results) != 1 {
		t.Fatalf("%s must be one mod with a Build setting: %v", folder, problems.Err())
	}
	if err := problems.Err(); err != nil {
		if program := missingProgram.FindStringSubmatch(err.Error() + results[0].Output); program != nil {
			testkit.Missing(t, program[1]+program[2])
		}
		t.Fatalf("%v\n%s", err, results[0].Output)
	}
	built[folder], err = os.ReadFile(results[0].Wasm)
	must(t, err)
	return built[folder]
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestExpectedValuesAreTheGoVersions(t *testing.T) {
	derived, err := suite.Expected(build(t, "go"), sandbox.Wazero(), cacheDir())
	must(t, err)
	if *update {
		must(t, os.WriteFile(expectedFile, derived, 0o600))
	}
	stored, err := os.ReadFile(expectedFile)
	must(t, err)
	if !bytes.Equal(stored, derived) {
		t.Error("the Go version no longer gives the expected values; if that is meant, run go test ./conformance -update")
	}
}

func TestSDKs(t *testing.T) {
	if *update {
		t.Skip("this binary holds the old expected values; run the tests again")
	}
	manifests, err := filepath.Glob("*/manifest.json")
	must(t, err)
	for _, manifest := range manifests {
		folder := filepath.Dir(manifest)
		t.Run(folder, func(t *testing.T) {
			report, err := suite.Run(build(t, folder), engines.All(), cacheDir())
			must(t, err)
			if report.Failed > 0 {
				t.Error(report)
			}
		})
	}
}
