package conformance_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/conformance"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/scenario"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// scratch holds the built mods and their compiled code, for all the tests.
var scratch string

func TestMain(m *testing.M) { modtest.Main(m, &scratch, "testdata/flawed") }

func options(only string) scenario.Options {
	all := engines.All()
	return scenario.Options{Engines: all, Only: regexp.MustCompile(only), Game: game.Options{
		Engine: all[len(all)-1], Logger: slog.New(slog.DiscardHandler), CacheDir: filepath.Join(scratch, "cache"),
	}}
}

func run(t *testing.T, dir string, options scenario.Options) *scenario.Report {
	t.Helper()
	report, err := scenario.Run(dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func runFlawed(t *testing.T, flaw string, options scenario.Options) *scenario.Report {
	t.Helper()
	options.Game.ConfigFile = filepath.Join(t.TempDir(), "modhost.json")
	config := fmt.Appendf(nil, `{"Limits": {"Fuel": 100000000, "MemoryBytes": 33554432}, "Settings": {"test:flawed": {"Name": %q}}}`, flaw)
	if err := os.WriteFile(options.Game.ConfigFile, config, 0o600); err != nil {
		t.Fatal(err)
	}
	return run(t, filepath.Join(scratch, "mods", "flawed"), options)
}

// wantFailure wants one failure, whose name and message together match the pattern.
func wantFailure(t *testing.T, report *scenario.Report, pattern string) {
	t.Helper()
	if report.Failed != 1 || !regexp.MustCompile("(?s)"+pattern).MatchString(report.Failures[0].Test+"\n"+report.Failures[0].Message) {
		t.Errorf("want one failure that matches %s:\n%s", pattern, report)
	}
}

func TestEachFlawFailsForItsOwnReason(t *testing.T) {
	const count = `in system "test:flawed/count":\s+entity \d+v1: Tally.Count is `
	// This also compiles it for each engine, which the cases would otherwise all do at once.
	if report := runFlawed(t, "none", options("")); report.Failed > 0 {
		t.Fatalf("it fails without a flaw:\n%s", report)
	}
	for _, c := range []struct{ flaw, only, want string }{
		{"hidden", "instance|batch", `new instance.*the default run first differs at tick 41, ` + count + `\d+, but \d+ with.*keeps state in its own memory`},
		{"hidden", "save", `after a save and load.*the default run first differs at tick \d+, ` + count + `\d+, but \d+ after.*no save holds`},
		{"passed", "instance", `first differs at tick 2, ` + count + `2, but 0 with`},
		{"batch", "", `batch sizes.*first differs at tick 2, ` + count + `1, but 0 in batches of 1.*how rows are cut`},
		{"handler", "instance", `the default run first differs at tick \d+, in system "test:flawed/poked"`},
		{"secret", "instance", `the scenario "A secret is told" first differs at step 3, tick 0, in system "test:flawed/poked":.*Tally.Count is 2, but 1`},
		{"fuel", "budgets", `budgets.*system "count" ran out of fuel on tick 50.*main.count`},
		{"memory", "budgets", `budgets.*system "count" exceeded its memory limit of 32 MiB`},
	} {
		t.Run(c.flaw, func(t *testing.T) {
			t.Parallel()
			wantFailure(t, runFlawed(t, c.flaw, options(c.only)), c.want)
		})
	}
}

func TestMemorySharedWithinAStageFailsWithMoreWorkers(t *testing.T) {
	if runtime.GOMAXPROCS(0) < 2 {
		t.Skip("needs two cores")
	}
	wantFailure(t, runFlawed(t, "workers", options("workers")), `more workers.*the default run first differs at tick \d+.*with 4 workers`)
}

// forger is an engine on which the flawed mod's signature reads differently.
type forger struct{ sandbox.Engine }

func (forger) Name() string { return "forger" }

func (f forger) Compile(wasm []byte, _ string) (sandbox.Code, error) {
	return f.Engine.Compile(bytes.ReplaceAll(wasm, []byte("signature=1"), []byte("signature=2")), "")
}

func TestADifferenceBetweenEnginesIsTraced(t *testing.T) {
	o := options("each engine")
	o.Engines = append(o.Engines, forger{o.Game.Engine})
	wantFailure(t, runFlawed(t, "engine", o), `tick 2, in system "test:flawed/count".*Tally.Count is 1, but 2 on forger`)
}

func TestAModThatAssumesThingsOfItsDataPassesWithANote(t *testing.T) {
	report := runFlawed(t, "picky", options("budgets|batch"))
	if report.Passed != 2 || report.Failed != 0 || len(report.Budgets) != 1 {
		t.Fatal(report)
	}
	usage := report.Budgets[0]
	if usage.Fuel <= 0 || usage.FuelBudget != 100_000_000 || usage.MemoryBytes < 1<<20 || usage.MemoryBudget != 32<<20 || usage.Ticks != 300 {
		t.Errorf("usage is %+v", usage)
	}
	// The handlers and the observer ran, or they would have notes too.
	if len(usage.Notes) != 2 || !strings.Contains(usage.Notes[0], "index out of range") || !strings.Contains(usage.Notes[1], `"idle" never ran`) {
		t.Errorf("notes are %q", usage.Notes)
	}
}

func TestTheGameConforms(t *testing.T) {
	if testing.Short() {
		t.Skip("builds four mods")
	}
	dir := t.TempDir()
	if err := modtest.Install(dir, "../../mods/meadow", "../../mods/hunt", "../../mods/venom", "../../mods/shepherd"); err != nil {
		t.Fatal(err)
	}
	report := run(t, dir, options("^conformance"))
	if report.Failed > 0 || len(report.Budgets) != 4 || slices.ContainsFunc(report.Budgets, func(u conformance.Usage) bool { return len(u.Notes) > 0 }) {
		t.Error(report)
	}
}
