package pack_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
)

func ids(mods []*pack.Mod) string {
	var names []string
	for _, m := range mods {
		names = append(names, strings.TrimPrefix(m.ID, "x:"))
	}
	return strings.Join(names, " ")
}

func TestLoadOrder(t *testing.T) {
	write(t, files{
		"1/manifest.json":       manifest("b", "1.0", ""),
		"2/manifest.json":       manifest("a", "1.0", `"Dependencies": {"X:C": "", "Hytale:NPC": ">=what"}, "OptionalDependencies": {"x:gone": "*"}`),
		"3/manifest.json":       manifest("c", "1.0", `"OptionalDependencies": {"x:d d": null}, "Conflicts": {"x:b": "<1"}`),
		"4/manifest.json":       manifest("d d", "1.0", `"LoadBefore": {"x:b": "*", "x:gone": "*"}`),
		".hidden/manifest.json": "broken", "notes/readme.txt": "", "readme.txt": "",
	})
	mods, problems := find(t, "mods", pack.Options{})
	expectNone(t, problems)
	equal(t, ids(mods), "d d b c a")
	a := mods[3]
	equal(t, []any{ids(a.Dependencies), a.Absent, a.DependsOn(mods[0]), a.DependsOn(mods[1])}, "[c [x:gone] true false]")
}

func TestLoadOrderMatchesModel(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		names := rapid.Permutation([]string{"a", "b", "c", "d", "e"}).Draw(r, "names")
		needs, fs := map[string][]string{}, files{}
		for i, name := range names {
			entries := ""
			for _, earlier := range names[:i] {
				if rapid.Bool().Draw(r, "depends") {
					needs[name], entries = append(needs[name], earlier), entries+fmt.Sprintf(`"x:%s": "*",`, earlier)
				}
			}
			fs[fmt.Sprint(i, "/manifest.json")] = manifest(name, "1", `"Dependencies": {`+entries+`}`)
		}
		var want []string
		for range names {
			want = append(want, slices.Min(slices.DeleteFunc(slices.Clone(names), func(name string) bool {
				return slices.Contains(want, name) || slices.ContainsFunc(needs[name], func(n string) bool { return !slices.Contains(want, n) })
			})))
		}
		write(t, fs)
		if mods, _ := find(t, "mods", pack.Options{}); ids(mods) != strings.Join(want, " ") {
			r.Fatalf("got %s, want %s", ids(mods), want)
		}
	})
}

func TestVersionRanges(t *testing.T) {
	for _, c := range []struct {
		version, versions string
		fits              bool
	}{
		{"0.1-SNAPSHOT", "*", true}, {"0.1-SNAPSHOT", "", true}, {"1.1-SNAPSHOT", ">= 1.0", true}, {"0.9", ">= 1.0", false},
		{"1.0", ">=1.0 <2", true}, {"2.0", ">=1.0 <2", false}, {"1.9", "^1.2", true}, {"1.1", "^1.2", false},
		{"2.17.4", "2.17.x", true}, {"2.18", "2.17.x", false}, {"v1.2.3", "=1.2.3", true},
		{"2026.02.19-1a311a592", ">=2026.01.01", true}, {"1.2.3.4", "1.2.3", true}, {"1", "${range}", true},
	} {
		write(t, files{
			"a/manifest.json": manifest("a", "1.0", fmt.Sprintf(`"Dependencies": {"x:b": %q}`, c.versions)),
			"b/manifest.json": manifest("b", c.version, ""),
		})
		if _, problems := find(t, "mods", pack.Options{}); c.fits {
			expect(t, problems.Errors())
		} else {
			expect(t, problems.Errors(), "mods/a/manifest.json:2: x:a 1.0 needs x:b "+c.versions+", but mods/b has version "+c.version)
		}
	}
}

func TestBrokenSetsOfMods(t *testing.T) {
	write(t, files{
		"a/manifest.json":           manifest("a", "1.0", `"Dependencies": {"x:cors": ">=1.0.3"}`),
		"b/manifest.json":           manifest("b", "1.0", `"Dependencies": {"x:c": "*"}`),
		"c/manifest.json":           manifest("c", "2.0", `"OptionalDependencies": {"x:b": "*"}`),
		"core/manifest.json":        manifest("core", "1.0", ""),
		"core2/manifest.json":       manifest("core", "1.1", ""),
		"d/manifest.json":           manifest("d", "1.0", `"Conflicts": {"x:core": "1.x"}, "LoadBefore": {"x:a": "soon"}`),
		"e/manifest.json":           manifest("e", "1.0", `"Dependencies": {"x:typo": ">=1"}`),
		"f" + effectsDir + "A.json": "{}",
		"g/manifest.json":           "[]",
		"h.jar":                     "", "i/inner/manifest.json": "{}", "j.WASM": "", "k.tar.gz": "", "notes.txt": "",
		"typo/manifest.json": `{"Name" "typo"}`,
	})
	_, problems := find(t, "mods", pack.Options{})
	expect(t, problems.Errors(),
		`mods/a/manifest.json:2: x:a 1.0 needs x:cors >=1.0.3, which is missing…did you mean "x:core"?`,
		"mods/b/manifest.json:2: dependency cycle…x:b 1.0 -> x:c 2.0 -> x:b",
		"mods/core2/manifest.json:1: x:core is here twice: version 1.0 in mods/core, and version 1.1 in mods/core2",
		`mods/d/manifest.json:2: cannot read the version range "soon" of x:a`,
		"mods/d/manifest.json:2: x:d 1.0 conflicts with x:core 1.0…a version of x:core outside 1.x",
		"mods/f/manifest.json: cannot read the file…every mod needs one",
		"mods/g/manifest.json:1: a manifest must be an object",
		"mods/typo/manifest.json:1: invalid JSON")
	expect(t, problems.Warnings(), "mods/h.jar: not loaded…rename it", "mods/i: not loaded…mods/i/inner",
		"mods/j.WASM: not loaded…a folder of its own", "mods/k.tar.gz: not loaded…unpack it")
}

