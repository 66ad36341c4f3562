package scenario

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

func TestRulesPassWithARestartAndAReloadAfterEachStep(t *testing.T) {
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
				steps = append(steps, step, map[string]bool{"Restart": true}, map[string]bool{"Reload": true})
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
		"events heard before it":      passes(`{"Spawn": "hero"}, {"Apply": "Vigour", "To": "hero"}, {"Restart": true}, {"ExpectEvent": "EffectApplied"}`),
		"events heard after a reload": passes(`{"Spawn": "hero"}, {"Reload": true}, {"Apply": "Vigour", "To": "hero"}, {"ExpectEvent": "EffectApplied", "Count": 1}`),
		"a kill by one who is offline": passes(`{"Join": "ann"}, {"Spawn": "wolf", "Stats": {"Health": 4}}, {"Apply": "Poison", "To": "wolf", "Caster": "ann"},
			{"Leave": "ann"}, {"Restart": true}, {"Tick": 60}, {"ExpectEvent": "Died", "To": "wolf", "Fields": {"Killer": null, "Player": "ann"}}`),
		"a killer's id stays on the server": passes(`{"Join": "ann"}, {"Join": "bob"}, {"Spawn": "wolf", "Components": {"Position": {}}}, {"Tick": 1},
			{"Damage": 100, "Cause": "Fire", "To": "wolf", "Attacker": "ann"}, {"Tick": 1}, {"ExpectEvent": "Died", "Fields": {"Player": "ann"}},
			{"ExpectTold": "Died", "To": "bob", "Fields": {"Killer": "ann", "Player": null}}`),
		"why an entity has gone": fails(`{"Spawn": "hero"}, {"Tick": 2}, {"Despawn": "hero"}, {"Restart": true}, {"Expect": "hero", "Dead": false}`, "removed on tick 2"),
	})
}
