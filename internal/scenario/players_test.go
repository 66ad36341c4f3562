package scenario

import (
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

func TestStepsWithPlayers(t *testing.T) {
	dir, options := t.TempDir(), dataOptions()
	testkit.Must(t, modtest.Install(dir, "testdata/lobby"))
	lobby, all := filepath.Join(dir, "lobby"), engines.All()
	options.Game.Engine, options.Game.CacheDir = all[len(all)-1], filepath.Join(t.TempDir(), "cache")
	const ann, far = `{"Join": "ann"},`, `{"Spawn": "far", "Components": {"Position": {"X": 900}}}, {"Tick": 1},`
	const told = `{"ExpectTold": "Hint", "To": "ann"}`
	checkOutcomes(t, lobby, options, map[string]outcome{
		"as it arrives": passes(ann + `{"Message": "Point", "From": "ann", "Fields": {"Strength": 1.1, "Forged": 5}},
			{"ExpectEvent": "Point", "To": "ann", "Fields": {"Strength": 1, "Forged": 0}}`),
		"not from clients": fails(ann+`{"Message": "Hint", "From": "ann"},`+told, "clients may not send test:lobby/Hint"),
		"not finite":       fails(ann+`{"Message": "Point", "From": "ann", "Fields": {"Strength": 1e30}},`+told, "would be disconnected"),
		"out of view":      fails(ann+far+`{"Message": "Point", "From": "ann", "Fields": {"At": "far"}},`+told, "ann did not see far"),
		"a stranger":       fails(ann+`{"Message": "Point", "From": "ann", "Fields": {"Friend": "zed"}},`+told, "never joined"),
		"no player":        fails(hero+`{"Message": "Point", "From": "hero"},`+told, `"hero" is no player`),
		"offline":          fails(ann+`{"Leave": "ann"}, {"Tick": 1},`+told, `"ann" is not online`),
		"twice":            fails(ann+ann+told, "already"),
		"before a tick":    fails(ann+`{"ExpectTold": "Hint", "To": "ann", "Count": 0}`, `put {"Tick": 1} before`),
		"never told":       fails(ann+`{"Tick": 1},`+told, "expected at least 1, got 0"),
		"unseen":           fails(ann+far+`{"ExpectSeen": "far", "By": "ann"}`, "expected ann to see far"),
		"seen":             fails(ann+far+`{"ExpectUnseen": "ann", "By": "ann"}`, "expected ann not to see ann"),
		"another value":    fails(ann+far+`{"ExpectSeen": "ann", "By": "ann", "Components": {"Visits": {"Secret": 7}}}`, "ann as ann sees it: Components.Visits.Secret: expected 7, got 0"),
		"another block":    fails(ann+far+`{"ExpectSeenBlock": "Glass", "At": [0, 3, 0], "By": "ann"}`, "expected Glass, got Air"),
		"no terrain":       fails(ann+far+`{"ExpectSeenBlock": "Air", "At": [900, 3, 0], "By": "ann"}`, "no terrain there"),
	})
	if !testing.Short() {
		options.Engines = all
	}
	report := run(t, lobby, options)
	if report.Failed > 0 || report.Passed < 2 {
		t.Error(report)
	}
	for _, usage := range report.Budgets {
		if len(usage.Notes) > 0 {
			t.Errorf("the default run should reach every handler: %q", usage.Notes)
		}
	}
}
