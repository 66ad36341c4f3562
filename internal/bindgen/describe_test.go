package bindgen

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
)

// flatten lists the fields that an SDK would declare for a shape, as name and type.
func flatten(name string, s shape) (fields [][2]string) {
	switch {
	case s.form == formScalar:
		return [][2]string{{name, s.kind.String()}}
	case s.form == formText:
		return [][2]string{{name, schema.Field{Kind: schema.KindText, Count: s.length}.TypeName()}}
	case s.form == formArray && s.element.form == formScalar:
		return [][2]string{{name, schema.Field{Kind: s.element.kind, Count: s.length}.TypeName()}}
	case s.form == formArray:
		for i := range s.length {
			fields = append(fields, flatten(fmt.Sprint(name, ".", i), *s.element)...)
		}
		return fields
	}
	for _, f := range s.fields() {
		fields = append(fields, flatten(strings.TrimPrefix(name+"."+f.name.snake(), "."), f.shape)...)
	}
	return fields
}

func TestEachFieldLinksOrIsReported(t *testing.T) {
	part := rapid.SampledFrom([]string{"0", "1", "0", "1", "x", "Y", "z", "a_b", "AB", "", "_", "é", "+0", "2d", "a b"})
	name := rapid.Map(rapid.SliceOfN(part, 1, 3), func(parts []string) string { return "f." + strings.Join(parts, ".") })
	rapid.Check(t, func(r *rapid.T) {
		layout := &schema.Schema{Name: "a:b/T"}
		for _, name := range rapid.SliceOfNDistinct(name, 0, 6, schema.Key).Draw(r, "names") {
			kind := rapid.SampledFrom([]schema.Kind{schema.KindFloat32, schema.KindFloat32, schema.KindText}).Draw(r, "kind")
			layout.Fields = append(layout.Fields, schema.Field{Name: name, Kind: kind, Offset: layout.Size, Count: rapid.IntRange(1, 2).Draw(r, "count")})
			layout.Size += 8
		}
		if err := layout.Check(); err != nil {
			r.Fatal(err)
		}
		bound := describe([]Mod{{ID: "a:b", Types: []Type{{Schema: layout}}}}, emitter{})[0].types[0]
		fields := flatten("", shape{form: formStruct, nested: &bound.structure})
		for _, f := range fields {
			if owners, ok := layout.Field(f[0]); !ok || owners.TypeName() != f[1] {
				r.Fatalf("%v does not link", f)
			}
		}
		if len(fields)+len(bound.omitted) != len(layout.Fields) {
			r.Fatalf("bound %v, and left out %v", fields, bound.omitted)
		}
	})
}

func TestNames(t *testing.T) {
	for name, want := range map[string]string{
		"per_second": "PerSecond per_second", "MaxHP": "MaxHP max_hp", "HPBonus": "HPBonus hp_bonus", "IDs": "IDs ids",
		"slot2Item": "Slot2Item slot2_item", "9 lives": "Type9Lives type_9_lives", "雪": "Type type",
	} {
		if id := identOf(name, "Type"); id.pascal()+" "+id.snake() != want {
			t.Errorf("%q gave %s and %s", name, id.pascal(), id.snake())
		}
	}
	valid := regexp.MustCompile(`^[a-z][a-z0-9]*$`)
	rapid.Check(t, func(r *rapid.T) {
		names, seen := scope{}, map[string]bool{}
		for _, name := range rapid.SliceOf(rapid.OneOf(rapid.StringMatching(`[aA_23]{0,3}`), rapid.String())).Draw(r, "names") {
			id := names.claim(identOf(name, "a")).lower()
			if seen[id] || !valid.MatchString(id) || strings.ContainsAny(string(notef("%s", name)), "*\\\r\n?`\u2028") {
				r.Fatalf("%q gave the name %q and the note %q", name, id, notef("%s", name))
			}
			seen[id] = true
		}
	})
}
