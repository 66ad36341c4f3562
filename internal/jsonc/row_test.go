package jsonc_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

type itemID uint64

func (itemID) AssetKind() string { return "Item" }

type slot struct {
	Item  itemID
	Count uint16
}

type chest struct {
	Owner     schema.Entity
	Seed      uint64
	Slots     [2]slot
	Home      schema.Vec3
	PerSecond float32
	Levels    [3]int8
	Locked    bool
	Label     schema.Text[[8]byte]
}

func chestSchema(t testing.TB) *schema.Schema {
	s, err := schema.Of("Chest", chest{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

var (
	sword = itemID(schema.AssetOf("Sword"))
	names = jsonc.Names{
		Asset:  func(string, schema.Asset) string { return "Sword" },
		Entity: func(schema.Entity) string { return "hero" },
	}
)

func rowDecoder() *jsonc.Decoder {
	return &jsonc.Decoder{
		Problems: &problem.List{},
		Entity:   func(string) (schema.Entity, error) { return 7, nil },
		Asset: func(kind, id string) (schema.Asset, error) {
			if id != "Sword" {
				return 0, fmt.Errorf("unknown %s %q", kind, id)
			}
			return schema.AssetOf(id), nil
		},
	}
}

func TestRowIsLaidOverWhatIsThere(t *testing.T) {
	got := chest{Seed: 3, Levels: [3]int8{1, 2, 3}, Label: schema.TextOf[[8]byte]("12345678"), Slots: [2]slot{1: {sword, 4}}}
	d := rowDecoder()
	d.Row(parse(t, `{"owner": "hero", "Slots": [{"Item": "Sword"}, {"Item": null}], "Slots.0.Count": "2", "Home": [1, 2, 3],
		"per_second": 0.1, "Levels": [-5], "Locked": true, "Label": "é", "Seed": null}`), chestSchema(t), schema.Bytes(&got))
	expect(t, d.Problems.Errors())
	want := chest{7, 3, [2]slot{{sword, 2}, {0, 4}}, schema.Vec3{X: 1, Y: 2, Z: 3}, 0.1, [3]int8{-5, 2, 3}, true, schema.TextOf[[8]byte]("é")}
	if got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	got.Home.Z = float32(math.Inf(1))
	values := marshal(t, jsonc.RowValues(chestSchema(t), schema.Bytes(&got), jsonc.Names{Asset: names.Asset}))
	if want := `{"Home":{"X":1,"Y":2,"Z":"+Inf"},"Label":"é","Levels":[-5,2,3],"Locked":true,"Owner":"7v0","PerSecond":0.1,"Seed":3,` +
		`"Slots":[{"Count":2,"Item":"Sword"},{"Count":4,"Item":null}]}`; values != want {
		t.Errorf("got  %s\nwant %s", values, want)
	}
}

func TestRowListsEveryProblem(t *testing.T) {
	var got chest
	d := rowDecoder()
	d.Entity = nil
	d.Row(parse(t, `{"Owner": "hero",
		"Slots": [{"Item": "Axe", "Cont": 1}],
		"Home": [1, 2],
		"Levels": [1, 2, 3, 4],
		"Label": "ééééé",
		"Seed": -1,
		"PerSecond": 0, "per_second": 2}`), chestSchema(t), schema.Bytes(&got))
	expect(t, d.Problems.Errors(),
		`f:1: Owner: this file cannot name an entity`,
		`f:2: Item: unknown Item "Axe"`,
		`f:2: unknown key "Cont"; did you mean "Count"?`,
		`f:3: Home must be an object or a list of exactly 3 numbers`,
		`f:4: Levels has 4 entries, and holds at most 3`,
		`f:5: Label is 10 bytes long, and holds at most 8`,
		`f:6: Seed must be from 0 to 18446744073709551615`,
		`f:7: duplicate key "per_second"`)
	if got != (chest{}) {
		t.Errorf("wrong values landed: %+v", got)
	}
}

func TestRowsSurviveJSON(t *testing.T) {
	s := chestSchema(t)
	rapid.Check(t, func(r *rapid.T) {
		want := chest{
			Owner: rapid.SampledFrom([]schema.Entity{0, 7}).Draw(r, "owner"), Seed: rapid.Uint64().Draw(r, "seed"),
			Slots: [2]slot{1: {sword, rapid.Uint16().Draw(r, "count")}}, Home: rapid.Make[schema.Vec3]().Draw(r, "home"),
			Levels: rapid.Make[[3]int8]().Draw(r, "levels"), Locked: rapid.Bool().Draw(r, "locked"),
			Label: schema.TextOf[[8]byte](rapid.String().Draw(r, "label")),
		}
		got := chest{Owner: 1, Seed: 1, Slots: [2]slot{{1, 1}}, Locked: true, Label: schema.TextOf[[8]byte]("previous")}
		d := rowDecoder()
		if !d.Row(parse(t, marshal(t, jsonc.RowValues(s, schema.Bytes(&want), names))), s, schema.Bytes(&got)) || got != want {
			r.Fatalf("got %+v, want %+v: %v", got, want, d.Problems.Err())
		}
	})
}
