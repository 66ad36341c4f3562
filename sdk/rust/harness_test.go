// Package rust_test builds the mods in testdata and runs them on every engine.
package rust_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
)

const target = "wasm32-unknown-unknown"

// scratch holds a copy of the sources, laid out as the checkout is, and what is built from them.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "modhost-rust"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// build works on a copy, because reading the sources here tells Go's test cache about them.
var build = sync.OnceValue(func() error {
	for _, dir := range []string{"sdk/rust", "examples/rust"} {
		if err := os.CopyFS(filepath.Join(scratch, dir), withoutBuilds{os.DirFS("../../" + dir)}); err != nil {
			return err
		}
	}
	return errors.Join(
		cargo("sdk/rust/testdata", "build", "--release", "--examples"),
		cargo("sdk/rust/testdata", "build", "--release", "--package", "modhost"),
		cargo("examples/rust", "build", "--release"))
})

// withoutBuilds hides cargo's output folders.
type withoutBuilds struct{ fs.FS }

func (w withoutBuilds) ReadDir(name string) ([]fs.DirEntry, error) {
	if filepath.Base(name) == "target" {
		return nil, nil
	}
	return fs.ReadDir(w.FS, name)
}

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
	library, _ := exec.Command("rustc", "--print", "target-libdir", "--target", target).Output()
	if _, err := os.Stat(strings.TrimSpace(string(library))); err != nil {
		testkit.Missing(t, "Rust's target "+target)
	}
	must(t, build())
	return filepath.Join(scratch, "target", target, "release", name)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// modsDir installs mods from testdata, each depending on the one before.
func modsDir(t *testing.T, names ...string) string {
	t.Helper()
	dir, dependencies := t.TempDir(), ""
	for _, name := range names {
		mod := filepath.Join(dir, name)
		if err := os.CopyFS(mod, os.DirFS(filepath.Join("testdata", name))); !errors.Is(err, fs.ErrNotExist) {
			must(t, err)
		}
		must(t, os.MkdirAll(mod, 0o755))
		manifest := fmt.Appendf(nil, `{"Group": "test", "Name": %q, "Version": "1.0.0", "Wasm": "mod.wasm", "Dependencies": {%s}}`, name, dependencies)
		must(t, os.WriteFile(filepath.Join(mod, "manifest.json"), manifest, 0o644))
		install(t, built(t, "examples/"+name+".wasm"), mod)
		dependencies = fmt.Sprintf(`"test:%s": "*"`, name)
	}
	return dir
}

func install(t *testing.T, module, mod string) {
	t.Helper()
	code, err := os.ReadFile(module)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(mod, "mod.wasm"), code, 0o644))
}

// game is a host whose mods' log is kept.
type game struct {
	*host.Host
	log bytes.Buffer
}

func open(t *testing.T, engine host.Engine, dir string) (*game, error) {
	g := &game{}
	var err error
	g.Host, err = host.Open(dir, host.Options{
		Engine: engine, Seed: 1, CacheDir: filepath.Join(scratch, "cache"), Logger: slog.New(slog.NewJSONHandler(&g.log, nil)),
	})
	if err == nil {
		t.Cleanup(g.Close)
	}
	return g, err
}

func play(t *testing.T, engine host.Engine, dir string, ticks int) *game {
	t.Helper()
	g, err := open(t, engine, dir)
	must(t, err)
	for range ticks {
		g.Step()
	}
	return g
}

// lines returns what the mods logged.
func (g *game) lines(t *testing.T) (lines []string) {
	t.Helper()
	for line := range bytes.Lines(g.log.Bytes()) {
		var record struct{ Msg, Mod string }
		must(t, json.Unmarshal(line, &record))
		if record.Mod != "" {
			lines = append(lines, record.Msg)
		}
	}
	return lines
}

// wantLog compares the log with the lines of want, whose indentation does not count.
func (g *game) wantLog(t *testing.T, want string) {
	t.Helper()
	want = strings.ReplaceAll(strings.TrimSpace(want), "\t", "")
	if got := strings.Join(g.lines(t), "\n"); got != want {
		t.Errorf("the log is\n%s\n\nand should be\n%s", got, want)
	}
}

// wantFaults takes a part of each fault's text.
func (g *game) wantFaults(t *testing.T, parts ...string) {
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
