package pack_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

func build(t testing.TB, fs files) (*pack.Catalogs, *problem.List) {
	t.Helper()
	assets, problems := read(t, fs)
	return assets.Build(nil), problems
}

func marshal(t testing.TB, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	must(t, err)
	return string(text)
}

func TestBuiltInPack(t *testing.T) {
	c, problems := build(t, files{"a/x": ""})
	expectNone(t, problems)
	defs := c.Effects.Definitions()
	for id, want := range map[string]string{"Health": "[0 100 100]", "Stamina": "[-4 10 10]", "Mana": "[0 0 0]", "Oxygen": "[0 100 100]"} {
		equal(t, []float64{defs.Stats[id].Min, *defs.Stats[id].Max, defs.Stats[id].InitialValue}, want)
	}
	inherits, bypasses := map[string]string{}, map[string]bool{}
	for id, cause := range defs.Causes {
		if inherits[id] = cause.Inherits; cause.BypassResistances {
			bypasses[id] = cause.BypassInvulnerability
		}
	}
	equal(t, inherits, "map[Bludgeoning:Physical Command: Drowning:Environment Elemental: Environment: Environmental: Fall:Environment "+
		"Fire:Elemental Ice:Elemental OutOfWorld: Physical: Poison: Projectile: Slashing:Physical Suffocation:]")
	equal(t, bypasses, "map[Command:false OutOfWorld:true]")
	equal(t, []any{len(defs.Effects), defs.Effects["Burn"].DamageCalculator.BaseDamage}, "[6 map[Fire:5]]")
}

func TestChildIsLaidOverParent(t *testing.T) {
	c, problems := build(t, files{
		"a" + effectsDir + "Child.json": `{"PARENT": "Base", "duration": "4", "damagecalculator": {"basedamage": {"ice": 1}},
			"StatModifiers": {"mana": 1}, "Tags": {"B": "b"}, "Immunity": ["z"], "Absorb": null,
			"ApplicationEffects": {"Tint": {"Top": 3}, "MovementEffects": {"DisableJump": true}}}`,
		"b" + effectsDir + "File.json": `{"Id": "Base", "Duration": 9, "Debuff": true, "DamageCalculator": {"Type": "dps", "BaseDamage": {"Fire": 2}},
			"StatModifiers": {"Health": 1}, "Tags": {"A": ["a"]}, "Immunity": ["x", "y"], "Absorb": {"Amount": 5},
			"ApplicationEffects": {"Tint": {"Top": 1, "Bottom": 2}, "MovementEffects": {"DisableSprint": true}}}`,
		"c" + effectsDir + "Burn_Template.json": `{"Parent": "Burn_Template", "Duration": 7}`,
	})
	expectNone(t, problems)
	defs := c.Effects.Definitions().Effects
	got := defs["Child"]
	equal(t, []any{got.Duration, got.Debuff, got.DamageCalculator.Type, got.DamageCalculator.BaseDamage, got.StatModifiers, got.Tags, got.Immunity, got.Absorb},
		"[4 true Dps map[Ice:1] map[Mana:1] map[B:[b]] [z] <nil>]")
	equal(t, marshal(t, got.ApplicationEffects.Presentation), `{"Tint":{"Bottom":2,"Top":3}}`)
	equal(t, *got.ApplicationEffects.MovementEffects == effects.MovementEffects{DisableJump: true, DisableSprint: true}, "true")
	equal(t, []any{defs["Burn"].Duration, defs["Burn"].DamageCalculatorCooldown}, "[7 1]")
}

