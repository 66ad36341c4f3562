package jsonc_test

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"testing"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

type mode string

func (mode) Values() []string { return []string{"Fast", "Slow"} }

type named struct {
	Name string `doc:"What it is called."`
}

type sample struct {
	named
	Size    uint8
	Big     int64
	Ratio   *float32
	On      bool `json:"Enabled,omitempty"`
	Hidden  bool `json:"-"`
	Mode    mode
	Pair    [2]int
	Tags    map[string][]string
	Kids    []sample
	Raw     json.RawMessage
	Any     any
	Address netip.Addr
	Later   *jsonc.Node
	Killer  jsonc.Optional[string]
	Effects map[string]*named
}

func decode(t *testing.T, text string, unknown jsonc.UnknownKeys, into any) *problem.List {
	t.Helper()
	d := jsonc.Decoder{Problems: &problem.List{}, Unknown: unknown}
	if ok := d.Decode(parse(t, text), into); ok == d.Problems.Failed() {
		t.Errorf("Decode returned %v with the errors %v", ok, d.Problems.Err())
	}
	return d.Problems
}

func TestDecodeTakesTheEvidentMeaning(t *testing.T) {
	got := sample{Size: 9}
	problems := decode(t, `{"name": 1.0, "Size": null, "BIG": 9007199254740993, "Ratio": " 0.5", "enabled": "TRUE", "mode": "sLOW",
		"Pair": [1e3, "2.0"], "Tags": {"a": "b", "c": null}, "Kids": {"Size": 1, "size": 1, "Tags": []}, "Raw": {"x": [1,], "$c": 0},
		"Any": [true], "Address": "127.0.0.1", "Effects": {"gone": null}}`, jsonc.RejectUnknown, &got)
	expect(t, problems.Errors())
	want := sample{
		named: named{"1.0"}, Size: 9, Big: 9007199254740993, Ratio: new(float32(0.5)), On: true, Mode: "Slow", Pair: [2]int{1000, 2},
		Tags: map[string][]string{"a": {"b"}}, Kids: []sample{{Size: 1, Tags: map[string][]string{}}}, Raw: []byte(`{"x":[1]}`),
		Any: []any{true}, Address: netip.MustParseAddr("127.0.0.1"), Effects: map[string]*named{"gone": nil},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestDecodeListsEveryProblem(t *testing.T) {
	var got sample
	problems := decode(t, `{"Namme": "x",
		"Size": 256,
		"Big": 1.5,
		"Ratio": 1e39,
		"Enabled": "yes",
		"Mode": "Fsat",
		"Pair": [1],
		"Tags": ["Weapon"],
		"Kids": [{"Ratio": "1,5"}, {"Ratio": "NaN"}, {"Big": 1e999}, 3,
		null],
		"Address": "here",
		"Effects": {"a": {}, "a": {"Name": "b"}},
		"Hidden": true, "Name": "kept"}`, jsonc.RejectUnknown, &got)
	expect(t, problems.Errors(),
		`f:1: unknown key "Namme"; did you mean "Name"?`,
		`f:2: Size must be from 0 to 255, not 256`,
		`f:3: Big must be a whole number, not 1.5`,
		`f:4: Ratio is too large a number: 1e39`,
		`f:5: Enabled must be true or false, not "yes"`,
		`f:6: Mode must be one of Fast, Slow, not "Fsat"; did you mean "Fast"?`,
		`f:7: Pair must be a list of 2, not of 1`,
		`f:8: Tags must be a map from category to values, not a flat list; write it like {"Type": ["Weapon"]}`,
		`f:9: Big must be from -9223372036854775808 to 9223372036854775807, not 1e999`,
		`f:9: Ratio must be a number, such as 2 or 0.5, not "1,5"`,
		`f:9: Ratio must be a number, such as 2 or 0.5, not "NaN"`,
		`f:9: each entry of Kids must be an object, not 3`,
		`f:10: each entry of Kids must have a value`,
		`f:11: Address: `,
		`f:12: duplicate key "a"`,
		`f:13: unknown key "Hidden"`)
	if got.Name != "kept" || got.Ratio != nil {
		t.Errorf("Name is %q and Ratio is %v", got.Name, got.Ratio)
	}
}

func TestAKeyOneLevelTooHighIsShownItsPlace(t *testing.T) {
	var into struct {
		Later  *jsonc.Node
		Killer jsonc.Optional[string]
		Owner  *named
	}
	expect(t, decode(t, "{\"name\": 1,\n\"Value\": 1,\n\"Text\": 1}", jsonc.RejectUnknown, &into).Errors(),
		`f:1: unknown key "name"; did you mean to put it inside "Owner"?`, `f:2: unknown key "Value"`, `f:3: unknown key "Text"`)
}

func TestUnknownKeys(t *testing.T) {
	const text = `{"Name": "a", "Other": 1}`
	expect(t, decode(t, text, jsonc.WarnUnknown, new(named)).Warnings(), `f:1: unknown key "Other"`)
	expect(t, decode(t, text, jsonc.IgnoreUnknown, new(named)).Warnings())
	var got struct {
		named
		Rest map[string]json.RawMessage `json:",rest"` //nolint:staticcheck // jsonc's own option
	}
	expect(t, decode(t, text, jsonc.RejectUnknown, &got).Errors())
	if rest := marshal(t, got.Rest); rest != `{"Other":1}` {
		t.Errorf("the rest is %s", rest)
	}
}

func TestNullIsToldFromAbsent(t *testing.T) {
	for text, want := range map[string]jsonc.Optional[string]{
		`{}`: {}, `{"Killer": null}`: {Given: true, Null: true}, `{"Killer": "imp"}`: {Given: true, Value: "imp"},
	} {
		var got sample
		if decode(t, text, jsonc.RejectUnknown, &got); got.Killer != want {
			t.Errorf("%s gave %+v", text, got.Killer)
		}
	}
}

func TestSubtreeKeepsItsLines(t *testing.T) {
	var got sample
	decode(t, "{\"Later\": {\n\"Size\": -1}}", jsonc.RejectUnknown, &got)
	d := jsonc.Decoder{Problems: &problem.List{}}
	d.Decode(got.Later, new(sample))
	expect(t, d.Problems.Errors(), "f:2: Size must be from 0 to 255")
}

func TestSchemaDescribesTheType(t *testing.T) {
	var root struct {
		AdditionalProperties *bool
		Properties           map[string]any
		Definitions          map[string]any
	}
	if err := json.Unmarshal(jsonc.Schema[sample]("sample", jsonc.WarnUnknown), &root); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{
		"Name":    `{"description":"What it is called.","type":["string","null"]}`,
		"Enabled": `{"type":["boolean","null"]}`,
		"Hidden":  `null`,
		"Size":    `{"type":["integer","null"]}`,
		"Mode":    `{"enum":["Fast","Slow",null]}`,
		"Killer":  `{"type":["string","null"]}`,
		"Later":   `{}`,
		"Kids":    `{"items":{"allOf":[{"$ref":"#/definitions/sample"}]},"type":["array","null"]}`,
	} {
		if got := marshal(t, root.Properties[key]); got != want {
			t.Errorf("%s is %s, want %s", key, got, want)
		}
	}
	if root.Definitions["sample"] == nil || root.AdditionalProperties == nil || *root.AdditionalProperties {
		t.Errorf("definitions %v, additionalProperties %v", root.Definitions, root.AdditionalProperties)
	}
}
