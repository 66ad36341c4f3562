package conformance_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/modhost/modhost/internal/conformance/suite"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
)

func TestAFlawedVersionIsToldWhichPartsDiffer(t *testing.T) {
	flaws := []struct{ part, file, right, wrong, says string }{
		{"fields", "systems.go", `mod.Renamed("Caption", "Title"),`, ``, `declaration of Sample.Title\(formerly\): expected caption, got not declared`},
		{"queries", "systems.go", `, mod.Changed[Counter]()`, ``, `^tick 2, system "changed": Queried.Changed: expected \d+, got \d+`},
		{"schedule", "systems.go", `mod.Logf("conformance begins")`, ``, `^tick 1, system "begin": Log: expected "conformance begins", got none`},
		{"random", "systems.go", `Below(1000)`, `Below(10)`, `^tick 1, system "dice": entity \d+v1: Dice.Below: expected \d+, got \d$`},
		{"entities", "main.go", `declareEntities()`, ``, `^missing`},
		{"flood", "commands.go", `uint64(drop.Number)`, `uint64(1 / (drop.Number - 9))`, `^tick 2, system "drain": faults: expected none, got panicked.*divide by zero`},
		{"effects", "living.go", `Magnitude: mod.Given(1.5), `, ``, `^tick 1, system "treat": entity \d+v1: Effects.Venom.Magnitude: expected 1.5, got 1$`},
		{"conditions", "main.go", `declareConditions()`, ``, `^missing`},
		{"faults", "commands.go", `"on purpose"`, `"oops"`, `^tick 4, system "guard": faults: expected a panic with the message "on purpose", got panicked.*oops`},
		{"handling", "clients.go", `precision=0.5,owner`, `precision=0.5`, `declaration of Banner.Home.X: expected .*precision 0.5, owner-only, got .*precision 0.5$`},
		{"clients", "clients.go", `mod.Hide[`, `mod.ShowTruth[`, `^tick 2: Sent.4: expected Show.*showing: 1.*, got Show.*showing: 2`},
	}
	testkit.Must(t, copyCheckout())
	dir := filepath.Join(scratch, "conformance", "flawed")
	testkit.Must(t, testkit.CopySources("go", dir))
	want := map[string]string{suite.WholeWorld: `^tick 1: the world's hash`}
	for _, f := range flaws {
		source, err := os.ReadFile(filepath.Join(dir, f.file))
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(filepath.Join(dir, f.file), bytes.Replace(source, []byte(f.right), []byte(f.wrong), 1), 0o600))
		want[f.part] = f.says
	}

	report, err := suite.Run(build(t, "flawed"), engines.All()[:1], cacheDir())
	testkit.Must(t, err)
	for _, part := range report.Parts {
		if pattern, flawed := want[part.Name]; flawed != (part.Message != "") || !regexp.MustCompile(pattern).MatchString(part.Message) {
			t.Errorf("%s: got %q, want a match of %q", part.Name, part.Message, pattern)
		}
		if part.Name == "random" && (part.Tick != 1 || part.System != "dice" || part.Field != "Dice.Below" || part.Engine != "wazero") {
			t.Errorf("got %+v", part)
		}
	}
}