func TestEveryProblemOnceAtItsLine(t *testing.T) {
	_, problems := build(t, files{
		"a" + effectsDir + "Base.json": `{"Duration": 5,
			"DamageCalculatorCooldown": 2,
			"DamageCalculator": {"BaseDamage": {
				"Poisom": 1}},
			"Debuf": true}`,
		"a" + effectsDir + "Heir.json":  `{"Parent": "Base"}`,
		"a" + effectsDir + "Short.json": `{"Parent": "Base", "Duration": 1}`,
		"a" + effectsDir + "Many.json": `{"Duration": "long", "DamageCalculatorCooldown": 2,
			"ApplyConditions": [{"Id": "Alive"},
				{"Id": "Aliv"}, {"Id": "Stat", "Stat": []}, 5],
			"StatModifiers": {"health": 1, "Health": 2},
			"MaxStacks": 0}`,
		"a" + effectsDir + "Huge.json":   `{"Duration": 1e300, "Tags": ["Fire"]}`,
		"a" + statsDir + "Broken.json":   `{"Max": 5`,
		"a" + effectsDir + "User.json":   `{"ValueType": "Percent", "StatModifiers": {"Broken": 1}}`,
		"a" + effectsDir + "Orphan.json": `{"Parent": "Gone", "DamageCalculatorCooldown": 2}`,
		"a/Server/NPC/Groups/G.json":     "{\"IncludeRoles\": [\"$player\",\n\"Wolf\"]}",
	})
	expect(t, problems.Errors(),
		`mods/a/Server/Entity/Effects/Base.json:4: unknown damage cause "Poisom"; did you mean "Poison"?`,
		"Huge.json:1: Duration: 1e+300", `Huge.json:1: Tags must be a map…{"Type": ["Fire"]}`,
		"Many.json:1: Duration must be a number", "Many.json:3: Stat must be text", "Many.json:3: each entry of ApplyConditions must be an object",
		`Many.json:3: unknown condition "Aliv"`, `Many.json:4: duplicate key "health"`, "Many.json:5: MaxStacks",
		`Orphan.json:1: unknown parent effect "Gone"`, "Broken.json:1: invalid JSON")
	expect(t, problems.Warnings(),
		`Base.json:2: …cooldown…(as inherited by "Short")`, `Base.json:5: unknown key "Debuf"; did you mean "Debuff"?`, `G.json:2: …"Wolf"`)
}

func TestMissingDependencyDoesNotCascade(t *testing.T) {
	_, problems := build(t, files{
		"a/manifest.json":           manifest("a", "1", `"Dependencies": {"x:gone": "*"}`),
		"b/manifest.json":           manifest("b", "1", `"Dependencies": {"x:a": "*"}`),
		"a" + effectsDir + "A.json": `{"Parent": "Theirs", "Duration": "long"}`,
		"b" + effectsDir + "B.json": `{"StatModifiers": {"Theirs": 1}, "ApplyConditions": [{"Id": "Theirs"}]}`,
		"b" + prefabsDir + "B.json": `{"Stats": {"Theirs": 1}}`,
		"c" + effectsDir + "C.json": `{"StatModifiers": {"Theirs": 1}}`,
	})
	expect(t, problems.Errors(), "A.json:1: Duration must be", "needs x:gone", `C.json:1: unknown stat "Theirs"`)
}

func TestEffectNamedByItsPath(t *testing.T) {
	uses := func(id string) files {
		return files{"a" + effectsDir + "Status/A.json": `{"ApplyConditions": [{"Id": "HasEffect", "EffectId": "` + id + `"}]}`}
	}
	c, problems := build(t, uses("Status/A"))
	expectNone(t, problems)
	equal(t, c.Effects.Definitions().Effects["A"].ApplyConditions[0].EffectId, "A")
	_, problems = build(t, uses("Other/A"))
	expect(t, append(problems.Errors(), problems.Warnings()...), `unknown effect "Other/A"`)
}

type causeID uint64

func (causeID) AssetKind() string { return pack.KindCause }

func TestConditionParameters(t *testing.T) {
	// Comparison is a built-in condition's key too, of another type.
	type params struct {
		Cause              causeID
		Comparison, Radius float32
	}
	conditions := map[string]pack.Condition{"Near": {Params: schemaOf(t, params{Radius: 8})}, "Raining": {}, "alive": {}}
	assets, problems := read(t, files{
		"a" + effectsDir + "E.json": `{"ApplyConditions": [{"Id": "Alive"}, {"Id": "AnyOf", "Conditions": [
			{"id": "near", "Inverse": true, "comparison": 2, "Cause": "Fire"}, {"Id": "Raining"}]}]}`,
	})
	c := assets.Build(conditions)
	expectNone(t, problems)
	defs := c.Effects.Definitions()
	uses := defs.Effects["E"].ApplyConditions
	near := uses[1].Conditions[0]
	row, err := defs.Conditions["Near"].Compile(near.Params)
	must(t, err)
	want := params{causeID(schema.AssetOf("Fire")), 2, 8}
	equal(t, []any{uses[0].Id, near.Id, near.Inverse, string(row) == string(schema.Bytes(&want))}, "[Alive Near true true]")

	assets, problems = read(t, files{"a" + statsDir + "S.json": `{"Regenerating": [{"Amount": 1, "Conditions": [{"Id": "Near",
		"Radius": "far",
		"Cause": "Fier",
		"Radios": 1}, {"Id": "Raining", "Hard": true}]}]}`})
	conditions["Stat"] = pack.Condition{Mod: assets.Mods[1]}
	assets.Build(conditions)
	expect(t, problems.Errors(), "S.json:2: Radius must be a number", `S.json:3: Cause: unknown damage cause "Fier"; did you mean "Fire"?`,
		`mods/a/manifest.json:1: "Stat" is a built-in condition`)
	expect(t, problems.Warnings(), `S.json:4: unknown key "Hard"`, `S.json:4: unknown key "Radios"; did you mean "Radius"?`)
}

