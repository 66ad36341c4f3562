package scenario

import "testing"

const (
	hero    = `{"Spawn": "hero"},`
	witch   = `{"Spawn": "witch"},`
	kill    = `{"Damage": 100, "Cause": "Fire", "To": "hero"},`
	healthy = `{"Expect": "hero", "Stats": {"Health": 100}}`
)

func TestStepsOnTheDeadAndTheGone(t *testing.T) {
	everything := `{"Apply": "Rot", "To": "witch"}, {"Damage": 1, "Cause": "Fire", "To": "witch"}, {"Remove": "Rot", "From": "witch"}, {"Clear": "witch"},`
	checkOutcomes(t, rules+"/damage", dataOptions(), map[string]outcome{
		"gone target": passes(hero + witch + `{"Despawn": "witch"},` + everything + `{"Despawn": "witch"}, {"Revive": "witch"},` + healthy),
		"dead target": passes(`{"Spawn": "witch", "Stats": {"Health": 0}},` + everything + `{"Expect": "witch", "Dead": true, "Killer": null}`),
		"lifeless":    passes(`{"Spawn": "witch", "Living": false},` + everything + `{"Expect": "witch", "Gone": false}`),
		"absent":      passes(hero + `{"Remove": "Rot", "From": "hero", "Behavior": "duration"},` + healthy),
		"no damage":   passes(hero + `{"Damage": -5, "Cause": "Fire", "To": "hero"}, {"Tick": 0},` + healthy),
		"gone caster": passes(hero + witch + `{"Despawn": "witch"}, {"Apply": "Rot", "To": "hero", "Caster": "witch"},
			{"Expect": "hero", "Effects": {"Rot": {"Caster": null}}}`),
		"gone attacker": passes(hero + witch + `{"Despawn": "witch"}, {"Damage": 100, "Cause": "Fire", "To": "hero", "Attacker": "witch"},
			{"Expect": "hero", "Dead": true, "Killer": null}`),
		"killer goes later": passes(hero + witch + `{"Damage": 100, "Cause": "Fire", "To": "hero", "Attacker": "witch"}, {"Despawn": "witch"},
			{"Expect": "hero", "Killer": "witch", "DeathReason": "server.general.damageCauses.fire"}`),
		"name used again": passes(hero + kill + `{"Despawn": "hero"},` + hero + healthy),
		"alive":           passes(hero + `{"Expect": "hero", "Killer": null, "DeathMessage": null, "DeathReason": "", "Model": null}`),
		"expect the gone": fails(hero+`{"Tick": 4}, {"Despawn": "hero"},`+healthy, "step 4: hero has gone", "removed on tick 4"),
		"set the gone":    fails(hero+`{"Despawn": "hero"}, {"Set": "hero", "Model": "Bat"},`+healthy, "step 3: hero has gone"),
		"heal the dead":   fails(hero+kill+`{"Set": "hero", "Stats": {"Health": 100}},`+healthy, "step 3: the entity is dead"),
		"stats of a rock": fails(`{"Spawn": "hero", "Living": false},`+healthy, "hero is not a living entity"),
		"rock with stats": fails(`{"Spawn": "hero", "Living": false, "Model": "Rock"},`+healthy, "only a living entity has"),
	})
}

