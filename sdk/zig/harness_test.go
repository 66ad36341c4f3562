// Package zig_test tests what the conformance mod cannot of the Zig SDK: panics, edge cases and compile errors.
package zig_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// zig runs the compiler in dir, and returns what it printed.
func zig(t *testing.T, dir string, args ...string) (string, error) {
	t.Helper()
	testkit.Need(t, "zig")
	cmd := exec.CommandContext(t.Context(), "zig", args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// prepare gives the mod in dir the arguments that a new mod has, and a copy of the SDK.
func prepare(t *testing.T, dir string) {
	t.Helper()
	testkit.Need(t, "zig")
	arguments, err := os.ReadFile("../../examples/zig/build.args")
	testkit.Must(t, err)
	testkit.Write(t, filepath.Join(dir, "build.args"), strings.ReplaceAll(string(arguments), "../../sdk/zig/", "sdk/"))
	testkit.Must(t, testkit.CopySources(".", filepath.Join(dir, "sdk")))
}

// build returns a built copy of a mod in testdata.
func build(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	testkit.Must(t, testkit.CopySources(filepath.Join("testdata", name), dir))
	prepare(t, dir)
	testkit.Must(t, modtest.Build(dir, dir))
	return dir
}

func play(t *testing.T, dir string, engine sandbox.Engine, ticks int) ([]host.Fault, map[string][]string) {
	t.Helper()
	g := modtest.Play(t, dir, host.Options{Engine: engine, Workers: 1}, ticks)
	return g.Faults(), g.Topics(" ")
}