func TestOneModLoadsOnlyItsDependencies(t *testing.T) {
	write(t, files{
		"a/manifest.json":      manifest("a", "1.0", `"Dependencies": {"x:b": "*"}, "DisabledByDefault": true`),
		"a-old/manifest.json":  manifest("a", "0.9", ""),
		"b/manifest.json":      manifest("b", "1.0", `"OptionalDependencies": {"x:c": "*"}`),
		"c/manifest.json":      manifest("c", "1.0", ""),
		"broken/manifest.json": "{",
		"foe/manifest.json":    manifest("foe", "1.0", `"Conflicts": {"x:a": "*"}, "Dependencies": {"x:gone": "*"}`),
	})
	mods, problems := find(t, "mods/a/", pack.Options{})
	expectNone(t, problems)
	equal(t, ids(mods), "c b a")
	t.Chdir("mods/a")
	mods, _ = find(t, ".", pack.Options{})
	equal(t, []string{mods[1].Path("x.json"), mods[2].Path("x.json")}, "[../b/x.json x.json]")
}

func TestDisabledMods(t *testing.T) {
	write(t, files{
		"a/manifest.json": manifest("a", "1.0", `"DisabledByDefault": "true"`),
		"b/manifest.json": manifest("b", "1.0", `"Dependencies": {"x:a": "*"}`),
	})
	_, problems := find(t, "mods", pack.Options{})
	expect(t, problems.Errors(), "x:b 1.0 needs x:a 1.0, which is disabled")
	mods, problems := find(t, "mods", pack.Options{Enable: []string{"x:a"}})
	expectNone(t, problems)
	equal(t, ids(mods), "a b")
	mods, problems = find(t, "mods", pack.Options{Disable: []string{"x:b", "x:bb", "A"}})
	equal(t, ids(mods), "")
	expect(t, problems.Warnings(), `no mod "A" to enable or disable; did you mean "x:a"?`, `no mod "x:bb" to enable or disable; did you mean "x:b"?`)
}

func TestFindNeedsAFolder(t *testing.T) {
	write(t, files{"file": ""})
	for _, dir := range []string{"nowhere", "mods/file"} {
		if _, err := pack.Find(dir, pack.Options{}, &problem.List{}); err == nil || !strings.Contains(err.Error(), dir) {
			t.Errorf("%s gave %v", dir, err)
		}
	}
	_, problems := find(t, "mods", pack.Options{})
	expect(t, problems.Warnings(), "mods: no mods here")
}

func TestListHasEveryModAndFailsOnlyOnAnUnreadableManifest(t *testing.T) {
	write(t, files{
		"a/manifest.json":  manifest("a", "1.0", `"DisabledByDefault": true`),
		"b/manifest.json":  manifest("b", "1.0", `"Dependencies": {"x:c": "*", "x:gone": "*"}`),
		"c/manifest.json":  manifest("c", "1.0", ""),
		"c2/manifest.json": manifest("c", "2.0", ""),
		"d/manifest.json":  "[]", "e.zip": "",
	})
	var problems problem.List
	mods, err := pack.List("mods", &problems)
	must(t, err)
	equal(t, ids(mods), "d:d e:e c b a c")
	expect(t, problems.Errors(), "mods/d/manifest.json")
	expect(t, problems.Warnings(), "needs x:gone", "x:c is here twice", "mods/e.zip: cannot load")
}

func TestLoadBeforeAndOptionalDependencies(t *testing.T) {
	write(t, files{
		"a/manifest.json": manifest("a", "1.0", `"LoadBefore": {"x:b": "*"}`),
		"b/manifest.json": manifest("b", "2.0", `"LoadBefore": {"x:a": "1.x"}`),
		"c/manifest.json": manifest("c", "1.0", `"OptionalDependencies": {"x:d": ">=2"}, "Conflicts": {"a": "*"}`),
		"d/manifest.json": manifest("d", "1.5", `"LoadBefore": {"x:a": ">=9"}`),
		"e/manifest.json": manifest("e", "1.0", `"Dependencies": {"x:e": "*"}`),
	})
	_, problems := find(t, "mods", pack.Options{})
	expect(t, problems.Errors(),
		"mods/b/manifest.json:2: dependency cycle…x:a 1.0 -> x:b 2.0 -> x:a",
		"x:c 1.0 needs x:d >=2, but mods/d has version 1.5", "dependency cycle…x:e 1.0 -> x:e")
	expect(t, problems.Warnings(), `"a" in Conflicts matches no mod`)
}
