// These tests use terrain as mods, scenarios and embedders do.
package terrain_test

import (
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/scenario"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

var scratch string

func TestMain(m *testing.M) { modtest.Main(m, &scratch, "testdata/estate") }

func mods() string  { return filepath.Join(scratch, "mods") }
func cache() string { return filepath.Join(scratch, "cache") }

var stone, lamp = schema.AssetOf("Stone"), schema.AssetOf("Lamp")

func runScenarios(t *testing.T, dir string, engine sandbox.Engine) *scenario.Report {
	report, err := scenario.Run(dir, scenario.Options{Game: game.Options{Engine: engine, CacheDir: cache(), Logger: slog.New(slog.DiscardHandler)}})
	testkit.Must(t, err)
	return report
}

func TestAModsScenariosPass(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine sandbox.Engine) {
		if report := runScenarios(t, mods(), engine); report.Passed != 5 {
			t.Errorf("%d passed, and these failed: %v", report.Passed, report.Failures)
		}
	})
}

func dataMod(t *testing.T, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "data")
	testkit.Write(t, filepath.Join(dir, "manifest.json"), `{"Group": "test", "Name": "data", "Version": "1.0.0"}`)
	for name, text := range files {
		testkit.Write(t, filepath.Join(dir, name), text)
	}
	return dir
}

func TestAFailingStepSaysWhereAndWhat(t *testing.T) {
	for step, want := range map[string]string{
		`{"ExpectBlock": "Air", "At": [0, 1, 0], "To": [1, -1, 1]}`:      "Block at [0, -1, 0]: expected Air, got Grass",
		`{"ExpectBlock": "Air", "At": [0, 0, 0], "GlobalLight": 3}`:      "GlobalLight at [0, 0, 0]: expected 3, got 15",
		`{"ExpectBlock": "Air", "At": [0, 0, 0], "Fluid": "Water"}`:      "expected Water, got None",
		`{"ExpectBlock": "Ston", "At": [0, 0, 0]}`:                       `did you mean "Stone"`,
		`{"ExpectBlock": "Air", "At": [0, 0]}`:                           "three whole numbers",
		`{"ExpectBlock": "Air", "At": [0, 128, 0]}`:                      "outside the world",
		`{"ExpectBlock": "Air", "At": [0, 99, 0], "To": [99999, 99, 0]}`: "split the step",
	} {
		report := runScenarios(t, dataMod(t, map[string]string{"tests/a.json": `{"Steps": [` + step + `]}`}), host.Wazero())
		if len(report.Failures) != 1 || !strings.Contains(report.Failures[0].Message, want) {
			t.Errorf("%s gives %v", step, report.Failures)
		}
	}
}

func component[T any](t *testing.T, g *modtest.Game, name string) ecs.Component[T] {
	c, err := ecs.ComponentOf[T](g.World(), name)
	testkit.Must(t, err)
	return c
}

func step(g *modtest.Game, ticks int) {
	for range ticks {
		g.Step()
	}
}

func TestTerrainFollowsAPlayerAndKeepsWhatChanged(t *testing.T) {
	g := modtest.Play(t, dataMod(t, nil), host.Options{ConfigFile: modtest.Config(t, `"ViewRadius": 3, "SpawnRadius": 0`)}, 0)
	land, far := g.Terrain(), terrain.Pos{X: 3200, Y: 50}
	player := g.World().Spawn(g.Position.Value(abi.Position{X: 3200}),
		component[abi.EntityViewer](t, g, "EntityViewer").Value(abi.EntityViewer{Radius: 99}), component[abi.Account](t, g, "Account").Value(abi.Account{}))
	var order []terrain.ColumnPos
	land.Watch(func(pos terrain.ColumnPos, _ bool) { order = append(order, pos) })
	step(g, 10)
	if len(order) != 37 || order[0] != far.Column() || slices.ContainsFunc(order[:21], func(c terrain.ColumnPos) bool { return !c.Within(2, far.Column()) }) {
		t.Fatalf("loaded %v", order)
	}
	land.SetBlock(far, terrain.Block{Type: lamp})

	testkit.Must(t, g.Position.Set(g.World(), player, abi.Position{X: 3200 + 64}))
	step(g, 300)
	if slices.ContainsFunc(order[:37], func(c terrain.ColumnPos) bool { return !land.IsLoaded(c) }) {
		t.Error("a short walk unloaded a column")
	}
	testkit.Must(t, g.World().Remove(player, g.Position))
	step(g, 257)
	if loaded := land.Loaded(); len(loaded) != 1 {
		t.Errorf("with nobody near, %v are loaded", loaded)
	}
	testkit.Must(t, g.Position.Set(g.World(), player, abi.Position{X: 3200}))
	step(g, 10)
	if s := land.State(far); s.Block.Type != lamp || s.Light.Local != 15 {
		t.Errorf("on return, the lamp is %+v", s)
	}
	if allocations := testing.AllocsPerRun(50, g.Step); allocations > 0 {
		t.Errorf("a steady tick allocates %v times", allocations)
	}
}

