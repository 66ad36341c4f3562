// Package assemblyscript_test covers what the conformance mod cannot: mistakes, and memory.
package assemblyscript_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// asc compiles a file of testdata.
func asc(t *testing.T, args ...string) (output string, err error) {
	t.Helper()
	testkit.Need(t, "asc")
	t.Parallel()
	sdk := t.TempDir()
	testkit.Must(t, testkit.CopySources(".", sdk))
	cmd := exec.Command("asc", append(args, "--noColors")...)
	cmd.Dir = filepath.Join(sdk, "testdata")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// build returns a mods directory that holds one mod, and these limits.
func build(t *testing.T, source, limits string) string {
	t.Helper()
	dir := t.TempDir()
	mod := filepath.Join(dir, "mod")
	if output, err := asc(t, source, "--outFile", filepath.Join(mod, "mod.wasm")); err != nil || output != "" {
		t.Fatalf("asc: %v\n%s", err, output)
	}
	testkit.Write(t, filepath.Join(mod, "manifest.json"), `{"Group": "test", "Name": "mod", "Version": "1.0.0", "Wasm": "mod.wasm"}`)
	testkit.Write(t, filepath.Join(dir, "modhost.json"), `{"Limits": {`+limits+`}}`)
	return dir
}

// The mod makes some 40 MB of garbage, and may have 2.
func TestValuesAndGarbage(t *testing.T) {
	dir := build(t, "values.ts", `"MemoryBytes": 2097152`)
	want := []string{
		"abcde abcd a😀 ab x hidden", "16 7 200", "9 1.5", "4.0 5.0 1.0 0.0", "1.0 4.0 12.0 7.0", "Health", "traced 1.0, 2.5", "true",
	}
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		g := modtest.Play(t, dir, host.Options{Engine: engine}, 20_000)
		if faults, lines := g.Faults(), g.Lines(); len(faults) > 0 || !slices.Equal(lines, want) {
			t.Errorf("got the faults %v and the log\n%q, want\n%q", faults, lines, want)
		}
	})
}

func TestFaultsSayWhatAndWhere(t *testing.T) {
	dir := build(t, "faults.ts", `"Faults": 100`)
	want := []string{
		"faults.ts:17:23: out of luck",
		"faults.ts:18:3: assertion failed",
		"index -1 is outside a slice of length 2",
		"move the call to the top level",
		"an enum field holds 0 to 255",
		"3 elements do not fit in 2",
		"addScaled got 4 and 5 floats",
		"a slice cannot have -1 elements",
	}
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		faults := modtest.Play(t, dir, host.Options{Engine: engine}, len(want)+1).Faults()
		if len(faults) != len(want) {
			t.Fatalf("want %d faults, got %v", len(want), faults)
		}
		for i, fault := range faults {
			if !strings.Contains(fault.Error, want[i]) || !strings.Contains(fmt.Sprint(fault.Stack), "faults/blunder") {
				t.Errorf("want %q in blunder, got %q at %v", want[i], fault.Error, fault.Stack)
			}
		}
	})
}

func TestWrongDeclarerIsALoadError(t *testing.T) {
	dir := build(t, "misdeclared.ts", "")
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		const want = `"mourn" is declared with system(), but its parameters are those of handler()`
		if _, err := modtest.Open(t, dir, host.Options{Engine: engine}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	})
}

func TestNamesMayHoldAnyCharacter(t *testing.T) {
	testkit.OnlyExercises(t, "asc")
	dir := build(t, "names.ts", "")
	if modtest.Play(t, dir, host.Options{}, 0).World().Type("test:mod/Nowé\u2028\u2029😀\"\\") == nil {
		t.Error("the type lost its name")
	}
}

// asc checks only what is called, and no mod calls every command and look-up.
func TestEveryBindingCompiles(t *testing.T) {
	bindings, err := os.ReadFile("modhost/tick_gen.ts")
	testkit.Must(t, err)
	imports, _, _ := strings.Cut(strings.ReplaceAll(string(bindings), `"./`, `"modhost/`), "/**")
	source := imports + "import { Tick } from \"modhost\";\n"
	methods := regexp.MustCompile(`(?m)^  (\w+)\((.*)\): .* \{$`).FindAllStringSubmatch(string(bindings), -1)
	for _, m := range methods {
		parameters := regexp.MustCompile(`Fields<(\w+)>`).ReplaceAllString(m[2], "$1")
		arguments := regexp.MustCompile(`: [^,]+`).ReplaceAllString(parameters, "")
		source += fmt.Sprintf("export function %s(t: Tick, %s): void { t.%[1]s(%[3]s); }\n", m[1], parameters, arguments)
	}
	path := filepath.Join(t.TempDir(), "all.ts")
	testkit.Write(t, path, source)
	if output, err := asc(t, path, "--noEmit", "--optimizeLevel", "0"); err != nil || len(methods) == 0 {
		t.Errorf("with %d methods: %v\n%s", len(methods), err, output)
	}
}

func TestTransformPointsAtMistakes(t *testing.T) {
	testkit.OnlyExercises(t, "asc")
	output, err := asc(t, "rejected.ts", "--noEmit")
	if err == nil {
		t.Fatal("it compiled")
	}
	source, err := os.ReadFile("testdata/rejected.ts")
	testkit.Must(t, err)
	reports := strings.Split(output, "ERROR ")[1:]
	for i, line := range strings.Split(string(source), "\n") {
		_, words, ok := strings.Cut(line, "// error: ")
		place := fmt.Sprintf("rejected.ts(%d,", i+2)
		if ok && !slices.ContainsFunc(reports, func(r string) bool { return strings.Contains(r, words) && strings.Contains(r, place) }) {
			t.Errorf("no %q at %s in\n%s", words, place, output)
		}
	}
}
