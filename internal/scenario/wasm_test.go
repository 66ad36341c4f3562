package scenario

import (
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

func buildArena(t testing.TB) string {
	dir := t.TempDir()
	if err := modtest.Install(dir, "testdata/arena"); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "arena")
}

func TestStepsWithAWasmMod(t *testing.T) {
	arena, options := buildArena(t), dataOptions()
	options.Game.CacheDir = filepath.Join(t.TempDir(), "cache")
	const dud = `{"Spawn": "dud", "Components": {"Fuse": {"Ticks": -1}}}, {"Tick": 2},`
	engines.Each(t, func(t *testing.T, engine sandbox.Engine) {
		options.Game.Engine = engine
		if report := run(t, arena, options); report.Passed != 4 || report.Failed != 0 {
			t.Error(report)
		}
		checkOutcomes(t, arena, options, map[string]outcome{
			"fault":         fails(dud+`{"Expect": "dud", "Dead": false}`, "step 2: unexpected fault: test:arena", "negative length", "main.burn"),
			"another fault": fails(dud+`{"ExpectFault": "out of fuel"}`, "unexpected fault"),
			"later fault":   fails(dud+`{"ExpectFault": "negative"}, {"Tick": 1}`, "step 4: unexpected fault"),
			"no fault":      fails(`{"Tick": 1}, {"ExpectFault": "negative"}`, "expected at least 1, got 0"),
			"condition": fails(hero+`{"Apply": "Fortified", "To": "hero"}, {"Expect": "hero", "Effects": {"Fortified": {}}}`,
				"fails: Armored", "Armored is from test:arena"),
			"removed by a mod": fails(`{"Spawn": "hero", "Components": {"Fuse": {"Ticks": 2}}}, {"Tick": 5},`+healthy,
				`on tick 2 by system "test:arena/burn"`),
			"log": fails(`{"Send": "Summon", "Fields": {"Wolves": 1}}, {"ExpectLog": "a bear"}`, "test:arena: a wolf answers"),
		})
	})
	t.Run("altered", func(t *testing.T) { checkMutants(t, arena, options) })
}

// BenchmarkFreshWorld is the cost of one scenario once its mod's code is in the cache.
func BenchmarkFreshWorld(b *testing.B) {
	measure := func(name, mod string, engine sandbox.Engine) {
		options := dataOptions().Game
		options.Engine, options.CacheDir = engine, filepath.Join(b.TempDir(), "cache")
		s := &scenario{}
		s.play(mod, options, nil)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if failure, _ := s.play(mod, options, nil); failure != "" {
					b.Fatal(failure)
				}
			}
		})
	}
	measure("data", rules+"/damage", sandbox.Wazero())
	arena := buildArena(b)
	for _, engine := range engines.All() {
		measure(engine.Name(), arena, engine)
	}
}