func TestACrowdOfAnchorsKeepsOnlyWhatTheLimitAllows(t *testing.T) {
	g := modtest.Play(t, dataMod(t, nil), host.Options{ConfigFile: modtest.Config(t, `"SpawnRadius": 0, "Limits": {"AnchoredColumns": 20}`)}, 0)
	anchor, viewer := component[abi.TerrainAnchor](t, g, "TerrainAnchor"), component[abi.EntityViewer](t, g, "EntityViewer")
	for i := range 1000 {
		wants := anchor.Value(abi.TerrainAnchor{Radius: 1})
		if i%2 == 1 {
			wants = viewer.Value(abi.EntityViewer{Radius: 1})
		}
		g.World().Spawn(g.Position.Value(abi.Position{X: float32(1000 * (i + 1))}), wants)
	}
	step(g, 10)
	for x, want := range map[int32]bool{1000: true, 2000: true, 3000: false} {
		if loaded := g.Terrain().State(terrain.Pos{X: x}).Loaded; loaded != want || len(g.Terrain().Loaded()) != 19 {
			t.Errorf("of %d columns, that at x=%d is loaded: %v", len(g.Terrain().Loaded()), x, loaded)
		}
	}
}

func TestRestlessAnchorsNeitherStarvePlayersNorPileUpColumns(t *testing.T) {
	g := modtest.Play(t, dataMod(t, map[string]string{"Server/Terrain/Generators/Default.json": "{}"}), host.Options{}, 0)
	var anchors []ecs.Entity
	for range 10 {
		anchors = append(anchors, g.World().Spawn(component[abi.TerrainAnchor](t, g, "TerrainAnchor").Value(abi.TerrainAnchor{})))
	}
	g.World().Spawn(g.Position.Value(abi.Position{Z: -3200}),
		component[abi.EntityViewer](t, g, "EntityViewer").Value(abi.EntityViewer{Radius: 4}), component[abi.Account](t, g, "Account").Value(abi.Account{}))
	for tick := range 20 {
		for i, e := range anchors {
			testkit.Must(t, g.Position.Set(g.World(), e, abi.Position{X: float32(32 * tick), Z: float32(1000 * (i + 1))}))
		}
		g.Step()
	}
	if !g.Terrain().State(terrain.Pos{X: 128, Z: -3200}).Loaded {
		t.Error("the edge of the player's view is not loaded")
	}
	step(g, 257)
	if loaded := len(g.Terrain().Loaded()); loaded != 21+69+10 {
		t.Errorf("%d columns are loaded", loaded)
	}
}

func TestANativeSystemsEditsAskModsToo(t *testing.T) {
	var hashes []string
	for _, engine := range engines.All() {
		g := modtest.Play(t, mods(), host.Options{Engine: engine, CacheDir: cache(), Workers: 1 + len(hashes), Setup: func(h *host.Host) error {
			return h.World().AddSystem(ecs.System{Name: "pave", Run: func(t *ecs.Tick) {
				host.EditTerrain(h, t, abi.FillBlocks{Block: abi.BlockID(stone), Area: abi.BlockBox{Min: abi.BlockPos{X: -1}, Max: abi.BlockPos{X: 1}}})
			}})
		}}, 2)
		if west, east := g.Terrain().State(terrain.Pos{X: -1}), g.Terrain().State(terrain.Pos{X: 1}); west.Solid || !east.Solid {
			t.Errorf("the claim has %+v, and the rest %+v", west, east)
		}
		hashes = append(hashes, g.Hash())
		if g.Terrain().SetBlock(terrain.Pos{}, terrain.Block{}); g.Hash() == hashes[0] || hashes[0] != hashes[len(hashes)-1] {
			t.Errorf("the hashes are %v, and after an edit %s", hashes, g.Hash())
		}
	}
}

func TestTerrainAtItsLimitRefusesMods(t *testing.T) {
	var faults []host.Fault
	modtest.Play(t, mods(), host.Options{
		CacheDir: cache(), ConfigFile: modtest.Config(t, `"Limits": {"TerrainBytes": 1}`), OnFault: func(f host.Fault) { faults = append(faults, f) },
	}, 1)
	if len(faults) == 0 || !strings.Contains(faults[0].Error, "raise the limit TerrainBytes") || faults[len(faults)-1].Quarantined {
		t.Errorf("the faults are %v", faults)
	}
}

func TestAReloadRelightsRegeneratesAndKeepsOnBlock(t *testing.T) {
	dir := dataMod(t, map[string]string{"Server/Entity/Effects/Warm.json": `{"Infinite": true, "ApplyConditions": [{"Id": "OnBlock", "Tag": "Hot"}]}`})
	g := modtest.Play(t, dir, host.Options{}, 1)
	land, at := g.Terrain(), terrain.Pos{X: 5, Y: 9, Z: 5}
	land.SetBlock(at, terrain.Block{Type: lamp})
	land.TakeChanges(func(terrain.Change) {})
	e := g.World().Spawn(g.Living.Value(abi.Living{}), g.Position.Value(abi.Position{X: 5, Y: 10, Z: 5}))
	warms := func() bool {
		result, err := g.Effects().Apply(effects.Application{Target: e, Effect: schema.AssetOf("Warm")})
		testkit.Must(t, err)
		return !result.Outcome.Refused()
	}
	if warms() {
		t.Error("the lamp is hot already")
	}
	testkit.Write(t, filepath.Join(dir, "Server/Terrain/Blocks/Lamp.json"), `{"Light": 4, "Tags": {"Hot": []}}`)
	testkit.Write(t, filepath.Join(dir, "Server/Terrain/Generators/Default.json"), `{"Height": -20, "Base": "Stone"}`)
	testkit.Must(t, g.Reload())
	step(g, 5)
	resent := 0
	land.TakeChanges(func(terrain.Change) { resent++ })
	kept, _ := land.Surface(0, 0)
	remade, _ := land.Surface(-1, 0)
	if light, _ := land.Light(at); light.Local != 4 || kept != 0 || remade != -20 || resent != 21 || !warms() {
		t.Errorf("the light is %v, the surfaces are at %d and %d, and %d columns are to be sent", light, kept, remade, resent)
	}
}
