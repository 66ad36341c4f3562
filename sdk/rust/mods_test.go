package rust_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// 769 is the sum of the lengths that testdata/simd.rs tries.
const simdLog = `
	add_scaled 769
	add 769
	lerp 769
	scale 769
	clamp 769
	map 769
	zip 769
	apply 769
	flat [1.0, 2.0, 3.0, 9.0, 5.0]`

// The comment that opens each mod in testdata says what it sets up.
var logs = []struct {
	mods   string
	ticks  int
	log    string
	faults []string
}{
	{mods: "types neighbour", ticks: 2, log: `
		Clock { ticks: 105 } Purse { gold: 10, silver: 23, owner: "nobody!" }
		Clock { ticks: 110 } Purse { gold: 10, silver: 26, owner: "nobody!!" }`},
	{mods: "queries", ticks: 5, log: `
		1 changed [1, 2, 3, 4, 5, 6, 7]
		2 all [1, 2, 3, 4, 5, 6, 7]
		2 either [2, 3, 4, 6]
		2 neither [1, 5, 7]
		2 only [2, 4]
		3 columns 30 0.10
		4 all [1, 3, 5, 7, 12, 14, 16]
		4 changed [12, 14, 16]
		4 either [3, 12, 14, 16]
		4 neither [1, 5, 7]
		4 only [12, 14]
		5 markers [None, Some(32)]`},
	{mods: "batches", ticks: 1, log: `
		20000 rows, 19999 linked, several batches: true
		stopped after 1 batch, early: true`},
	{mods: "order", ticks: 2, log: `
		1 start
		1 zeroth
		1 second
		1 last
		2 zeroth
		2 first
		2 second
		2 last`},
	{mods: "commands", ticks: 4, log: `
		provisional true nobody
		1 Spawn first true
		1 Load second true
		1 Spawn statue true
		2 Attach default true
		2 Spawn first true
		2 Load put true
		still there Some("first")
		3 Detach default false
		3 Remove first false
		3 Unload put false
		gone on tick 3 by test:commands/play: Unload
		exist false true None`},
	{mods: "events", ticks: 4, faults: []string{"the guard is asleep"}, log: `
		outcome 15 false
		outcome 20 false
		outcome 105 true
		receipts 3
		grabbed true
		grabbed false
		3 bell 7 for nobody
		panicked at events.rs:37:9: the guard is asleep
		risk cancelled true`},
	{mods: "lookups", ticks: 1, log: `
		within [9.0, 10.0, 11.0]
		within many 1000
		within each [[9.0, 11.0], [], [1.0]] 3
		in box [5.0, 7.0]
		in box each [[0.0], [4.0, 5.0, 6.0, 7.0]]
		nearest [20.0, 21.0, 19.0] 0.0625
		nearest each [[21.0, 19.0], [1.0]]
		no keys 0
		get [None, Some(Flag { number: 3 }), None]
		get each [None, Some(Flag { number: 3 }), None] Some(Flag { number: 3 }) Flag { number: 0 }
		matches [false, true, false]
		matches each [true, true, false] false
		count 1500 select 1500 total 2250000`},
	{mods: "effects", ticks: 6, log: `
		gold 50 [Some(1), None]
		large true
		name Ok("Pouch")
		2 [100.0, 100.0] [false, false] []
		3 [100.0, 80.0] [true, false] [149]
		ended Removed
		4 [98.5, 80.0] [false, false] []
		5 [98.5, 80.0] [true, false] [149]
		ended Cleared
		died true true true
		6 [98.5, 0.0] [false, false] []`},
	{mods: "allocations", ticks: 20, log: `
		10 allocated true
		20 allocated false`},
	{mods: "simd", ticks: 1, log: simdLog},
	{mods: "vectors", ticks: 1, log: `
		add 1 8 11
		sub -0.5 0.5 0.5
		cross -1 -4 3
		with_length 0 6 8
		limit 0 4.5 6
		18 5 2
		assigned 0 13 18`},
}

func TestModsLogWhatTheyShould(t *testing.T) {
	for _, test := range logs {
		t.Run(test.mods, func(t *testing.T) {
			dir := modsDir(t, strings.Fields(test.mods)...)
			engines.Each(t, func(t *testing.T, engine host.Engine) {
				g := play(t, engine, dir, test.ticks)
				g.wantLog(t, test.log)
				g.wantFaults(t, test.faults...)
			})
		})
	}
}

func TestSIMDHelpersWorkWithoutSIMD(t *testing.T) {
	dir := modsDir(t, "simd")
	t.Setenv("RUSTFLAGS", "-C target-feature=-simd128")
	testkit.Must(t, cargo("sdk/rust/testdata", "build", "--example", "simd"))
	install(t, built(t, "../debug/examples/simd.wasm"), filepath.Join(dir, "simd"))
	engines.Each(t, func(t *testing.T, engine host.Engine) { play(t, engine, dir, 1).wantLog(t, simdLog) })
}

func TestAPanicNamesTheModsOwnLine(t *testing.T) {
	dir := modsDir(t, "faults")
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		g := play(t, engine, dir, 3)
		g.wantFaults(t,
			"faults.rs:16:16: Forgotten is not declared; call m.declare::<Forgotten>()",
			"faults.rs:17:14: one column has 3 floats, and another 4 (in faults::blunder)")
		if g.World().Len() != 1 {
			t.Errorf("%d spawns landed, and only the last should", g.World().Len())
		}
	})
}

func TestMistakesInDeclaringAreLoadErrors(t *testing.T) {
	withoutPrefab := modsDir(t, "commands")
	testkit.Must(t, os.RemoveAll(filepath.Join(withoutPrefab, "commands", "Server")))
	mistakes := map[string]string{
		modsDir(t, "misdeclared"): `misdeclared\.rs:4:.*mourn.* declare it with m\.handler`,
		withoutPrefab:             `prefab "Statue"`,
	}
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		for dir, want := range mistakes {
			if _, err := modtest.Open(t, dir, options(engine)); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}

func TestADeclaredRenameKeepsDataAcrossAReload(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		dir := modsDir(t, "unrenamed")
		g := play(t, engine, dir, 1)
		install(t, built(t, "examples/renamed.wasm"), filepath.Join(dir, "unrenamed"))
		testkit.Must(t, g.Reload())
		g.Step()
		g.wantLog(t, "Glow { hue: 3, level: 7.5 }")
		g.wantFaults(t)
	})
}

// A firefly hatches each second, is bright after two, and burns for two more.
func TestTheExampleRuns(t *testing.T) {
	module, dir := built(t, "fireflies.wasm"), filepath.Join(scratch, "examples/rust")
	install(t, module, dir)
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		g := play(t, engine, dir, 200)
		g.wantFaults(t)
		lines := g.Lines()
		if len(lines) != 2 || !strings.HasSuffix(lines[1], " burnt out 0.8 blocks up") || g.World().Len() != 4 {
			t.Errorf("%d fireflies are left, and the log is %q", g.World().Len(), lines)
		}
	})
}
