package sdktest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// expected is what the mods owner and guest log in their first twelve ticks.
var expected = map[string][]string{
	"startup":    {"tick 1"},
	"regenerate": {"{1 1} false"},
	"wide": {
		"red {7} true false true -1099511627776 {0 2 0} [{1} {-2}] purple {3 100} false",
		"purple {0} false true true -1099511627776 {0 2 0} [{1} {-2}] purple {3 100} false",
	},
	"written":  {"[{8} {0} {0}] [true false false] true"},
	"filters":  {"3 1 2 0 [true false false]"},
	"changed":  {"purple 5 on tick 6"},
	"every":    {"tick 6, 0.20 s, blue", "tick 12, 0.20 s, blue"},
	"order":    {"1234"},
	"settings": {"{3 9}"},
	"crowd": {
		"20000 members, numbers 199990000, visits 120000, fair true",
		"rows 20001, several batches true, stopped after 1",
	},
	"observe": {
		"tick 2 spawn 1 true", "tick 3 load 1 true", "tick 4 spawn 1 true", "tick 5 load 3 true",
		"tick 6 detach 1 false", "tick 7 attach 4 true", "tick 8 unload 3 false", "tick 9 remove 4 false",
	},
	"gone":        {"true false, tick 9 remove by test:owner/despawn, [false true]"},
	"ping":        {`1 to "" on tick 2`, `2 to "ann" on tick 2`, `3 to "sword" on tick 5`},
	"query ping":  {"2 to ann"},
	"random":      {"true false"},
	"outcome":     {"{20 1} false", "{500 2} true", "{2 0} false"},
	"own outcome": {"{20 1} false", "{500 2} true"},
	"fail closed": {"[true]"},
	"serial":      {"1 row, ann has 1", "1 row, bob has 0"},
	"spatial": {
		"within 2 0 3 of 5", "any 3", "nearest {0 0 0} 0.0625 true", "nearest {2 0 0} 3.0625 true",
		"far {9 0 0}", "box 4 1", "no keys 0", "large 180000 9",
	},
	"assets":     {"100 2 true true Tin", "5 0 [true false]", "Gold Ruby of GoldRuby"},
	"prefab":     {"{8 100} {40 0 100} true [false true]"},
	"conditions": {"[false true false false]", "[false false false false]", "[false true false false]", "[false false false false]"},
	"effects":    {"75 90 100 93", "wild killed empty, true", "dead since 5"},
	"generated": {
		"{110 0 117}, 2 stacks for 59 ticks, speed 0.25, shines true",
		"true 0 true true false true",
		"2 true [true false]",
		"{100 0 100}, 1 stacks for 58 ticks, speed 0.5, shines false",
	},
	"revived": {"empty"},
	"refused": {"weak true", "wild true", "empty true"},
	"linked":  {"[{-1099511627776} {-1099511627776}] {100 3} {2 300} {20001} 0"},
}

func TestEveryFeature(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		for _, options := range []host.Options{{Engine: engine, Workers: 1}, {Engine: engine, Workers: 4, BatchRows: 777}} {
			h, logged := run(t, "guest", `"Settings": {"test:owner": {"Step": 3}}`, options, 12)
			for topic, want := range expected {
				if got := logged[topic]; !slices.Equal(got, want) {
					t.Errorf("%s, with %d workers:\n got %q\nwant %q", topic, options.Workers, got, want)
				}
			}
			// With more workers, the system may meet an instance whose scratch has not grown yet.
			if got := logged["steady"]; options.Workers == 1 && !slices.Equal(got, []string{"0 allocations"}) {
				t.Errorf("a steady batch made %q", got)
			}
			if faults := h.Faults(); len(faults) != 1 || faults[0].System != "guard" || !strings.Contains(faults[0].Error, "the guard is asleep") {
				t.Errorf("want only the guard's fault, got %v", faults)
			}
		}
	})
}

func TestMisuseIsAFaultThatSaysWhatToDo(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		advice := []string{
			"uses Undeclared, which is not declared; call mod.Component[Undeclared](",
			"uses Undeclared, which is not declared; call mod.Event[Undeclared](",
			"give it the option mod.Writes[Tally]()",
			"uses Own as a resource, which it is not",
			"a filter cannot be declared while the mod runs; move the call to a package variable",
			"is no handler; declare it with mod.Handle",
			"test:owner/Energy",
		}
		h, _ := run(t, "guest", `"Limits": {"Faults": 99}, "Settings": {"test:guest": {"Misuse": true}}`, host.Options{Engine: engine}, 8)
		faults := h.Faults()
		if len(faults) != len(advice) {
			t.Fatalf("want %d faults, got %v", len(advice), faults)
		}
		for i, fault := range faults {
			if fault.System != "misuse" || !strings.Contains(fault.Error, advice[i]) {
				t.Errorf("got %v\nwant %s", fault, advice[i])
			}
		}
	})
}

// Memory is limited to a fraction of the garbage, so the collector must keep up between calls.
func TestTheCollectorFaultsNobody(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		const config = `"Limits": {"MemoryBytes": 50000000}, "Settings": {"test:guest": {"Litter": true}}`
		h, logged := run(t, "guest", config, host.Options{Engine: engine, Workers: 1}, 1500)
		faults := slices.DeleteFunc(h.Faults(), func(f host.Fault) bool { return f.System == "guard" })
		if len(faults) > 0 || len(logged["goroutine"]) != 50 {
			t.Errorf("%d goroutines answered, and the faults are %v", len(logged["goroutine"]), faults)
		}
	})
}

func TestAFieldThatIsNotPlainDataIsALoadError(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		_, err := modtest.Open(t, built("broken"), host.Options{Engine: engine, CacheDir: cacheDir()})
		if err == nil || !strings.Contains(err.Error(), "of Sign is a string, which is not plain data; use a sized number") {
			t.Errorf("got %v", err)
		}
	})
}

func TestADeclaredRenameKeepsDataAcrossAReload(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		dir := t.TempDir()
		testkit.Must(t, modtest.Install(dir, "testdata/unrenamed"))
		g := modtest.Play(t, dir, host.Options{Engine: engine, CacheDir: cacheDir()}, 1)
		testkit.Must(t, modtest.Build("testdata/renamed", filepath.Join(dir, "unrenamed")))
		testkit.Must(t, g.Reload())
		g.Step()
		if got := g.Topics(": ")["glow"]; !slices.Equal(got, []string{"[{3 7.5}]"}) || len(g.Faults()) > 0 {
			t.Errorf("the mod found %q, with the faults %v", got, g.Faults())
		}
	})
}

func TestTheExampleStarvesItsCastaways(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		h, logged := run(t, "go", "", host.Options{Engine: engine}, 600)
		if dead := h.World().Query(ecs.Has(h.Dead)).Count(); dead != 3 || len(logged) != 4 || len(h.Faults()) != 0 {
			t.Errorf("%d died, with the log %q and the faults %v", dead, logged, h.Faults())
		}
	})
}
