package scenario

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

func TestRulesPassWithARestartAfterEachStep(t *testing.T) {
	mods, _ := filepath.Glob(rules + "/*")
	if testing.Short() {
		mods = mods[:1]
	}
	for _, mod := range mods {
		files, _ := filepath.Glob(filepath.Join(mod, "tests", "*.json"))
		restarting := map[string]string{}
		for _, path := range files {
			var parsed map[string]any
			data, _ := os.ReadFile(path)
			if err := json.Unmarshal(data, &parsed); err != nil {
				t.Fatal(err)
			}
			var steps []any
			for _, step := range parsed["Steps"].([]any) {
				steps = append(steps, step, map[string]bool{"Restart": true})
			}
			parsed["Steps"] = steps
			text, _ := json.Marshal(parsed)
			restarting["tests/"+filepath.Base(path)] = string(text)
		}
		if report := run(t, write(t, withoutTests(t, mod), restarting), dataOptions()); report.Failed > 0 || report.Passed != len(files) || len(files) == 0 {
			t.Error(report)
		}
	}
}

func TestWhatARestartKeeps(t *testing.T) {
	mod := write(t, t.TempDir(), map[string]string{
		"manifest.json":                     `{"Group": "test", "Name": "vigour", "Version": "1.0.0"}`,
		"Server/Entity/Effects/Vigour.json": `{"Duration": 1, "RawStatModifiers": {"Health": [{"Amount": 50, "CalculationType": "Additive", "Target": "Max"}]}}`,
	})
	checkOutcomes(t, mod, dataOptions(), map[string]outcome{
		"health above the base maximum": passes(`{"Spawn": "hero"}, {"Apply": "Vigour", "To": "hero"}, {"Set": "hero", "Stats": {"Health": 140}}, {"Restart": true},
			{"Expect": "hero", "Stats": {"Health": 140}, "Max": {"Health": 150}}, {"Tick": 31}, {"Expect": "hero", "Stats": {"Health": 100}}`),
		"events heard before it": passes(`{"Spawn": "hero"}, {"Apply": "Vigour", "To": "hero"}, {"Restart": true}, {"ExpectEvent": "EffectApplied"}`),
		"why an entity has gone": fails(`{"Spawn": "hero"}, {"Tick": 2}, {"Despawn": "hero"}, {"Restart": true}, {"Expect": "hero", "Dead": false}`, "removed on tick 2"),
	})
}
