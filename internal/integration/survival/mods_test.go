package survival_test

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
	"github.com/modhost/modhost/internal/scenario"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

func allMods(t *testing.T) (names []string) {
	if testing.Short() {
		t.Skip("-short leaves out building every example")
	}
	manifests, err := filepath.Glob(filepath.Join(examples, "*", "manifest.json"))
	testkit.Must(t, err)
	for _, manifest := range manifests {
		names = append(names, filepath.Base(filepath.Dir(manifest)))
	}
	return names
}

func TestEachModPassesItsScenariosAndConforms(t *testing.T) {
	t.Parallel()
	names := allMods(t)
	dir := install(t, names...)
	for _, name := range names {
		for _, engine := range engines.All() {
			t.Run(name+"/"+engine.Name(), func(t *testing.T) {
				t.Parallel()
				options := scenario.Options{Game: game.Options{Engine: engine, CacheDir: cache(), Logger: slog.New(slog.DiscardHandler)}}
				if engine.Name() == quickest().Name() {
					options.Engines = engines.All() // the checks compare them, so once is enough
				}
				report, err := scenario.Run(filepath.Join(dir, name), options)
				if err != nil || report.Failed > 0 || report.Passed == 0 {
					t.Errorf("%v\n%v", err, report)
				}
			})
		}
	}
}

func TestAllTheModsPlayInOneWorld(t *testing.T) {
	t.Parallel()
	dir := install(t, allMods(t)...)
	var hashes []string
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		h := open(t, dir, host.Options{Engine: engine, Workers: 1 + len(hashes), ConfigFile: modtest.Config(t, roomy)})
		ann, bob := connect(t, h, "ann"), connect(t, h, "bob")
		expect := func(p *player, line, answer string) {
			t.Helper()
			ann.read()
			bob.read()
			p.say(line)
			h.Step()
			if lines := p.read(); !slices.ContainsFunc(lines, func(l string) bool { return strings.Contains(l, answer) }) {
				t.Fatalf("%s: got %q, want %q", line, lines, answer)
			}
		}
		h.Step()
		ann.read()
		killer, _ := h.FindPlayer("ann")
		skeleton := h.World().SpawnBundle(h.Prefab("Skeleton"), ecs.ReasonSpawn)
		_, err := h.Effects().Damage(effects.Hit{Target: skeleton, Attacker: killer.Entity, Cause: schema.AssetOf("Physical"), Amount: 50})
		testkit.Must(t, err)
		h.Step()
		for range 3 {
			ann.say("/pickup")
		}
		expect(ann, "/trade offer bob bone 2", "ann gives 2 × Bone")
		expect(ann, "/trade accept bob 1", "ann has accepted")
		expect(bob, "/trade accept ann 1", "You have traded")
		expect(bob, "/pay ann 5", "You paid ann")
		expect(ann, "/claim", "You paid 10 coins")
		expect(ann, "/balance", "You have 95 coins")
		expect(ann, "/level", "ann is level")
		command(t, h, "boss summon 10 10")
		for range 300 {
			h.Step()
			ann.read()
			bob.read()
		}
		hurt := func(p *player) bool {
			health, _ := p.Self().Stat("Health")
			return health.Value < 100
		}
		if !hurt(ann) && !hurt(bob) {
			t.Error("the boss has hurt nobody")
		}
		hashes = append(hashes, h.Hash())
	})
	if len(slices.Compact(hashes)) != 1 {
		t.Errorf("the engines gave the hashes %v", hashes)
	}
}

func TestClaimsHoldAgainstOtherModsAndFailClosed(t *testing.T) {
	t.Parallel()
	dir := install(t, "economy", "claims", "inventory", "vandal")
	config := filepath.Join(dir, "modhost.json")
	testkit.Write(t, config, "{"+roomy+"}")
	h := open(t, dir, host.Options{Engine: quickest(), OnFault: func(host.Fault) {}})
	ann := connect(t, h, "ann")
	h.Step()
	ann.read()
	ann.say("/claim")
	h.Step()
	owner, _ := h.FindPlayer("ann")

	type dig struct{ At abi.BlockPos }
	for i, c := range []struct {
		why, config string
		actor       ecs.Entity
		x           int32
		dug         bool
	}{
		{"in the owner's name", `"Settings": {}`, owner.Entity, 1, true},
		{"in nobody's name", `"Settings": {}`, ecs.Nobody, 1, false},
		{"on free land", `"Settings": {}`, ecs.Nobody, -1, true},
		{"when only another mod is believed", `"Settings": {"survival:claims": {"Believe": ["test:pick"]}}`, owner.Entity, 1, false},
		{"when it is believed", `"Settings": {"survival:claims": {"Believe": ["test:pick", "Test:Vandal"]}}`, owner.Entity, 1, true},
		{"on free land, once /borders has got claims quarantined", `"Limits": {"CommandBytes": 2000, "Faults": 1}`, owner.Entity, -1, false},
	} {
		testkit.Write(t, config, "{"+roomy+","+c.config+"}")
		testkit.Must(t, h.Reload())
		ann.read()
		ann.say("/borders")
		h.Step()
		digs, err := ecs.EventOf[dig](h.World(), "test:vandal/Dig")
		testkit.Must(t, err)
		at := abi.BlockPos{X: c.x, Y: -1, Z: int32(i)}
		h.World().Send(c.actor, digs.Value(dig{at}))
		h.Step()
		if left, _ := h.Terrain().Block(terrain.Pos(at)); (left == terrain.Block{}) != c.dug {
			t.Errorf("a mod digs %s, and leaves %v", c.why, left)
		}
	}
	if faults := h.Faults(); len(faults) != 1 || faults[0].Mod != "survival:claims" || !faults[0].Quarantined {
		t.Errorf("the faults are %v", faults)
	}
}
