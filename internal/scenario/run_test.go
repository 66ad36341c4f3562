package scenario

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"
)

func manifest(name, more string) string {
	return fmt.Sprintf(`{"Group": "t", "Name": %q, "Version": "1.0.0", %s}`, name, more)
}

func applies(effect string) string {
	return fmt.Sprintf(`{"Steps": [%s {"Apply": %q, "To": "hero"}, {"Expect": "hero", "Effects": {%[2]q: {"TicksLeft": 30}}}]}`, hero, effect)
}

func summarize(report *Report) (lines []string) {
	for _, result := range report.Tests {
		lines = append(lines, fmt.Sprintf("%s %v", result.Test, result.Message == ""))
	}
	return lines
}

func TestEachModIsTestedWithItsDependenciesOnly(t *testing.T) {
	dir := write(t, t.TempDir(), map[string]string{
		"modhost.json":                        `{"TickRate": 5, "Disable": ["t:base"]}`,
		"base/manifest.json":                  manifest("base", ""),
		"base/Server/Entity/Effects/Wet.json": `{"Duration": 1}`,
		"base/tests/own.json":                 applies("Wet"),
		"broken/manifest.json":                manifest("broken", `"Dependencies": {"t:missing": "*"}`),
		"broken/tests/unloaded.json":          applies("Wet"),
		"child/manifest.json":                 manifest("child", `"Dependencies": {"t:base": "*"}`),
		"child/tests/inherited.json":          applies("Wet"),
		"notes/readme.txt":                    "",
		"off/manifest.json":                   manifest("off", `"DisabledByDefault": true`),
		"off/tests/unrelated.json":            applies("Wet"),
		"untested/manifest.json":              manifest("untested", `"Wasm": "mod.wasm"`),
	})
	only := dataOptions()
	only.Only = regexp.MustCompile("^own$")
	for _, c := range []struct {
		dir     string
		options Options
		want    []string
	}{
		{dir, dataOptions(), []string{"own true", "unloaded false", "inherited true", "unrelated false", "t:untested loads false"}},
		{filepath.Join(dir, "child") + "/", dataOptions(), []string{"inherited true"}},
		{dir, only, []string{"own true"}},
	} {
		if report := run(t, c.dir, c.options); !slices.Equal(summarize(report), c.want) {
			t.Errorf("want %q, got:\n%s", c.want, report)
		}
	}
	if report := run(t, filepath.Join(dir, "broken"), dataOptions()); !strings.Contains(report.Failures[0].Message, "needs t:missing") {
		t.Error(report)
	}
}

func TestTheScenariosSeedComesBeforeTheCommands(t *testing.T) {
	steps := `"Steps": [` + hero + `{"Apply": "Luck", "To": "hero"}, {"Tick": 1},` + healthy + `]}`
	dir := write(t, t.TempDir(), map[string]string{
		"manifest.json":                   manifest("a", ""),
		"Server/Entity/Effects/Luck.json": `{"DamageCalculator": {"BaseDamage": {"Fire": 50}, "RandomPercentageModifier": 0.5}}`,
		"tests/1.json":                    `{"Seed": 0,` + steps,
		"tests/2.json":                    `{` + steps,
	})
	rolls := func(seed uint64) (got []string) {
		options := dataOptions()
		options.Game.Seed = seed
		for _, failure := range run(t, dir, options).Failures {
			got = append(got, regexp.MustCompile(`got \S+`).FindString(failure.Message))
		}
		return got
	}
	if zero, one := rolls(0), rolls(1); zero[0] != zero[1] || one[0] != zero[0] || one[1] == zero[1] {
		t.Errorf("with seed 0: %q; with seed 1: %q", zero, one)
	}
}

func TestReportsKeepUsersTextHarmless(t *testing.T) {
	var report Report
	report.add(Result{Mod: "a", Test: "fine"}, Result{Mod: "b", Test: "<\x1b[2J\nok", Message: "]]>\x00\nsecond", Log: []string{"\x07"}})
	if text := report.String(); strings.ContainsAny(text, "\x1b\x00\x07") || strings.Count(text, "\nok") != 0 {
		t.Errorf("%q", text)
	}
	var out bytes.Buffer
	var parsed junit.Testsuites
	if err := report.WriteJUnit(&out); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(out.Bytes(), &parsed); err != nil {
		t.Fatal(err)
	}
	if parsed.Tests != 2 || parsed.Failures != 1 || !strings.HasSuffix(parsed.Suites[1].Testcases[0].Failure.Data, "\nsecond") {
		t.Error(out.String())
	}
}
