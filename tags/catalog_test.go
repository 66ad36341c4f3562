package tags_test

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

var roles = map[string]tags.Tags{
	"Wolf":       {"Family": {"Beast"}},
	"Wolf_Ghost": {"Family": {"Beast", "Undead"}},
	"Ghost":      {"Family": {"Undead"}, "Diet": {"Beast"}},
	"Golem":      nil,
}

var tagGen = rapid.SampledFrom([]string{"Beast", "Family=Beast", "Undead", "Diet", "Nowhere"})

func compile(defs tags.Definitions) (*tags.Catalog, []tags.Problem) {
	defs.Assets = map[tags.Kind]map[string]tags.Tags{tags.KindRole: roles}
	return tags.NewCatalog(defs, tags.NewRegistry())
}

func TestIndex(t *testing.T) {
	catalog, _ := compile(tags.Definitions{})
	x := catalog.Index(tags.KindRole)
	for want, list := range map[string][]schema.Asset{
		"Ghost Golem Wolf Wolf_Ghost": x.All(),
		"Ghost Wolf Wolf_Ghost":       x.With(catalog.Registry().Get("Beast")),
		"Wolf Wolf_Ghost":             x.WithValue("Family", "Beast"),
		"":                            slices.Concat(x.WithValue("Diet", "Undead"), catalog.Index("item").WithValue("Family", "Beast")),
	} {
		var ids []string
		for _, asset := range list {
			ids = append(ids, x.ID(asset))
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func inGroup(sets map[string]tags.SetDefinition, id, role string, m tags.Member) bool {
	names := func(patterns, tagNames, groups []string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, role)
			return matched || pattern == "$player" && m.Player || pattern == "$self" && m.Self
		}) ||
			slices.ContainsFunc(tagNames, func(tag string) bool { return slices.Contains(roles[role].Expand(), tag) }) ||
			slices.ContainsFunc(groups, func(group string) bool { return inGroup(sets, group, role, m) })
	}
	s := sets[id]
	return names(s.IncludeRoles, s.IncludeTags, s.IncludeGroups) && !names(s.ExcludeRoles, s.ExcludeTags, s.ExcludeGroups)
}

func TestGroupsFollowTheirDefinitions(t *testing.T) {
	roleGen := rapid.SampledFrom([]string{"Wolf*", "*Ghost", "G*o*t", "Wolf*f", "*o*o*", "*", "Golem", "NoFile", "$player", "$self"})
	rapid.Check(t, func(t *rapid.T) {
		sets, earlier := map[string]tags.SetDefinition{}, []string{"Missing"}
		for i := range 4 {
			few := func(gen *rapid.Generator[string], n int) []string { return rapid.SliceOfN(gen, 0, n).Draw(t, "") }
			sets[fmt.Sprint(9-i)] = tags.SetDefinition{
				IncludeRoles: few(roleGen, 3), IncludeTags: few(tagGen, 1), IncludeGroups: few(rapid.SampledFrom(earlier), 2),
				ExcludeRoles: few(roleGen, 1), ExcludeTags: few(tagGen, 1), ExcludeGroups: few(rapid.SampledFrom(earlier), 1),
			}
			earlier = append(earlier, fmt.Sprint(9-i))
		}
		catalog, _ := compile(tags.Definitions{Sets: sets})
		for id := range sets {
			for _, role := range []string{"Wolf", "Wolf_Ghost", "Ghost", "Golem", "NoFile", "Elf", ""} {
				for variant := range 4 {
					m := tags.Member{Role: schema.AssetOf(role), Player: variant&1 != 0, Self: variant&2 != 0}
					if got := catalog.Group(schema.AssetOf(id)).Contains(m); got != inGroup(sets, id, role, m) {
						t.Fatalf("group %s contains %q %+v: %v", id, role, m, got)
					}
				}
			}
		}
	})
}

