// Package rust_test builds the mods in testdata and runs them on every engine.
package rust_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// scratch holds a copy of the sources, laid out as the checkout is, and what is built from them.
var scratch string

func TestMain(m *testing.M) { modtest.Main(m, &scratch) }

// build runs cargo itself, since one package holds all the mods.
var build = sync.OnceValue(func() error {
	for _, dir := range []string{"sdk/rust", "examples/rust"} {
		if err := testkit.CopySources("../../"+dir, filepath.Join(scratch, dir)); err != nil {
			return err
		}
	}
	return errors.Join(
		cargo("sdk/rust/testdata", "build", "--release", "--examples"),
		cargo("sdk/rust/testdata", "build", "--release", "--package", "modhost"),
		cargo("examples/rust", "build", "--release"))
})

func cargo(dir string, args ...string) error {
	cmd := exec.Command("cargo", args...)
	cmd.Dir = filepath.Join(scratch, dir)
	cmd.Env = append(cmd.Environ(), "CARGO_NET_OFFLINE=true", "CARGO_TARGET_DIR="+filepath.Join(scratch, "target"))
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("cargo %s in %s: %w\n%s", strings.Join(args, " "), dir, err, out)
	}
	return nil
}

// built returns the path of one of cargo's outputs.
func built(t *testing.T, name string) string {
	t.Helper()
	testkit.Need(t, "cargo")
	testkit.Must(t, build())
	return filepath.Join(scratch, "target", testkit.RustTarget, "release", name)
}

// modsDir installs mods from testdata, each depending on the one before.
func modsDir(t *testing.T, names ...string) string {
	t.Helper()
	dir, dependencies := t.TempDir(), ""
	for _, name := range names {
		mod := filepath.Join(dir, name)
		if err := os.CopyFS(mod, os.DirFS(filepath.Join("testdata", name))); !errors.Is(err, fs.ErrNotExist) {
			testkit.Must(t, err)
		}
		manifest := fmt.Sprintf(`{"Group": "test", "Name": %q, "Version": "1.0.0", "Wasm": "mod.wasm", "Dependencies": {%s}}`, name, dependencies)
		testkit.Write(t, filepath.Join(mod, "manifest.json"), manifest)
		install(t, built(t, "examples/"+name+".wasm"), mod)
		dependencies = fmt.Sprintf(`"test:%s": "*"`, name)
	}
	return dir
}

func install(t *testing.T, module, mod string) {
	t.Helper()
	code, err := os.ReadFile(module)
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(filepath.Join(mod, "mod.wasm"), code, 0o644))
}

func options(engine host.Engine) host.Options {
	return host.Options{Engine: engine, Seed: 1, CacheDir: filepath.Join(scratch, "cache")}
}

type game struct{ *modtest.Game }

func play(t *testing.T, engine host.Engine, dir string, ticks int) game {
	t.Helper()
	return game{modtest.Play(t, dir, options(engine), ticks)}
}

// wantLog compares the log with the lines of want, whose indentation does not count.
func (g game) wantLog(t *testing.T, want string) {
	t.Helper()
	want = strings.ReplaceAll(strings.TrimSpace(want), "\t", "")
	if got := strings.Join(g.Lines(), "\n"); got != want {
		t.Errorf("the log is\n%s\n\nand should be\n%s", got, want)
	}
}

// wantFaults takes a part of each fault's text.
func (g game) wantFaults(t *testing.T, parts ...string) {
	t.Helper()
	faults := g.Faults()
	if len(faults) != len(parts) {
		t.Fatalf("want %d faults, and got %v", len(parts), faults)
	}
	for i, part := range parts {
		if !strings.Contains(faults[i].Error, part) {
			t.Errorf("no %q in the fault %v", part, faults[i])
		}
	}
}
