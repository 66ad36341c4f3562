package integration_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"go.uber.org/goleak"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/schema"
)

// replaceMods makes dir hold what from does.
func replaceMods(t *testing.T, dir, from string) {
	t.Helper()
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}

func (s *server) reload(t *testing.T, dir, config string, mods ...watMod) error {
	t.Helper()
	replaceMods(t, dir, writeMods(t, config, mods...))
	return s.Reload()
}

func (s *server) mustReload(t *testing.T, dir, config string, mods ...watMod) {
	t.Helper()
	if err := s.reload(t, dir, config, mods...); err != nil {
		t.Fatal(err)
	}
}

// expectFields reads a component or resource without binding it to a Go type, which would pin its layout.
func (s *server) expectFields(e ecs.Entity, name, want string) {
	s.t.Helper()
	typ := s.World().Type(name)
	row, ok := s.World().Bytes(e, typ)
	if !ok {
		s.t.Fatalf("entity %v has no %s", e, name)
	}
	if got := fmt.Sprint(jsonc.RowValues(typ.Schema(), row, jsonc.Names{})); got != want {
		s.t.Errorf("%s is %s, want %s", name, got, want)
	}
}

func (s *server) spawnWith(name string, value []byte) ecs.Entity {
	return s.World().Spawn(s.World().Type(name).ValueBytes(value), s.Living.Value(abi.Living{}))
}

// counter adds to the float32 at the start of its first type on each tick.
func counter[T any](name string, defaults T, by float32, more ...[]byte) watMod {
	return watMod{
		name: "count",
		declarations: slices.Concat([][]byte{declareType(name, abi.DeclareType{}, defaults)}, more,
			[][]byte{named(abi.DeclareSystem{}, "count"), column(1, true)}),
		run: addToFloats(0, len(schema.Bytes(&defaults)), by),
	}
}

type (
	tallyV1 struct {
		Count, Dropped float32
		Level          int16
	}
	tallyV2 struct {
		Total float32
		Added uint8
		Level int64
	}
)

func rename(former, present string) []byte {
	return named(abi.DeclareRename{Former: text(former)}, present)
}

func TestAReloadSwapsCodeAndMigratesData(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		dir := writeMods(t, "", counter("Tally", tallyV1{}, 1))
		s := open(t, dir, host.Options{Engine: engine})
		e := s.spawnWith("test:count/Tally", schema.Bytes(&tallyV1{Level: -3}))
		s.step(3)
		s.mustReload(t, dir, "", counter("Score", tallyV2{Added: 9}, 100, rename("Count", "Total"), rename("Tally", "")))
		s.step(2)
		s.expectFields(e, "test:count/Score", "map[Added:9 Level:-3 Total:203]")
		s.expectNoFaults()
	})
}

func TestAFailedReloadLeavesTheOldModsRunning(t *testing.T) {
	first := counter("Tally", tallyV1{}, 1)
	halfWritten := first
	halfWritten.files = map[string]string{"Server/Entity/Effects/A.json": `{"Duration": `}
	dir := writeMods(t, "", first)
	s := open(t, dir, host.Options{})
	e := s.spawnWith("test:count/Tally", schema.Bytes(&tallyV1{Level: 300}))
	narrowed := struct {
		Count float32
		Level int8
	}{}
	for i, c := range []struct {
		config string
		mod    watMod
		want   string
	}{
		{"", watMod{name: "count", wasm: []byte("\x00asm")}, "mod.wasm"},
		{"", halfWritten, "A.json"},
		{"", counter("Tally", narrowed, 100), `mod.wasm: field "Level" of test:count/Tally cannot change from int16 to int8`},
		{`{"TickRate": 20}`, counter("Tally", tallyV1{}, 100), "TickRate cannot change"},
	} {
		expectError(t, s.reload(t, dir, c.config, c.mod), c.want)
		s.step(1)
		s.expectFields(e, "test:count/Tally", fmt.Sprintf("map[Count:%d Dropped:0 Level:300]", i+1))
	}
	if err := s.World().Despawn(e); err != nil {
		t.Fatal(err)
	}
	// With no data to lose, any change will do, unless Go code relies on the layout.
	s.mustReload(t, dir, "", counter("Tally", narrowed, 100))
	s.mustReload(t, dir, "", first)
	componentOf[tallyV1](s, "test:count/Tally")
	expectError(t, s.reload(t, dir, "", counter("Tally", tallyV2{}, 1)), "the host program uses it")
}

