package scenario

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func parse(data string) *scenario {
	return read(fstest.MapFS{"t.json": {Data: []byte(data)}}, "t.json", "t.json")
}

func TestMalformedScenarios(t *testing.T) {
	steps := func(text string) string { return `{"Steps": [` + text + `]}` }
	for text, want := range map[string]string{
		`{"Stepz": []}`:                          `unknown key "Stepz"; did you mean "Steps"?`,
		`{"TickRate": 0}`:                        "TickRate must be from 1 to 1000",
		`{}`:                                     "the test expects nothing",
		steps(hero):                              "the test expects nothing",
		steps(`{"Expect": "hero", "Stats": {}}`): "the test expects nothing",
		steps(`7`):                               "step 1: a step must be an object",
		steps(hero + `{"To": "hero", "Aply": "Rot"}`):                   `step 2: unknown step "Aply"; did you mean "Apply"?`,
		steps(`{"Teleport": "hero"}`):                                   "a step has one of the keys Spawn, Tick",
		steps(`{"Tick": 1, "Spawn": "hero"}`):                           "it has both Spawn and Tick",
		steps(`{"Apply": "Rot"}`):                                       `Apply needs a value for "To"`,
		steps(`{"Spawn": ""}`):                                          `Spawn needs a value for "Spawn"`,
		steps(`{"Tick": -1}`):                                           "Tick must be from 0",
		steps(`{"Tick": 1.5}`):                                          "Tick must be a whole number",
		steps(`{"Tick": 6e6}, {"Tick": 6e6}`):                           "step 2: a scenario runs at most 10000000 ticks",
		steps(strings.Repeat(`{"Tick": 0},`, MaxSteps+1)):               "at most 50000 steps",
		steps(`{"Expect": "hero", "Effects": {"Rot": {"Stack": 1}}}`):   `did you mean "Stacks"?`,
		steps(`{"Remove": "Rot", "From": "hero", "Behavior": "Compl"}`): "Behavior must be one of",
	} {
		if err := parse(text).problems.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: got %v, want %q", text, err, want)
		}
	}
}

func TestScenariosAsPeopleTypeThem(t *testing.T) {
	text := "\ufeff{\r\n\"$schema\": \"x\", // a comment\r\n\"steps\": [{\"spawn\": \"hero\", \"stats\": {\"health\": \"80\"}}, {\"TICK\": \"2\"},\r\n" +
		`{"expect": "hero", "$why": "", "stats": {"HEALTH": 80,}, "lacksTags": "wet"},]}`
	dir := write(t, t.TempDir(), map[string]string{"manifest.json": manifest("a", ""), "Tests/One.JSON": text, "Tests/.hidden.json": "?"})
	if report := run(t, dir, dataOptions()); report.Passed != 1 || report.Failed != 0 {
		t.Error(report)
	}
}

func TestSchemaAndManualCoverEveryKey(t *testing.T) {
	type described struct {
		Properties map[string]struct {
			Description string
			Items       struct{ OneOf []described }
		}
	}
	var root struct {
		described
		Definitions map[string]described
	}
	var manual []byte
	for _, page := range []string{"testing.md", "terrain.md"} {
		text, err := os.ReadFile("../../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	if err := json.Unmarshal(Schema(), &root); err != nil {
		t.Fatal(err)
	}
	steps := root.Properties["Steps"].Items.OneOf
	if len(steps) != len(kinds) || len(root.Definitions["effectState"].Properties) == 0 {
		t.Fatalf("the schema has %d kinds of step, and the definitions %v", len(steps), root.Definitions)
	}
	for _, object := range append(steps, root.described, root.Definitions["effectState"]) {
		for key, property := range object.Properties {
			if property.Description == "" || !strings.Contains(string(manual), "`"+key+"`") {
				t.Errorf("%s lacks a description, or is not in the manual", key)
			}
		}
	}
}

// FuzzScenario also plays what it can read, against a mod without Wasm.
func FuzzScenario(f *testing.F) {
	for _, pattern := range []string{rules + "/damage/tests/*.json", "testdata/arena/tests/*.json"} {
		files, _ := filepath.Glob(pattern)
		for _, path := range files {
			data, _ := os.ReadFile(path)
			f.Add(string(data))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := parse(text)
		for _, p := range s.problems.Errors() {
			if p.File != "t.json" || p.Message == "" {
				t.Errorf("a problem without its file or message: %+v", p)
			}
		}
		if s.problems.Failed() {
			return
		}
		for _, step := range s.steps {
			if long, ok := step.doer.(*tick); ok {
				long.Tick %= 1000
			}
		}
		if failure, _ := s.play(rules+"/damage", dataOptions().Game, nil); failure != "" && !strings.HasPrefix(failure, "t.json:") {
			t.Errorf("a failure that does not start with its place: %s", failure)
		}
	})
}
