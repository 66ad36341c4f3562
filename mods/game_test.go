// Package mods_test plays the shipped game on every engine.
package mods_test

import (
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/scenario"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/schema"
)

// population is the sum of the three species' files.
const population = 200

// built holds the built game, and the cache of compiled code.
var built string

func TestMain(m *testing.M) { modtest.Main(m, &built, "meadow", "hunt", "venom", "shepherd") }

// open loads the whole game, or with a name one mod and its dependencies. Any fault fails the test.
func open(t *testing.T, name string, options host.Options) *host.Host {
	t.Helper()
	options.CacheDir = filepath.Join(built, "cache")
	options.Logger = slog.New(slog.NewTextHandler(t.Output(), nil))
	options.OnFault = func(f host.Fault) { t.Error(f) }
	h, err := host.Open(filepath.Join(built, "mods", name), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

func step(h *host.Host, ticks int) {
	for range ticks {
		h.Step()
	}
}

func TestOnlyTheSeedDecidesTheWorld(t *testing.T) {
	hash := func(t *testing.T, options host.Options) string {
		h := open(t, "", options)
		step(h, 600)
		return h.Hash()
	}
	want := hash(t, host.Options{Seed: 1, Workers: 1})
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		for _, options := range []host.Options{{Workers: 1}, {Workers: 2}, {Workers: 8, BatchRows: 37}} {
			options.Engine, options.Seed = engine, 1
			if got := hash(t, options); got != want {
				t.Errorf("%d workers gave the hash %s, not %s", options.Workers, got, want)
			}
		}
		if hash(t, host.Options{Engine: engine, Seed: 2}) == want {
			t.Error("another seed gave the same hash")
		}
	})
}

func TestCreaturesKillDieAndAreReplaced(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		deaths := map[abi.CauseID]int{}
		h := open(t, "", host.Options{Engine: engine, Link: func(h *host.Host) error { return countDeaths(h, deaths) }})
		step(h, 600)
		bitten, poisoned := deaths[cause("Slashing")], deaths[cause("Poison")]
		if bitten < 5 || poisoned < 5 {
			t.Errorf("in 600 ticks, %d died of bites and %d of poison", bitten, poisoned)
		}

		corpses := h.World().Query(ecs.Has(h.Dead))
		for range 8 {
			step(h, 300)
			dead := corpses.Count()
			if living := h.World().Len() - dead; living < population*8/10 || living > population || dead > population/10 {
				t.Fatalf("on tick %d, %d live and %d lie dead", h.World().Now(), living, dead)
			}
		}
		for chunk := range h.World().Query(ecs.Has(h.Position)).Chunks {
			for _, p := range h.Position.Read(chunk) {
				if far := distance(p, abi.Position{}); !(far < 100) {
					t.Errorf("a creature has strayed %v blocks", far)
				}
			}
		}
	})
}

func countDeaths(h *host.Host, byCause map[abi.CauseID]int) error {
	died, err := ecs.EventOf[abi.Died](h.World(), "Died")
	if err != nil {
		return err
	}
	return h.World().AddSystem(ecs.System{Name: "count deaths", On: ecs.Handle(died), Run: func(t *ecs.Tick) {
		for chunk := range t.Chunks {
			for _, death := range died.In(chunk) {
				byCause[death.Cause]++
			}
		}
	}})
}

func TestVenomRunsWithoutTheHunt(t *testing.T) {
	config := filepath.Join(t.TempDir(), "modhost.json")
	if err := os.WriteFile(config, []byte(`{"Disable": ["modhost:hunt"]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	deaths := map[abi.CauseID]int{}
	step(open(t, "", host.Options{ConfigFile: config, Link: func(h *host.Host) error { return countDeaths(h, deaths) }}), 600)
	if deaths[cause("Poison")] == 0 || len(deaths) != 1 {
		t.Errorf("want deaths by poison alone, got %v", deaths)
	}
}

func cause(id string) abi.CauseID { return abi.CauseID(schema.AssetOf(id)) }

func TestScenarios(t *testing.T) {
	testkit.Must(t, testkit.CopySources("witchcraft", filepath.Join(built, "mods", "witchcraft"))) // it has no code to build
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		options := game.Options{Engine: engine, CacheDir: filepath.Join(built, "cache"), Logger: slog.New(slog.DiscardHandler)}
		report, err := scenario.Run(filepath.Join(built, "mods"), scenario.Options{Game: options})
		if err != nil || report.Failed > 0 || report.Passed == 0 {
			t.Errorf("%v\n%v", err, report)
		}
	})
}

func TestSheepFlock(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		h := open(t, "meadow", host.Options{Engine: engine})
		step(h, 1)
		scatteredGap, scatteredAgreement := nearestNeighbours(h)
		step(h, 600)
		gap, agreement := nearestNeighbours(h)
		if gap > scatteredGap/2 || gap < 0.5 || scatteredAgreement > 0.3 || agreement < 0.5 {
			t.Errorf("the gap between neighbours went from %.2f to %.2f, and their headings' agreement from %.2f to %.2f",
				scatteredGap, gap, scatteredAgreement, agreement)
		}
	})
}

// nearestNeighbours returns the mean distance from each creature to its nearest, and the mean cosine between their headings.
func nearestNeighbours(h *host.Host) (gap, agreement float64) {
	var places []abi.Position
	var headings []float64
	for chunk := range h.World().Query(ecs.Has(h.Position, h.Velocity)).Chunks {
		places = append(places, h.Position.Read(chunk)...)
		for _, v := range h.Velocity.Read(chunk) {
			headings = append(headings, math.Atan2(float64(v.Z), float64(v.X)))
		}
	}
	for i, here := range places {
		nearest, least := 0, math.Inf(1)
		for j, there := range places {
			if d := distance(here, there); j != i && d < least {
				nearest, least = j, d
			}
		}
		gap, agreement = gap+least, agreement+math.Cos(headings[i]-headings[nearest])
	}
	return gap / float64(len(places)), agreement / float64(len(places))
}

func distance(a, b abi.Position) float64 { return math.Hypot(float64(a.X-b.X), float64(a.Z-b.Z)) }
