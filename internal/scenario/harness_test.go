package scenario

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
)

const rules = "../../testdata/rules"

func dataOptions() Options {
	return Options{Game: game.Options{Engine: sandbox.Wazero(), Logger: slog.New(slog.DiscardHandler)}}
}

func run(t testing.TB, dir string, options Options) *Report {
	t.Helper()
	report, err := Run(dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func write(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// withoutTests copies a mod, leaving its scenarios behind.
func withoutTests(t testing.TB, mod string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(mod)); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(filepath.Join(dir, folder)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// outcome is a list of steps, and what its failure must say. With nothing to say, it must pass.
type outcome struct {
	steps string
	says  []string
}

func passes(steps string) outcome                { return outcome{steps: steps} }
func fails(steps string, says ...string) outcome { return outcome{steps, says} }

// checkOutcomes runs each case as a scenario of mod, in which the steps start on line 2.
func checkOutcomes(t *testing.T, mod string, options Options, cases map[string]outcome) {
	t.Helper()
	dir := withoutTests(t, mod)
	for name, c := range cases {
		write(t, dir, map[string]string{"tests/" + name + ".json": "{\"Steps\": [\n" + c.steps + "]}"})
	}
	report := run(t, dir, options)
	if len(report.Tests) != len(cases) {
		t.Fatalf("ran %d of %d:\n%s", len(report.Tests), len(cases), report)
	}
	for _, result := range report.Tests {
		says := cases[result.Test].says
		if says == nil && result.Message != "" {
			t.Errorf("%s failed:\n%s", result.Test, result.Message)
		}
		for _, text := range says {
			if !strings.Contains(result.Message, text) {
				t.Errorf("%s: want %q in:\n%s", result.Test, text, result.Message)
			}
		}
	}
}