func TestModsComeAndGoAndKeepTheirData(t *testing.T) {
	founder := watMod{name: "founder", declarations: [][]byte{named(abi.DeclareSystem{Trigger: abi.TriggerStartup}, "found")},
		data: record(abi.Spawn{}), run: `(call $submit_data)`}
	tally := counter("Tally", tallyV1{}, 1)
	dir := writeMods(t, "", tally)
	var order []string
	s := open(t, dir, host.Options{
		Setup: func(h *host.Host) error {
			return h.World().AddSystem(ecs.System{Name: "early", Run: func(*ecs.Tick) { order = append(order, "early") }})
		},
		Link: func(h *host.Host) error {
			return h.World().AddSystem(ecs.System{Name: "late", Run: func(*ecs.Tick) { order = append(order, "late") }})
		},
		Workers: 1,
	})
	e := s.spawnWith("test:count/Tally", schema.Bytes(&tallyV1{}))
	s.step(2)
	s.mustReload(t, dir, "", founder)
	s.step(5)
	s.mustReload(t, dir, "", founder, tally)
	s.step(1)
	s.expectFields(e, "test:count/Tally", "map[Count:3 Dropped:0 Level:0]")
	if log := s.log.String(); !strings.Contains(log, `gone="test:count 1.0.0" new="test:founder 1.0.0"`) {
		t.Errorf("the log is\n%s", log)
	}
	if stages := fmt.Sprint(s.World().Stages()); s.World().Len() != 2 || len(order) != 16 || stages != "[[early test:count/count late]]" {
		t.Errorf("there are %d entities, native systems ran %d times, and the stages are %s", s.World().Len(), len(order), stages)
	}
}

func TestAReloadLiftsAQuarantine(t *testing.T) {
	broken := counter("Tally", tallyV1{}, 1)
	broken.run = "unreachable"
	dir := writeMods(t, "", broken)
	s := open(t, dir, host.Options{})
	e := s.spawnWith("test:count/Tally", schema.Bytes(&tallyV1{Count: 10}))
	s.step(8)
	s.mustReload(t, dir, "", counter("Tally", tallyV1{}, 1))
	s.step(2)
	s.expectFields(e, "test:count/Tally", "map[Count:12 Dropped:0 Level:0]")
}

func TestResourcesSettingsAndDelayedEventsMigrate(t *testing.T) {
	version := func(layout func(name string, how abi.DeclareType) []byte, size int, value []byte) watMod {
		return watMod{
			name: "clock",
			declarations: [][]byte{
				layout("Alarm", abi.DeclareType{Role: abi.RoleEvent}), layout("Last", abi.DeclareType{Role: abi.RoleResource}),
				layout("Tuning", abi.DeclareType{Role: abi.RoleSettings}),
				named(abi.DeclareSystem{Trigger: abi.TriggerStartup}, "set"),
				named(abi.DeclareSystem{Trigger: abi.TriggerEvent, Subject: 1}, "ring"), record(abi.DeclareAccess{Type: 2, Use: abi.UseResource, Write: true}),
			},
			data: slices.Concat(record(abi.Send{Type: 1}, value...), record(abi.Send{Type: 1, Delay: 3}, slices.Repeat([]byte{1}, size)...)),
			run:  fmt.Sprintf(`(if (local.get $rows) (then (memory.copy (local.get $slot1) (local.get $slot0) (i32.const %d))) (else (call $submit_data)))`, size),
		}
	}
	type small struct{ N uint8 }
	type large struct{ Extra, N uint32 }
	dir := writeMods(t, `{"Settings": {"test:clock": {"N": 4}}}`,
		version(func(name string, how abi.DeclareType) []byte { return declareType(name, how, small{}) }, 1, []byte{7}))
	s := open(t, dir, host.Options{})
	s.step(1)
	s.mustReload(t, dir, `{"Settings": {"test:clock": {"Extra": 6}}}`,
		version(func(name string, how abi.DeclareType) []byte { return declareType(name, how, large{Extra: 5}) }, 8, make([]byte, 8)))
	s.step(2)
	s.expectFields(ecs.Nobody, "test:clock/Last", "map[Extra:5 N:7]")
	s.expectFields(ecs.Nobody, "test:clock/Tuning", "map[Extra:6 N:0]")
	s.step(1)
	s.expectFields(ecs.Nobody, "test:clock/Last", "map[Extra:5 N:1]")
}

