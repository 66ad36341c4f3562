package integration_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/schema"
)

// resume closes a host, which saves, and opens its world with these mods.
func (s *server) resume(t *testing.T, world, config string, mods ...watMod) *server {
	t.Helper()
	testkit.Must(t, s.SaveAndClose())
	return open(t, writeMods(t, config, mods...), host.Options{Save: world})
}

func expectBackups(t *testing.T, world string, want ...string) {
	t.Helper()
	backups, err := save.Backups(world)
	testkit.Must(t, err)
	var got []string
	for _, b := range backups {
		view, err := game.LookAt(b.Path)
		testkit.Must(t, err)
		summary, err := view.Summary()
		testkit.Must(t, errors.Join(err, view.Close()))
		got = append(got, fmt.Sprintf("%s at %d", b.Reason, summary.Tick))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the backups are %q, want %q", got, want)
	}
}

func (s *server) expectLogged(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.log.String(), text) {
			s.t.Errorf("no %q in:\n%s", text, s.log)
		}
	}
}

func TestASaveMigratesAfterABackup(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		world, first := t.TempDir(), counter("Tally", tallyV1{}, 1)
		s := open(t, writeMods(t, "", first), host.Options{Engine: engine, Save: world})
		e := s.spawnWith("test:count/Tally", schema.Bytes(&tallyV1{Dropped: 1, Level: -3}))
		s.step(2)
		s = s.resume(t, world, "", first)
		s.step(1)
		s.Close()
		expectBackups(t, world)

		renames := [][]byte{rename("Count", "Total"), rename("Tally", "")}
		before, _ := os.ReadFile(filepath.Join(world, save.FileName))
		_, err := tryOpen(t, writeMods(t, "", counter("Score", tallyV2{}, 100, renames...)), host.Options{Save: world})
		expectError(t, err, "count/mod.wasm", `field "Dropped" of test:count/Score is gone`)
		if after, _ := os.ReadFile(filepath.Join(world, save.FileName)); !slices.Equal(before, after) {
			t.Error("a refused upgrade changed the save")
		}

		s = s.resume(t, world, "", counter("Score", tallyV2{Added: 9}, 100, append(renames, named(abi.DeclareDiscard{}, "Dropped"))...))
		s.step(2)
		s.expectFields(e, "test:count/Score", "map[Added:9 Level:-3 Total:203]")
		s.expectLogged("test:count has new code", "values are discarded")
		expectBackups(t, world, "upgrade at 3")
	})
}

func TestAReloadThatChangesAModBacksUpFirst(t *testing.T) {
	world, first := t.TempDir(), counter("Tally", tallyV1{}, 1)
	dir := writeMods(t, "", first)
	s := open(t, dir, host.Options{Save: world})
	e := s.spawnWith("test:count/Tally", schema.Bytes(&tallyV1{}))
	s.step(2)
	s.mustReload(t, dir, "", first)
	expectError(t, s.reload(t, dir, "", counter("Tally", tallyV2{}, 1)), `field "Count"`)
	expectBackups(t, world)
	second := counter("Tally", tallyV2{}, 10, rename("Count", "Total"))
	s.mustReload(t, dir, "", second)
	s.step(1)
	s = s.resume(t, world, "", second)
	s.expectFields(e, "test:count/Tally", "map[Added:0 Level:0 Total:12]")
	expectBackups(t, world, "upgrade at 2")

	s.Close()
	s = open(t, dir, host.Options{Save: world})
	testkit.Must(t, os.RemoveAll(filepath.Join(world, "backups")))
	testkit.Write(t, filepath.Join(world, "backups"), "in the way")
	expectError(t, s.reload(t, dir, "", counter("Tally", tallyV2{}, 1000)), "cannot be backed up")
	s.step(1)
	s.expectFields(e, "test:count/Tally", "map[Added:0 Level:0 Total:22]")
}

