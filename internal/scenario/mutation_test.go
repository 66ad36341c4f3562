package scenario

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// mutate calls emit once for each value under node, with that one value altered in place.
func mutate(node any, replace func(any), emit func()) {
	try := func(other any) {
		replace(other)
		emit()
		replace(node)
	}
	switch node := node.(type) {
	case map[string]any:
		try(nil)
		for key, value := range node {
			mutate(value, func(v any) { node[key] = v }, emit)
		}
	case float64:
		try(node + 1)
		try(node - 0.002)
	case bool:
		try(!node)
	case string:
		try(node + "x")
		try(nil)
	}
}

// opposites gives, for a key that is expected to be null, a value that would be valid there.
var opposites = map[string]any{"TicksLeft": 0.0, "Killer": "hero", "Caster": "hero"}

func mutateNulls(object map[string]any, emit func()) {
	for key, value := range object {
		if inner, ok := value.(map[string]any); ok {
			mutateNulls(inner, emit)
		} else if value == nil {
			if object[key] = opposites[key]; object[key] == nil {
				object[key] = map[string]any{}
			}
			emit()
			object[key] = nil
		}
	}
}

func mutateStep(step map[string]any, emit func()) {
	mutateNulls(step, emit)
	for key, value := range step {
		switch key {
		case "Stats", "Max", "Effects", "Components", "Fields":
			for id, expected := range value.(map[string]any) {
				mutate(expected, func(v any) { value.(map[string]any)[id] = v }, emit)
			}
		case "HasTags", "LacksTags":
			opposite := map[string]string{"HasTags": "LacksTags", "LacksTags": "HasTags"}[key]
			for _, tag := range value.([]any) {
				before, had := step[opposite]
				step[opposite] = []any{tag}
				emit()
				if step[opposite] = before; !had {
					delete(step, opposite)
				}
			}
		default:
			mutate(value, func(v any) { step[key] = v }, emit)
		}
	}
}

// checkMutants runs a mod's scenarios, which must pass, and then each with any one expected value altered, which must fail.
func checkMutants(t *testing.T, mod string, options Options) {
	files, _ := filepath.Glob(filepath.Join(mod, "tests", "*.json"))
	if report := run(t, mod, options); report.Failed > 0 || report.Passed != len(files) {
		t.Fatal(report)
	}
	mutants := map[string]string{}
	for _, path := range files {
		var parsed struct {
			TickRate *int
			Steps    []map[string]any
		}
		data, _ := os.ReadFile(path)
		if err := json.Unmarshal(data, &parsed); err != nil {
			t.Fatal(err)
		}
		for _, step := range parsed.Steps {
			for _, k := range kinds {
				if _, is := step[k.verb()]; is && strings.HasPrefix(k.verb(), "Expect") {
					mutateStep(step, func() {
						text, _ := json.Marshal(parsed)
						mutants[fmt.Sprintf("tests/%d-%s", len(mutants), filepath.Base(path))] = string(text)
					})
				}
			}
		}
	}
	report := run(t, write(t, withoutTests(t, mod), mutants), options)
	if report.Failed < len(files) || len(report.Tests) != len(mutants) {
		t.Errorf("of %d mutants: %s", len(mutants), report.Totals())
	}
	for _, result := range report.Tests {
		if result.Message == "" {
			t.Errorf("passed, although altered: %s", mutants["tests/"+filepath.Base(result.File)])
		}
	}
	t.Logf("%d mutants", len(mutants))
}

func TestRulesPassAndFailWhenAltered(t *testing.T) {
	for _, mod := range []string{"conditions", "damage", "stats", "timing"} {
		t.Run(mod, func(t *testing.T) { checkMutants(t, filepath.Join(rules, mod), dataOptions()) })
	}
}
