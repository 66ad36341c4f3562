package zig_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
)

func TestUnits(t *testing.T) {
	testkit.OnlyExercises(t, "zig")
	t.Parallel()
	if output, err := zig(t, ".", "test", "tests.zig", "--cache-dir", t.TempDir()); err != nil || strings.Contains(output, "All 1 tests") {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestPanicsShowTheirMessageAndFunctions(t *testing.T) {
	t.Parallel()
	dir := build(t, "faults")
	engines.Each(t, func(t *testing.T, engine sandbox.Engine) {
		faults, _ := play(t, dir, engine, 1)
		for _, want := range []struct {
			system, message string
			frames          []string
		}{
			{"panics", "no luck on tick 1", []string{"main.complain", "main.panics"}},
			{"asserts", "reached unreachable code", []string{"main.asserts"}},
			{"overruns", "index out of bounds: index 5, len 0", []string{"main.overruns"}},
			{"overflows", "integer overflow", []string{"main.overflows"}},
			{"fails", "returned error.InvalidCharacter", nil},
		} {
			i := slices.IndexFunc(faults, func(f host.Fault) bool { return f.System == want.system })
			if i < 0 {
				t.Fatalf("%s did not fault: %v", want.system, faults)
			}
			frames := slices.DeleteFunc(slices.Clone(faults[i].Stack), func(name string) bool { return !strings.HasPrefix(name, "main.") })
			if !strings.HasSuffix(faults[i].Error, want.system+": "+want.message) || !slices.Equal(frames, want.frames) {
				t.Errorf("want %q at %v, got %v", want.message, want.frames, faults[i])
			}
		}
	})
}

func TestEdgeCasesAndSteadyMemory(t *testing.T) {
	t.Parallel()
	dir := build(t, "habits")
	engines.Each(t, func(t *testing.T, engine sandbox.Engine) {
		faults, lines := play(t, dir, engine, 40)
		if len(faults) > 0 {
			t.Fatal(faults)
		}
		for topic, want := range map[string]string{
			"handles":  "nobody new#3000",
			"long":     strings.Repeat("-", 2048-len("long ")),
			"printed":  "1",
			"warning:": "logged",
			"spatial":  "10 9 2",
			"crowd":    "3000 2 4",
			"markers":  "true false { false, true }",
			"empty":    "0 0 3001",
			"recipe":   "Flour 1",
		} {
			if !slices.Equal(lines[topic], []string{want}) {
				t.Errorf("%s: want %q, got %q", topic, want, lines[topic])
			}
		}
		if pages := lines["pages"]; len(pages) != 4 || pages[0] != pages[3] {
			t.Errorf("memory grew under a steady load: %v pages", pages)
		}
	})
}