func TestActiveEffectsKeepTheirTimeAndTakeTheirNewDefinitions(t *testing.T) {
	const folder = "Server/Entity/"
	burn := `{"Duration": 10, "DamageCalculatorCooldown": 1, "DamageCalculator": {"BaseDamage": {"Fire": %d}}, "GrantedTags": {"State": ["%s"]}}`
	dir := writeMods(t, "", watMod{name: "data", files: map[string]string{
		folder + "Effects/Sear.json": fmt.Sprintf(burn, 1, "warm"), folder + "Effects/Gone.json": `{"Infinite": true}`,
		folder + "Stats/Luck.json": `{"InitialValue": 3}`, "Server/Prefabs/Imp.json": `{"Tags": {"Family": ["Imp"]}}`,
	}})
	s := open(t, dir, host.Options{})
	imp := s.Prefab("Imp")
	e := s.World().SpawnBundle(imp, ecs.ReasonSpawn)
	s.apply("Sear", e)
	s.apply("Gone", e)
	s.step(75)
	s.mustReload(t, dir, "", watMod{name: "data", files: map[string]string{
		folder + "Effects/Sear.json": fmt.Sprintf(burn, 10, "hot"), folder + "Effects/Ache.json": `{"Tags": {"A": ["b", "c"]}}`,
		folder + "Stats/Luck.json": `{"InitialValue": 8}`, "Server/Prefabs/Imp.json": `{"Stats": {"Health": 5}}`,
	}})
	s.step(15)
	sear, _ := s.Effects().Instance(e, schema.AssetOf("Sear"))
	luck, _ := s.Effects().Stat(e, schema.AssetOf("Luck"))
	has := func(tag string) bool { return s.Effects().HasTag(e, s.Tags().Registry().Get(tag)) }
	if sear.TicksLeft != 210 || s.health(e) != 88 || luck.Value != 3 || s.Effects().Counts().Instances != 1 || !has("hot") || has("warm") || !has("Family=Imp") {
		t.Errorf("the effect is %+v, with health %v and luck %v", sear, s.health(e), luck.Value)
	}
	if got := s.health(s.World().SpawnBundle(imp, ecs.ReasonSpawn)); got != 5 {
		t.Errorf("a prefab that was held over the reload gives %v health", got)
	}
}

func TestAFileThatAnEditorIsReplacingLosesNothing(t *testing.T) {
	dir := writeMods(t, "", watMod{name: "data", files: map[string]string{"Server/Entity/Effects/Aura.json": `{"Infinite": true}`}})
	file := filepath.Join(dir, "data/Server/Entity/Effects/Aura.json")
	s := open(t, dir, host.Options{})
	e := s.World().Spawn(s.Living.Value(abi.Living{}))
	s.apply("Aura", e)
	synctest.Test(t, func(t *testing.T) {
		if err := os.Rename(file, file+"~"); err != nil {
			t.Fatal(err)
		}
		// On the simulated clock, this comes only once the reload has missed the file and waits.
		time.AfterFunc(time.Millisecond, func() { _ = os.Rename(file+"~", file) })
		if err := s.Reload(); err != nil {
			t.Fatal(err)
		}
	})
	if !s.Effects().HasEffect(e, schema.AssetOf("Aura")) {
		t.Error("the effect was lost")
	}
}

// mappings counts the process's memory mappings, which is where a leak of instances or native code would show.
func mappings() int {
	maps, _ := os.ReadFile("/proc/self/maps")
	return strings.Count(string(maps), "\n")
}

func TestTwoHundredReloadsUnderLoadLoseNothingAndLeakNothing(t *testing.T) {
	type wider struct {
		Count float32
		Spare [3]int32
		Level int16
	}
	versions := []watMod{counter("Tally", tallyV1{}, 1), counter("Tally", wider{}, 1)}
	const config = `{"TickRate": 500}`
	for i := range versions {
		versions[i].files = map[string]string{"Server/Entity/Effects/Drip.json": fmt.Sprintf(
			`{"Duration": 9999, "DamageCalculatorCooldown": 0.01, "DamageCalculator": {"BaseDamage": {"Fire": 0.0001}}, "Name": "v%d"}`, i)}
	}
	folders := []string{writeMods(t, config, versions[0]), writeMods(t, config, versions[1])}
	populate := func(s *server) {
		for i := range 1000 {
			s.apply("Drip", s.spawnWith("test:count/Tally", schema.Bytes(&tallyV1{Level: int16(i)})))
		}
	}
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
		dir := writeMods(t, config, versions[0])
		s := open(t, dir, host.Options{Engine: engine})
		populate(s)
		ctx, stop := context.WithCancel(t.Context())
		var serving sync.WaitGroup
		serving.Go(func() { s.Run(ctx) })
		var catalogs []weak.Pointer[effects.Catalog]
		var early int
		for i := range 200 {
			catalogs = append(catalogs, weak.Make(s.Effects().Catalog()))
			replaceMods(t, dir, folders[(i+1)%2])
			if err := s.Reload(); err != nil {
				t.Fatal(err)
			}
			if i == 20 {
				early = mappings()
			}
		}
		stop()
		serving.Wait()
		s.expectNoFaults()

		runtime.GC()
		if kept := slices.DeleteFunc(catalogs, func(c weak.Pointer[effects.Catalog]) bool { return c.Value() == nil }); len(kept) > 0 {
			t.Errorf("%d old catalogs are still reachable", len(kept))
		}
		if late := mappings(); late > early+100 {
			t.Errorf("memory mappings grew from %d to %d", early, late)
		}
		undisturbed := open(t, folders[0], host.Options{Engine: engine})
		populate(undisturbed)
		undisturbed.step(int(s.World().Now()))
		if s.step(0); s.Hash() != undisturbed.Hash() || s.World().Now() < 10 {
			t.Errorf("after %d ticks, the world differs from one that was never reloaded", s.World().Now())
		}
	})
}