// drawPattern returns a pattern, and what it should answer for a list of tags.
func drawPattern(t *rapid.T, depth int) (tags.Pattern, func([]string) bool) {
	op := tags.Op(rapid.SampledFrom(tags.Op("").Values()).Draw(t, "op"))
	if op == tags.Equals || depth == 0 {
		tag := tagGen.Draw(t, "tag")
		return tags.Pattern{Op: tags.Equals, Tag: tag}, func(have []string) bool { return slices.Contains(have, tag) }
	}
	first, a := drawPattern(t, depth-1)
	if op == tags.Not {
		return tags.Pattern{Op: op, Pattern: &first}, func(have []string) bool { return !a(have) }
	}
	second, b := drawPattern(t, depth-1)
	return tags.Pattern{Op: op, Patterns: []tags.Pattern{first, second}}, func(have []string) bool {
		return a(have) && b(have) || op == tags.Or && (a(have) || b(have))
	}
}

func TestPatternsFollowTheirDefinitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern, want := drawPattern(t, 3)
		catalog, _ := compile(tags.Definitions{Patterns: map[string]tags.Pattern{"P": pattern}})
		x, matcher := catalog.Index(tags.KindRole), catalog.Pattern(schema.AssetOf("P"))
		matching := x.AppendMatching(nil, matcher)
		for id, own := range roles {
			if slices.Contains(matching, schema.AssetOf(id)) != want(own.Expand()) {
				t.Fatalf("wrong for %s", id)
			}
			if matcher.Matches(x.Tags(schema.AssetOf(id)), nil, x.Tags(schema.AssetOf("Wolf"))) != want(append(own.Expand(), roles["Wolf"].Expand()...)) {
				t.Fatalf("wrong for %s together with Wolf", id)
			}
		}
	})
}

func TestEachMistakeIsOneProblem(t *testing.T) {
	for text, want := range map[string]string{
		`{"Sets": {"A": {"IncludeRoles": ["$player", "X*", "Wolv"]}}}`:                                             `group "A", IncludeRoles.2: warning: unknown role "Wolv"; did you mean "Wolf"?`,
		`{"Sets": {"A": {"ExcludeGroups": ["Gone"]}}}`:                                                             `ExcludeGroups.0: warning: unknown group "Gone"`,
		`{"Sets": {"A": {"IncludeGroups": ["B"]}, "B": {"ExcludeGroups": ["A"]}}}`:                                 `group "B", ExcludeGroups.0: group "A" leads back`,
		`{"Patterns": {"P": {}}}`:                                                                                  `warning: the pattern is empty`,
		`{"Patterns": {"P": {"Op": "And"}}}`:                                                                       `warning: And has no Patterns`,
		`{"Patterns": {"P": {"Tag": "x"}}}`:                                                                        `needs an Op`,
		`{"Patterns": {"P": {"Op": "Xor"}}}`:                                                                       `unknown Op "Xor"`,
		`{"Patterns": {"P": {"Op": "Not"}}}`:                                                                       `Not needs a Pattern`,
		`{"Patterns": {"P": {"Op": "Or", "Patterns": [{"Op": "Equals"}]}}}`:                                        `Patterns.0.Tag: a tag is needed`,
		`{"Patterns": {"P": ` + strings.Repeat(`{"Op": "Not", "Pattern": `, 500) + `{}` + strings.Repeat(`}`, 502): `nested too deeply`,
	} {
		var defs tags.Definitions
		if err := json.Unmarshal([]byte(text), &defs); err != nil {
			t.Fatal(err)
		}
		catalog, problems := compile(defs)
		if len(problems) != 1 || !strings.Contains(problems[0].String(), want) || (catalog != nil) != strings.Contains(want, "warning:") {
			t.Errorf("%.200s:\n got %v\nwant %s", text, problems, want)
		}
	}
}

//go:embed testdata/LivingBeast.json
var livingBeast []byte

func TestTheManualsExample(t *testing.T) {
	var pattern tags.Pattern
	if err := json.Unmarshal(livingBeast, &pattern); err != nil {
		t.Fatal(err)
	}
	catalog, _ := compile(tags.Definitions{Patterns: map[string]tags.Pattern{"P": pattern}})
	got := catalog.Index(tags.KindRole).AppendMatching(nil, catalog.Pattern(schema.AssetOf("P")))
	if !slices.Equal(got, []schema.Asset{schema.AssetOf("Wolf")}) {
		t.Errorf("got %v, want only Wolf", got)
	}
}
