package pack_test

import (
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

func FuzzLoad(f *testing.F) {
	f.Add(manifest("a", "1.0", `"Dependencies": {"x:b": ">=1 <2"}`), `{"Duration": 2, "Tags": {"A": ["b"]}, "Max": 3}`,
		`{"Parent": "A", "ApplyConditions": [{"Id": "AnyOf", "Conditions": [{"Id": "Near", "Range": {"Min": 1}}]}]}`)
	f.Add(`{"Name": "${name}", "LoadBefore": {"x:b": "*"}}`, `{"Op": "Not", "Pattern": {"Op": "Equals", "Tag": "a"}, "IncludeGroups": ["B"]}`,
		`{"Parent": "A", "Stats": {"health": 1}, "Components": {"C": {}}, "DamageCalculator": {"BaseDamage": {"Fire": 1}}}`)
	f.Add("{}", "a = {b} \\\n c", `{"Id": "A", "Inherits": "A", "Regenerating": [{"Interval": 1, "Conditions": {"Id": "Near"}}]}`)
	layout := schemaOf(f, loot{})
	f.Fuzz(func(t *testing.T, manifestText, first, second string) {
		fs := files{"a/manifest.json": manifestText, "b/manifest.json": manifest("b", "1", ""), "a/Server/Languages/en-US/server.lang": first}
		for _, dir := range []string{effectsDir, statsDir, prefabsDir, "/Server/Entity/Damage/", "/Server/NPC/Groups/", "/Server/TagPatterns/", "/Server/Loot/"} {
			fs["a"+dir+"A.json"], fs["a"+dir+"B.json"] = first, second
		}
		write(t, fs)
		var runs [2][]problem.Problem
		for i := range runs {
			mods, problems := find(t, "mods", pack.Options{})
			assets := pack.ReadAssets(mods, problems)
			assets.Declare([]pack.Declaration{{Mod: mods[0], Name: "Loot", Folder: "Server/Loot", Schema: layout}})
			if c := assets.Build(map[string]pack.Condition{"Near": {Params: layout}}); !problems.Failed() && (c.Effects == nil || c.Tags == nil) {
				t.Fatal("a catalog is missing, and no error says why")
			}
			runs[i] = append(problems.Errors(), problems.Warnings()...)
		}
		if !reflect.DeepEqual(runs[0], runs[1]) {
			t.Fatalf("two runs differ:\n%v\n\n%v", problem.Error(runs[0]), problem.Error(runs[1]))
		}
		for _, p := range runs[0] {
			if _, err := os.Stat(p.File); err != nil {
				t.Fatalf("%v names no file", p)
			}
		}
	})
}

// BenchmarkLoad does all that check does. Ten times the assets should take ten times as long.
func BenchmarkLoad(b *testing.B) {
	for _, shape := range []struct {
		name   string
		effect func(i int) string
	}{
		{"plain", func(i int) string {
			return fmt.Sprintf(`{"Duration": %d, "DamageCalculatorCooldown": 1, "DamageCalculator": {"BaseDamage": {"Fire": 2}},
				"ApplicationEffects": {"EntityTopTint": "#ffffff", "HorizontalSpeedMultiplier": 0.5}, "Tags": {"Type": ["T%d"]}}`, i+1, i%50)
		}},
		{"chain", func(i int) string {
			if i == 0 {
				return `{"Parent": "Poison"}`
			}
			return fmt.Sprintf(`{"Parent": "Effect%d", "Duration": %d}`, i-1, i+2)
		}},
		{"misspelt", func(i int) string {
			return fmt.Sprintf(`{"Parent": "Efect%d", "Durration": 1, "ApplyConditions": [{"Id": "HasEffect", "EffectId": "Effekt%d"}]}`, i, i)
		}},
	} {
		for _, count := range []int{1000, 10_000} {
			b.Run(fmt.Sprint(shape.name, "/", count), func(b *testing.B) {
				fs := files{}
				for i := range count {
					fs[fmt.Sprint("a", effectsDir, "Effect", i, ".json")] = shape.effect(i)
				}
				write(b, withManifests(fs))
				b.ReportAllocs()
				for b.Loop() {
					mods, problems := find(b, "mods", pack.Options{})
					if pack.ReadAssets(mods, problems).Build(nil); problems.Failed() != (shape.name == "misspelt") {
						b.Fatalf("errors: %v", problems.Err())
					}
				}
			})
		}
	}
}
