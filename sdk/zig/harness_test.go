// Package zig_test tests what the conformance mod cannot of the Zig SDK: panics, edge cases and compile errors.
package zig_test

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// zig runs the compiler in dir, and returns what it printed.
func zig(t *testing.T, dir string, args ...string) (string, error) {
	t.Helper()
	testkit.Need(t, "zig")
	cmd := exec.CommandContext(t.Context(), "zig", args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// compile builds main.zig in dir with the arguments that a new mod has.
func compile(t *testing.T, dir, emit string) (string, error) {
	t.Helper()
	arguments, err := os.ReadFile("../../examples/zig/build.args")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "build.args"), []byte(strings.ReplaceAll(string(arguments), "../../sdk/zig/", "sdk/")), 0o600))
	must(t, os.CopyFS(filepath.Join(dir, "sdk"), os.DirFS(".")))
	return zig(t, dir, "build-exe", "@build.args", emit)
}

// build returns a built copy of a mod in testdata.
func build(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))))
	if output, err := compile(t, dir, "-femit-bin=mod.wasm"); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return dir
}

// transcript gathers the log's lines by their first word.
type transcript struct {
	sync.Mutex
	topics map[string][]string
}

func (r *transcript) Enabled(context.Context, slog.Level) bool { return true }
func (r *transcript) WithAttrs([]slog.Attr) slog.Handler       { return r }
func (r *transcript) WithGroup(string) slog.Handler            { return r }

func (r *transcript) Handle(_ context.Context, record slog.Record) error {
	r.Lock()
	defer r.Unlock()
	topic, rest, _ := strings.Cut(record.Message, " ")
	r.topics[topic] = append(r.topics[topic], rest)
	return nil
}

func run(t *testing.T, dir string, engine sandbox.Engine, ticks int) ([]host.Fault, map[string][]string) {
	t.Helper()
	lines := &transcript{topics: map[string][]string{}}
	h, err := host.Open(dir, host.Options{Engine: engine, Workers: 1, Logger: slog.New(lines), CacheDir: t.TempDir()})
	must(t, err)
	defer h.Close()
	for range ticks {
		h.Step()
	}
	return h.Faults(), lines.topics
}