// keeper has a component, a resource, an effect, a stat, settings, and a start-up system that sends an event for five ticks later.
func keeper() watMod {
	type tuning struct{ N int32 }
	return watMod{
		name: "keeper",
		declarations: [][]byte{
			declareType("Alarm", abi.DeclareType{Role: abi.RoleEvent}, tuning{}), declareType("Last", abi.DeclareType{Role: abi.RoleResource}, tuning{}),
			declareType("Tuning", abi.DeclareType{Role: abi.RoleSettings}, tuning{}), component[tallyV1]("Tally"),
			named(abi.DeclareSystem{Trigger: abi.TriggerStartup}, "set"),
			named(abi.DeclareSystem{Trigger: abi.TriggerEvent, Subject: 1}, "ring"), record(abi.DeclareAccess{Type: 2, Use: abi.UseResource, Write: true}),
		},
		data: slices.Concat(valued(abi.Send{Type: 1}, tuning{1}), valued(abi.Send{Type: 1, Delay: 5}, tuning{10})),
		run: `(if (local.get $rows) (then (i32.store (local.get $slot1) (i32.add (i32.load (local.get $slot1)) (i32.load (local.get $slot0)))))
			(else (call $submit_data)))`,
		files: map[string]string{
			"Server/Entity/Effects/Ward.json": `{"Duration": 10}`,
			"Server/Entity/Stats/Luck.json":   `{"InitialValue": 1, "Max": 9}`,
		},
	}
}

// keep gives a world that has the keeper one entity with all that is the keeper's, and runs two ticks.
func (s *server) keep() ecs.Entity {
	e := s.spawnWith("test:keeper/Tally", schema.Bytes(&tallyV1{Count: 4}))
	_, err := s.Effects().Apply(effects.Application{Target: e, Caster: e, Effect: schema.AssetOf("Ward")})
	testkit.Must(s.t, errors.Join(err, s.Effects().SetStat(e, schema.AssetOf("Luck"), 7)))
	s.step(2)
	return e
}

func (s *server) expectKept(e ecs.Entity, want string) {
	s.t.Helper()
	ward, _ := s.Effects().Instance(e, schema.AssetOf("Ward"))
	luck, _ := s.Effects().Stat(e, schema.AssetOf("Luck"))
	if got := fmt.Sprint(s.World().Has(e, s.World().Type("test:keeper/Tally")), ward.TicksLeft, luck.Value); got != want {
		s.t.Errorf("the component, the effect's ticks and the stat are %s, want %s", got, want)
	}
}

func TestAnAbsentModsDataOutlastsAnyNumberOfSaves(t *testing.T) {
	world := t.TempDir()
	s := open(t, writeMods(t, `{"Settings": {"test:keeper": {"N": 4}}}`, keeper()), host.Options{Save: world})
	e := s.keep()
	for range 3 {
		s = s.resume(t, world, "", watMod{name: "other"})
		s.step(3)
	}
	s = s.resume(t, world, `{"Settings": {"test:keeper": {"N": 5}}}`, keeper())
	s.expectLogged("test:keeper is back", "test:other is absent")
	s.expectKept(e, "true 298 7")
	s.expectFields(ecs.Nobody, "test:keeper/Tuning", "map[N:5]")
	s.step(9)
	s.expectFields(ecs.Nobody, "test:keeper/Last", "map[N:11]") // the start-up system ran once, and its event came
	expectBackups(t, world, "upgrade at 2", "upgrade at 11")
}

func TestLosingAnEffectsFileBacksUp(t *testing.T) {
	world, poorer := t.TempDir(), keeper()
	s := open(t, writeMods(t, "", keeper()), host.Options{Save: world})
	s.keep()
	delete(poorer.files, "Server/Entity/Effects/Ward.json")
	s.resume(t, world, "", poorer).expectLogged("test:keeper defines other effects")
	expectBackups(t, world, "upgrade at 2")
}

func TestEditingAnAssetBacksUp(t *testing.T) {
	const luck = "Server/Entity/Stats/Luck.json"
	world, edited := t.TempDir(), keeper()
	dir := writeMods(t, "", edited)
	s := open(t, dir, host.Options{Save: world})
	s.keep()
	edited.files[luck] = "// A comment is no change.\n" + edited.files[luck]
	s.mustReload(t, dir, "", edited)
	s.step(1)
	edited.files[luck] = `{"InitialValue": 1, "Max": 5}`
	s.mustReload(t, dir, "", edited)
	s.step(1)
	edited.files[luck] = `{"InitialValue": 1, "Max": 3}`
	s.resume(t, world, "", edited).expectLogged("test:keeper has edited")
	expectBackups(t, world, "upgrade at 3", "upgrade at 4")
}

