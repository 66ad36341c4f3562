package c

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// files are a mod's, by name.
type files map[string]string

// folder reads a mod's sources, and gives its .c files the extension ext.
func folder(t *testing.T, dir, ext string) files {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.[ch]*"))
	testkit.Must(t, err)
	all := files{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		testkit.Must(t, err)
		name := filepath.Base(path)
		if stem, ok := strings.CutSuffix(name, ".c"); ok {
			name = stem + ext
		}
		all[name] = string(text)
	}
	return all
}

func inBothLanguages(t *testing.T, test func(t *testing.T, ext string)) {
	for _, ext := range []string{".c", ".cpp"} {
		t.Run(ext[1:], func(t *testing.T) { test(t, ext) })
	}
}

// tryBuild builds a mod as `modhost build` does, with warnings as errors, and returns its folder.
func tryBuild(t *testing.T, sources files, flags ...string) (string, error) {
	t.Helper()
	testkit.Need(t, "zig")
	sdk, err := os.Getwd()
	testkit.Must(t, err)
	dir := t.TempDir()
	sources["compile_flags.txt"] = strings.Join(append(flags, "-I"+sdk, "-Wall", "-Wextra", "-Werror"), "\r\n")
	sources["manifest.json"] = `{"Group": "test", "Name": "c", "Version": "1.0.0", "Wasm": "mod.wasm", "Build": "c"}`
	for name, text := range sources {
		testkit.Write(t, filepath.Join(dir, name), text)
	}
	return dir, modtest.Build(dir, dir)
}

func build(t *testing.T, sources files, flags ...string) string {
	t.Helper()
	dir, err := tryBuild(t, sources, flags...)
	testkit.Must(t, err)
	return dir
}

func play(t *testing.T, dir string, ticks int) ([]host.Fault, map[string][]string) {
	t.Helper()
	g := modtest.Play(t, dir, host.Options{Workers: 1, ConfigFile: modtest.Config(t, `"Limits": {"Faults": 100}`)}, ticks)
	return g.Faults(), g.Topics(": ")
}
