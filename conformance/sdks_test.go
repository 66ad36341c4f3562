package conformance_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/modhost/modhost/internal/conformance/suite"
	"github.com/modhost/modhost/internal/modbuild"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

var update = flag.Bool("update", false, "rewrite the suite's expected values from the Go version")

const expectedFile = "../internal/conformance/suite/expected.jsonl"

// scratch lasts for all the tests. It holds a copy of what the mods need from the checkout, and the compiled code.
var scratch string

func TestMain(m *testing.M) { modtest.Main(m, &scratch) }

func cacheDir() string { return filepath.Join(scratch, "cache") }

var copyCheckout = sync.OnceValue(func() error {
	for _, name := range []string{"go.mod", "go.sum", "schema", "sdk", "conformance"} {
		if err := testkit.CopySources(filepath.Join("..", name), filepath.Join(scratch, name)); err != nil {
			return err
		}
	}
	return nil
})

// missingProgram matches what modbuild says of a compiler, and a shell of a command line.
var missingProgram = regexp.MustCompile("there is no `([^`]+)` on PATH|(\\S+): (?:command )?not found")

var built = map[string][]byte{}

// build builds the copy of a folder as `modhost build` would, once.
func build(t *testing.T, folder string) []byte {
	t.Helper()
	if wasm := built[folder]; wasm != nil {
		return wasm
	}
	testkit.Must(t, copyCheckout())
	if folder == "rust" {
		testkit.Need(t, "cargo")
	}
	wasm, err := modbuild.Compile(t.Context(), filepath.Join(scratch, "conformance", folder))
	if program := missingProgram.FindStringSubmatch(fmt.Sprint(err)); program != nil {
		testkit.Missing(t, program[1]+program[2])
	}
	testkit.Must(t, err)
	built[folder] = wasm
	return wasm
}

func TestExpectedValuesAreTheGoVersions(t *testing.T) {
	derived, err := suite.Expected(build(t, "go"), sandbox.Wazero(), cacheDir())
	testkit.Must(t, err)
	if *update {
		testkit.Must(t, os.WriteFile(expectedFile, derived, 0o600))
	}
	stored, err := os.ReadFile(expectedFile)
	testkit.Must(t, err)
	if !bytes.Equal(stored, derived) {
		t.Error("the Go version no longer gives the expected values; if that is meant, run go test ./conformance -update")
	}
}

func TestSDKs(t *testing.T) {
	if *update {
		t.Skip("this binary holds the old expected values; run the tests again")
	}
	manifests, err := filepath.Glob("*/manifest.json")
	testkit.Must(t, err)
	for _, manifest := range manifests {
		folder := filepath.Dir(manifest)
		t.Run(folder, func(t *testing.T) {
			report, err := suite.Run(build(t, folder), engines.All(), cacheDir())
			testkit.Must(t, err)
			if report.Failed > 0 {
				t.Error(report)
			}
			for _, typ := range declarations(t, folder).Types {
				if name := typ.Schema.Name; name == "host/Equipment" || name == "host/Joined" {
					t.Errorf("it declares %s, which it does not use", name)
				}
			}
		})
	}
}
