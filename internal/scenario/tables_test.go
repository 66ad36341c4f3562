package scenario

import (
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

func TestStepsForTables(t *testing.T) {
	dir, options := t.TempDir(), dataOptions()
	testkit.Must(t, modtest.Install(dir, "../../sdk/go/sdktest/testdata/bank"))
	bank := filepath.Join(dir, "bank")
	options.Game.CacheDir = t.TempDir()
	if report := run(t, bank, options); report.Passed != 1 || report.Failed != 0 {
		t.Error(report)
	}
	const ann = `{"PutRow": "Accounts", "Key": "ann", "Fields": {"Name": "Ann", "History": [{"Coins": 1}, {"Coins": 2}]}},`
	expect := func(fields string) string {
		return ann + `{"ExpectRow": "Accounts", "Key": "ann", "Fields": ` + fields + `}`
	}
	checkOutcomes(t, bank, options, map[string]outcome{
		"some fields": passes(ann + `{"PutRow": "Accounts", "Key": "ann", "Fields": {"coins": 4}},
			{"ExpectRow": "Accounts", "Key": "ann", "Fields": {"Name": "Ann", "Coins": 4, "History": [{}, {"Coins": 2}]}}`),
		"a struct key and a bare row": passes(`{"PutRow": "Pages", "Key": {"Book": "b", "Number": 2}, "Fields": "text"},
			{"ExpectRow": "Pages", "Key": {"Book": "b", "Number": 2}, "Fields": "text"}, {"ExpectRow": "Pages", "Key": {"Book": "b"}, "Absent": true}`),
		"string":        fails(expect(`{"Name": "Anne"}`), `Fields.Name: expected "Anne", got "Ann"`),
		"element":       fails(expect(`{"History": [{}, {"Coins": 3}]}`), "Fields.History.1.Coins: expected 3, got 2"),
		"length":        fails(expect(`{"History": []}`), "Fields.History: expected [], got [{"),
		"misspelt":      fails(expect(`{"Histroy": []}`), `did you mean "History"`),
		"null":          fails(expect(`{"Coins": null}`), "can be null"),
		"no list":       fails(expect(`{"History": 3}`), "a list"),
		"missing":       fails(`{"ExpectRow": "Pages", "Key": {"Book": "b"}}`, `Pages {"Book": "b", "Number": 0}: expected a row`),
		"present":       fails(ann+`{"ExpectRow": "Accounts", "Key": "ann", "Absent": true}`, "expected no row, got {"),
		"count":         fails(ann+`{"ExpectRows": "Accounts", "Count": 2}`, "expected 2, got 1"),
		"unknown table": fails(`{"ExpectRows": "Acounts", "Count": 0}`, `unknown table "Acounts"; did you mean "Accounts"`),
	})
}