func TestFailuresSayWhereWhatAndWhy(t *testing.T) {
	checkOutcomes(t, rules+"/conditions", dataOptions(), map[string]outcome{
		"stat": fails(hero+"\n"+`{"Expect": "hero",`+"\n"+`"Stats": {"Health": 99.998}, "Dead": true}`,
			"stat.json:4: step 2: hero: Stats.Health: expected 99.998, got 100\n    Health is 100", "hero: Dead: expected true, got false"),
		"tolerance": passes(hero + `{"Expect": "hero", "Stats": {"health": 99.999}, "Max": {"Health": 100.001}}`),
		"refused": fails(hero+`{"Apply": "Frenzy", "To": "hero"}, {"Damage": 60, "Cause": "Fire", "To": "hero"}, {"Expect": "hero", "Effects": {"Frenzy": {"Stacks": 1}}}`,
			`Effects.Frenzy: expected {"Stacks":1}, got null`, "step 2 applied Frenzy: refused", "(it is 100)", "from rules:conditions"),
		"expired": fails(hero+`{"Apply": "Soaked", "To": "hero"}, {"Tick": 99}, {"Expect": "hero", "Effects": {"Soaked": {}}}`,
			"it ended on tick 45, in step 3: its time ran out"),
		"never":   fails(hero+`{"Expect": "hero", "Effects": {"Soaked": {}}}`, "applying it now would give Soaked: added"),
		"present": fails(hero+`{"Apply": "Soaked", "To": "hero"}, {"Expect": "hero", "Effects": {"Soaked": null}}`, `"TicksLeft": 45`),
		"tags":    fails(`{"Spawn": "hero", "Tags": {"A": ["b"]}}, {"Expect": "hero", "HasTags": ["c"]}`, `expected "c", got ["A", "A=b", "b"]`),
		"field":   fails(`{"Spawn": "hero", "Components": {"Position": [1, 2, 3]}}, {"Expect": "hero", "Components": {"Position": {"y": 5}}}`, "Components.Position.Y: expected 5, got 2"),
		"null":    fails(`{"Spawn": "hero", "Components": {"Position": {}}}, {"Expect": "hero", "Components": {"Position": {"X": null}}}`, "only a text, an entity or an asset can be null"),
		"event":   fails(hero+kill+`{"ExpectEvent": "Died", "Fields": {"Cause": "Ice"}}`, "expected at least 1, got 0", `"Cause": "Fire"`),
		"window":  fails(hero+kill+`{"ExpectEvent": "Died"}, {"Tick": 1}, {"ExpectEvent": "Died"}`, "step 5"),
		"find":    fails(hero+`{"Find": "twin", "With": ["Living"]},`+healthy, "twin: expected an entity that matches"),
		"restart": passes(hero + `{"Restart": true},` + healthy),
	})
}

func TestUnknownNamesFailWithASuggestion(t *testing.T) {
	checkOutcomes(t, rules+"/damage", dataOptions(), map[string]outcome{
		"entity":         fails(hero+`{"Clear": "hreo"},`+healthy, `step 2: unknown entity "hreo"; did you mean "hero"?`),
		"caster":         fails(hero+`{"Apply": "Rot", "To": "hero", "Caster": "imp"},`+healthy, `unknown entity "imp"`),
		"killer":         fails(hero+`{"Expect": "hero", "Killer": "imp"}`, `unknown entity "imp"`),
		"effect":         fails(hero+`{"Apply": "Barier", "To": "hero"},`+healthy, `did you mean "Barrier"?`),
		"removed effect": fails(hero+`{"Remove": "Barier", "From": "hero"},`+healthy, `did you mean "Barrier"?`),
		"absent effect":  fails(hero+`{"Expect": "hero", "Effects": {"Barier": null}}`, `did you mean "Barrier"?`),
		"cause":          fails(hero+`{"Damage": 0, "Cause": "Fier", "To": "hero"},`+healthy, `did you mean "Fire"?`),
		"stat":           fails(hero+`{"Expect": "hero", "Stats": {"Helth": 100}}`, `did you mean "Health"?`),
		"spawned stat":   fails(`{"Spawn": "hero", "Stats": {"Helth": 100}},`+healthy, `did you mean "Health"?`),
		"null stat":      fails(`{"Spawn": "hero", "Stats": {"Helth": null}},`+healthy, `step 1`),
		"prefab":         fails(`{"Spawn": "hero", "Prefab": "Yeti"},`+healthy, `unknown prefab "Yeti"`),
		"component":      fails(hero+`{"Expect": "hero", "Components": {"Positoin": null}}`, `did you mean "Position"?`),
		"field":          fails(`{"ExpectCount": 0, "Components": {"Activity": {"Sprintng": true}}}`, `did you mean "Sprinting"?`),
		"event":          fails(`{"ExpectEvent": "Deid", "Count": 0}`, `did you mean "Died"?`),
		"event field":    fails(`{"ExpectEvent": "Died", "Count": 0, "Fields": {"Kiler": null}}`, `did you mean "Killer"?`),
		"same name":      fails(hero+hero+healthy, `there is an entity named "hero" already`),
		"host's event":   fails(hero+`{"Send": "Died", "To": "hero"},`+healthy, "only the host makes Died"),
		"duration":       fails(hero+`{"Apply": "Rot", "To": "hero", "Duration": -1},`+healthy, "a duration must be"),
	})
}
