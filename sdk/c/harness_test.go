package c

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/modbuild"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/testkit"
)

// files are a mod's, by name.
type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folder reads a mod's sources, and gives its .c files the extension ext.
func folder(t *testing.T, dir, ext string) files {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.[ch]*"))
	must(t, err)
	all := files{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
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
	must(t, err)
	dir := t.TempDir()
	sources["compile_flags.txt"] = strings.Join(append(flags, "-I"+sdk, "-Wall", "-Wextra", "-Werror"), "\r\n")
	sources["manifest.json"] = `{"Group": "test", "Name": "c", "Version": "1.0.0", "Wasm": "mod.wasm", "Build": "c"}`
	for name, text := range sources {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var problems problem.List
	mods, err := pack.List(dir, &problems)
	must(t, err)
	results := modbuild.Build(t.Context(), mods, modbuild.Progress{Started: func(*pack.Mod) {}, Finished: func(modbuild.Result) {}}, &problems)
	if err := problems.Err(); err != nil {
		return "", errors.Join(err, errors.New(results[0].Output))
	}
	return dir, nil
}

func build(t *testing.T, sources files, flags ...string) string {
	t.Helper()
	dir, err := tryBuild(t, sources, flags...)
	must(t, err)
	return dir
}

// transcript gathers the log's lines by the topic before their first colon.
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
	topic, rest, _ := strings.Cut(record.Message, ": ")
	r.topics[topic] = append(r.topics[topic], rest)
	return nil
}

func run(t *testing.T, dir string, ticks int) (*host.Host, *transcript, error) {
	t.Helper()
	seen := &transcript{topics: map[string][]string{}}
	config := filepath.Join(t.TempDir(), "modhost.json")
	must(t, os.WriteFile(config, []byte(`{"Limits": {"Faults": 100}}`), 0o600))
	h, err := host.Open(dir, host.Options{Logger: slog.New(seen), CacheDir: t.TempDir(), ConfigFile: config})
	if err != nil {
		return nil, nil, err
	}
	t.Cleanup(h.Close)
	for range ticks {
		h.Step()
	}
	return h, seen, nil
}