func purge(t *testing.T, dir, world, mod string, despawn bool) (game.Purged, error) {
	g, err := game.LoadSound(dir, game.Options{Engine: host.Wazero(), Logger: slog.New(slog.DiscardHandler), Save: world})
	testkit.Must(t, err)
	defer g.Close()
	return g.Purge(mod, despawn)
}

func TestAPurgeSparesWhatAnotherAbsentModDefines(t *testing.T) {
	world, tweak := t.TempDir(), watMod{name: "tweak", dependencies: []string{"test:keeper"}, files: keeper().files}
	s := open(t, writeMods(t, "", keeper(), tweak), host.Options{Save: world})
	e := s.keep()
	s.Close()
	_, err := purge(t, t.TempDir(), world, "test:tweak", false)
	testkit.Must(t, err)
	s.resume(t, world, "", keeper()).expectKept(e, "true 298 7")
}

func TestAPurgedModStartsAfresh(t *testing.T) {
	world, dir := t.TempDir(), writeMods(t, "", keeper())
	s := open(t, dir, host.Options{Save: world})
	e := s.keep()
	s.Close()
	_, err := purge(t, dir, world, "test:keeper", false)
	expectError(t, err, "remove or disable it first")
	_, err = purge(t, dir, world, "test:keper", false)
	expectError(t, err, `did you mean "test:keeper"`)
	if purged, err := purge(t, t.TempDir(), world, "test:keeper", false); err != nil || len(purged.Dropped) != 4 {
		t.Errorf("purged %q: %v", purged.Dropped, err)
	}
	s = open(t, dir, host.Options{Save: world})
	s.expectKept(e, "false 0 1")
	s.step(5)
	s.expectFields(ecs.Nobody, "test:keeper/Last", "map[N:1]")
	expectBackups(t, world, "upgrade at 2", "purge at 2", "upgrade at 2")
}

func TestAQuarantineLastsUntilTheModOrTheLimitsChange(t *testing.T) {
	world, broken := t.TempDir(), counter("Tally", tallyV1{}, 1)
	broken.run = "unreachable"
	s := open(t, writeMods(t, "", broken), host.Options{Save: world})
	e := s.spawnWith("test:count/Tally", schema.Bytes(&tallyV1{Count: 10}))
	s.step(3)
	const raised = `{"Limits": {"Faults": 4}}`
	for i, life := range []struct {
		config string
		faults int
	}{{"", 2}, {"", 0}, {raised, 4}} {
		s = s.resume(t, world, life.config, broken)
		if s.step(9); len(s.Faults()) != life.faults {
			t.Errorf("life %d had the faults %v", i, s.Faults())
		}
	}
	s = s.resume(t, world, raised, broken)
	s.expectLogged("test:count is still quarantined")
	s = s.resume(t, world, raised, counter("Tally", tallyV1{}, 1))
	s.step(2)
	s.expectFields(e, "test:count/Tally", "map[Count:12 Dropped:0 Level:0]")
}

func TestTheSeedIsTheSavesAndTheTickRateIsTodays(t *testing.T) {
	world, dir := t.TempDir(), writeMods(t, "", keeper())
	s := open(t, dir, host.Options{Save: world, Seed: 5})
	e := s.keep()
	_, err := tryOpen(t, dir, host.Options{Save: world})
	if s.Close(); !errors.Is(err, host.ErrSaveInUse) {
		t.Errorf("a second host got %v", err)
	}
	_, err = tryOpen(t, dir, host.Options{Save: world, Seed: 6})
	expectError(t, err, "has the seed 5, not 6")
	s = s.resume(t, world, `{"TickRate": 60}`, keeper())
	s.expectLogged("seed=5", "the tick rate changes from 30 to 60")
	s.expectKept(e, "true 596 7")
	if s.Seed() != 5 {
		t.Errorf("the seed is %d", s.Seed())
	}
}

func TestADamagedSaveIsRefusedAndLeftAsItIs(t *testing.T) {
	world, dir := t.TempDir(), t.TempDir()
	file := filepath.Join(world, save.FileName)
	s := open(t, dir, host.Options{Save: world})
	_, err := s.Save()
	s.Close()
	testkit.Must(t, err)
	whole, err := os.ReadFile(file)
	testkit.Must(t, err)
	half := string(whole[:len(whole)/2])
	testkit.Write(t, file, half)
	if _, err := tryOpen(t, dir, host.Options{Save: world}); !errors.Is(err, host.ErrSaveDamaged) {
		t.Errorf("got %v", err)
	}
	if after, err := os.ReadFile(file); string(after) != half {
		t.Errorf("the file has changed: %v", err)
	}
}