func TestPrefabs(t *testing.T) {
	c, problems := build(t, files{
		"a" + prefabsDir + "Beast.json": `{"Model": "Wolf", "Stats": {"Oxygen": 1}, "Tags": {"Family": ["Beast"]},
			"Components": {"Home": {"X": 1, "Y": 2}, "Tame": {},
			"Wander": {"Speed": 3}}}`,
		"b" + prefabsDir + "Yeti.json": `{"Parent": "Beast", "Components": {"Home": {"Y": 5}, "Tame": null}, "Stats": {"health": 80,
			"Stamima": 1}}`,
	})
	expect(t, problems.Errors(), `Yeti.json:2: unknown stat "Stamima"; did you mean "Stamina"?`)
	yeti := c.Prefabs["Yeti"]
	equal(t, []any{yeti.Model, yeti.Tags, yeti.Stats, len(yeti.Components)}, "[Wolf map[Family:[Beast]] map[Health:80] 2]")
	for i, want := range []string{`[Home x:b 1 {"X":1,"Y":5}]`, `[Wander x:a 3 {"Speed":3}]`} {
		component := yeti.Components[i]
		equal(t, []any{component.Name, component.Mod.ID, component.Fields.Line, marshal(t, component.Fields)}, want)
	}
}

func TestEveryKindIsIndexedByTag(t *testing.T) {
	fs := files{"a/Server/TagPatterns/Base.json": `{"Op": "not", "Pattern": {"Op": "equals", "Tag": "ice"}, "Tags": {"Element": ["fire"]}}`}
	folders := map[string]string{
		"Effect": "Entity/Effects", "Stat": "Entity/Stats", "Cause": "Entity/Damage", "Item": "Item/Items", "Role": "NPC/Roles",
		"Group": "NPC/Groups", "Pattern": "TagPatterns", "Prefab": "Prefabs", "Loot": "Loot",
	}
	for _, folder := range folders {
		if base := "a/Server/" + folder + "/Base.json"; fs[base] == "" {
			fs[base] = `{"Tags": {"Element": ["fire"]}}`
		}
		fs["a/Server/"+folder+"/Heir.json"] = `{"Parent": "Base"}`
		fs["a/Server/"+folder+"/Other.json"] = `{"Parent": "Base", "Tags": {"Size": ["big"]}}`
	}
	assets, problems := read(t, fs)
	assets.Declare([]pack.Declaration{{Mod: assets.Mods[1], Name: "Loot", Folder: "Server/Loot", Schema: schemaOf(t, loot{})}})
	c := assets.Build(nil)
	expectNone(t, problems)
	for kind := range folders {
		var ids []string
		for _, asset := range c.Tags.Index(assets.Kind(kind).Noun).WithValue("Element", "fire") {
			ids = append(ids, assets.Name(asset))
		}
		equal(t, kind+": "+strings.Join(ids, " "), kind+": Base Heir")
	}
	equal(t, c.Tags.Pattern(schema.AssetOf("Heir")).Matches(&tags.Set{}), "true")
}

func TestJSONSchemas(t *testing.T) {
	schemas := pack.JSONSchemas()
	for name, key := range map[string]string{
		"manifest": "Conflicts", "effect": "Duration", "stat": "Regenerating", "cause": "Inherits", "item": "Tags",
		"role": "Parent", "model": "MinScale", "group": "IncludeRoles", "pattern": "Pattern", "prefab": "Components",
	} {
		if jsonc.Parse(name, schemas[name], &problem.List{}).Get("properties").Get(key).Get("description") == nil {
			t.Errorf("the schema %s does not describe %s", name, key)
		}
	}
}