func TestASaveWithAnUnknownPartIsNewer(t *testing.T) {
	world, dir := t.TempDir(), t.TempDir()
	open(t, dir, host.Options{Save: world}).Close()
	store, err := save.Open(world)
	testkit.Must(t, err)
	testkit.Must(t, errors.Join(store.Commit([]save.Write{{Part: "weather", Values: func(w save.Writer) error { return w.Put("", nil) }}}), store.Close()))
	if _, err := tryOpen(t, dir, host.Options{Save: world}); !errors.Is(err, host.ErrSaveNewer) || !strings.Contains(err.Error(), `"weather"`) {
		t.Errorf("got %v", err)
	}
}

func TestSetupMaySpawnAndHalfATickIsNeverSaved(t *testing.T) {
	world, dir := t.TempDir(), t.TempDir()
	var lamp ecs.Entity
	var told []string
	options := host.Options{Save: world, Workers: 1, Setup: func(h *host.Host) error {
		lamp = h.World().Spawn(h.Position.Value(abi.Position{}), h.Living.Value(abi.Living{}))
		told = append(told, fmt.Sprint("resumed ", h.Resumed()))
		return errors.Join(h.World().AddSystem(ecs.System{Name: "hear", On: ecs.Observe(h.Position), Run: func(*ecs.Tick) { told = append(told, "observed") }}),
			h.World().AddSystem(ecs.System{Name: "rise", Columns: []ecs.Access{ecs.Write(h.Position)}, Run: func(t *ecs.Tick) {
				for chunk := range t.Chunks {
					if h.Position.Write(chunk)[0].Y++; t.Now() == 4 {
						panic("on purpose")
					}
				}
			}}))
	}}
	s := open(t, dir, options)
	s.step(2)
	s.Close()
	s = open(t, dir, options)
	func() {
		defer func() { _ = recover() }()
		s.step(2)
	}()
	expectError(t, s.SaveAndClose(), "a panic", "the last good save is untouched")
	s = open(t, dir, options)
	expectValue(s, s.Position, lamp, abi.Position{Y: 2})
	if got := strings.Join(told, ", "); s.World().Len() != 1 || !s.Effects().Has(lamp) || got != "resumed false, resumed true, resumed true" {
		t.Errorf("%d entities, and it was told: %s", s.World().Len(), got)
	}
}

func TestSavesCopiesAndReloadsRunBesideTheTick(t *testing.T) {
	const config = `{"TickRate": 1000, "SaveSeconds": 0.001}`
	world, file, dir := t.TempDir(), filepath.Join(t.TempDir(), "copy"), writeMods(t, config, keeper(), counter("Tally", tallyV1{}, 1))
	populate := func(s *server) *server {
		e := s.keep()
		_, err := s.Effects().Apply(effects.Application{Target: e, Effect: schema.AssetOf("Poison")})
		testkit.Must(t, errors.Join(err, s.World().Put(e, s.World().Type("test:count/Tally").ValueBytes(nil))))
		return s
	}
	s, control := populate(open(t, dir, host.Options{Save: world})), populate(open(t, dir, host.Options{}))
	if _, err := control.Save(); err == nil {
		t.Error("a world with no save was saved")
	}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx) })
	defer running.Wait()
	defer stop()
	for backups := []save.Backup{}; len(backups) == 0; backups, _ = save.Backups(world) {
		time.Sleep(time.Millisecond)
	}
	for _, from := range []string{world, file, world, file} {
		if from == file {
			_, err := s.SaveCopy(file)
			testkit.Must(t, errors.Join(err, s.Reload()))
		}
		copied := open(t, dir, host.Options{StartFrom: from})
		control.step(int(copied.World().Now()) - int(control.World().Now()))
		copied.step(int(control.World().Now() - copied.World().Now()))
		// The whole hash has the wall clock too, which only the served world has seen.
		if copied.World().Hash() != control.World().Hash() || copied.Effects().Hash() != control.Effects().Hash() {
			t.Errorf("%s is not the world of tick %d", from, control.World().Now())
		}
	}
}
