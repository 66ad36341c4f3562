package integration_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/scenario"
	"github.com/modhost/modhost/internal/shelf"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

const smallWorld = `{"SpawnRadius": 0}`

var farAway = abi.Position{X: 3200}

// unloadTicks is enough for a column that nothing wants to unload.
const unloadTicks = 257

func (s *server) spawnUnloadable(at abi.Position, more ...ecs.Value) ecs.Entity {
	marker := componentOf[abi.Unloadable](s, "Unloadable").Value(abi.Unloadable{})
	return s.World().Spawn(append(more, s.Position.Value(at), marker)...)
}

func (s *server) anchor(at abi.Position) ecs.Entity {
	return s.spawnUnloadable(at, componentOf[abi.TerrainAnchor](s, "TerrainAnchor").Value(abi.TerrainAnchor{}))
}

func (s *server) tally(value tallyV1) ecs.Value {
	return s.World().Type("test:count/Tally").ValueBytes(schema.Bytes(&value))
}

func TestEntitiesComeAndGoWithTheirColumn(t *testing.T) {
	s := open(t, writeMods(t, smallWorld, counter("Tally", tallyV1{}, 1)), host.Options{})
	anchor := s.anchor(farAway)
	e, player := s.spawnUnloadable(farAway, s.tally(tallyV1{})), s.spawnUnloadable(abi.Position{Z: 3200},
		componentOf[abi.Account](s, "Account").Value(abi.Account{}), componentOf[abi.EntityViewer](s, "EntityViewer").Value(abi.EntityViewer{}))
	lost := s.spawnUnloadable(abi.Position{X: 1e30})
	s.step(1)
	testkit.Must(t, s.World().Despawn(anchor))
	present := 1
	for range unloadTicks {
		s.step(1)
		if loaded := s.Terrain().IsLoaded(terrain.ColumnPos{X: 100}); loaded != s.World().Alive(e) {
			t.Fatalf("on tick %d the entity and its column have parted", s.World().Now())
		} else if loaded {
			present++
		}
	}
	if s.World().Alive(e) || !s.World().Alive(player) || !s.World().Alive(lost) {
		t.Fatal("the wrong entities have left")
	}
	s.anchor(farAway)
	s.step(1)
	s.expectFields(e, "test:count/Tally", fmt.Sprintf("map[Count:%d Dropped:0 Level:0]", present+1))
}

func TestACrowdMovesInTurnsWhateverRestartsHappen(t *testing.T) {
	const crowd = 2*shelf.MovesPerTick + 5
	dir := writeMods(t, smallWorld, counter("Tally", tallyV1{}, 1))
	run := func(options host.Options) (history []string) {
		s := open(t, dir, options)
		for i := range crowd {
			s.spawnUnloadable(abi.Position{X: farAway.X + float32(i%2*32)}, s.tally(tallyV1{Level: int16(i)}), s.Living.Value(abi.Living{}))
		}
		for tick, want := range []int{crowd - shelf.MovesPerTick, 5, 0, 2 + shelf.MovesPerTick, -1, 2 + crowd} {
			if tick == 3 {
				s.anchor(farAway)
				s.anchor(abi.Position{X: farAway.X + 32})
			}
			if s.step(1); want >= 0 && s.World().Len() != want {
				t.Errorf("after tick %d there are %d entities, not %d", tick+1, s.World().Len(), want)
			}
			if history = append(history, s.Hash()); options.Save != "" {
				testkit.Must(t, s.SaveAndClose())
				s = open(t, dir, options)
			}
		}
		return history
	}
	if straight, restarted := run(host.Options{}), run(host.Options{Save: t.TempDir()}); !slices.Equal(straight, restarted) {
		t.Errorf("the hashes are %v, and with restarts %v", straight, restarted)
	}
}

func TestNothingIsLostWhileSavesRunBesideUnloading(t *testing.T) {
	const columns, herd = 6, 300
	dir, options := writeMods(t, smallWorld, counter("Tally", tallyV1{}, 1)), host.Options{Save: t.TempDir()}
	s := open(t, dir, options)
	place := func(column int) abi.Position { return abi.Position{X: farAway.X + float32(column*terrain.ChunkSize)} }
	for i := range columns * herd {
		s.spawnUnloadable(place(i/herd), s.Living.Value(abi.Living{}))
	}
	var saving sync.WaitGroup
	for visit := range 5 * columns {
		at := terrain.PosOf(schema.Vec3(place(visit % columns)))
		saving.Go(func() {
			if _, err := s.Save(); err != nil {
				t.Error(err)
			}
		})
		s.Between(func() {
			testkit.Must(t, s.LoadTerrain(at.Column()))
			was, _ := s.Terrain().Block(at)
			s.Terrain().SetBlock(at, terrain.Block{Type: schema.AssetOf("Stone"), Filler: was.Filler + 1})
		})
		s.Step()
		s.Between(func() { testkit.Must(t, s.Terrain().Unload(at.Column())) })
		s.Step()
	}
	saving.Wait()
	testkit.Must(t, s.SaveAndClose())
	s = open(t, dir, options)
	for column := range columns {
		s.anchor(place(column))
	}
	s.step(3)
	for column := range columns {
		if block, _ := s.Terrain().Block(terrain.PosOf(schema.Vec3(place(column)))); block.Filler != 5 {
			t.Errorf("column %d has %+v", column, block)
		}
	}
	if got := s.Effects().Counts().Entities; got != columns*herd {
		t.Errorf("%d entities came back", got)
	}
}

func TestAScenarioCanUnload(t *testing.T) {
	report, err := scenario.Run("testdata/meadow", scenario.Options{Game: game.Options{Engine: host.Wazero(), Logger: slog.New(slog.DiscardHandler)}})
	if err != nil || report.Passed != 1 {
		t.Errorf("%+v: %v", report, err)
	}
}

func TestUnloadingIsNoWayRoundTheLimitOnHits(t *testing.T) {
	mod := watMod{name: "sting", files: map[string]string{
		"Server/Entity/Effects/Sting.json": `{"Infinite": true, "DamageCalculatorCooldown": 1, "StatModifiers": {"Health": 1}}`,
	}}
	s := open(t, writeMods(t, `{"SpawnRadius": 0, "Limits": {"EffectHits": 10}}`, mod), host.Options{})
	for range 20 {
		for range 20 {
			_, err := s.Effects().Apply(effects.Application{Target: s.spawnUnloadable(farAway, s.Living.Value(abi.Living{})), Effect: schema.AssetOf("Sting")})
			testkit.Must(t, err)
		}
		s.step(1)
	}
	s.anchor(farAway)
	if s.step(3); s.Effects().Counts().Load <= 10 || s.Effects().Counts().Load > 40 {
		t.Errorf("the load is %d", s.Effects().Counts().Load)
	}
}

func TestUnloadedDataIsGuardedAndMigrates(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		dir, options := writeMods(t, smallWorld, counter("Tally", tallyV1{}, 1)), host.Options{Engine: engine, Save: t.TempDir()}
		s := open(t, dir, options)
		e := s.spawnUnloadable(farAway, s.tally(tallyV1{Count: 5, Dropped: 1, Level: -3}))
		s.step(1)
		restart := func(mods ...watMod) (err error) {
			s.Close()
			replaceMods(t, dir, writeMods(t, smallWorld, mods...))
			next, err := tryOpen(t, dir, options)
			if err == nil {
				s = next
			}
			return err
		}

		const refusal = `field "Dropped" of test:count/Score is gone, and the world holds values of it`
		renames := [][]byte{rename("Count", "Total"), rename("Tally", "")}
		careless := counter("Score", tallyV2{Added: 9}, 100, renames...)
		expectError(t, s.reload(t, dir, smallWorld, careless), "mod.wasm: "+refusal)
		expectError(t, restart(careless), "mod.wasm: "+refusal)

		testkit.Must(t, restart(counter("Score", tallyV2{Added: 9}, 100, append(renames, named(abi.DeclareDiscard{}, "Dropped"))...)))
		for _, want := range []string{"takes over from test:count/Tally", `is now \"Total\"`, "widens from int16 to int64", `\"Added\" is new`, "its values are discarded"} {
			if !strings.Contains(s.log.String(), want) {
				t.Errorf("the log lacks %s: %s", want, s.log)
			}
		}

		// While its mod is away, it visits the world and leaves again.
		testkit.Must(t, restart(watMod{name: "other"}))
		anchor := s.anchor(farAway)
		s.step(1)
		testkit.Must(t, s.World().Despawn(anchor))
		if s.World().Len() != 1 {
			t.Error("it did not return")
		}
		s.step(unloadTicks)

		type third struct {
			Sum   float32
			Level int64
			Added uint8
		}
		testkit.Must(t, restart(counter("Score", third{}, 1000, rename("Total", "Sum"))))
		s.anchor(farAway)
		s.step(1)
		s.expectFields(e, "test:count/Score", "map[Added:9 Level:-3 Sum:1005]")
	})
}

func TestAThrowawayWorldDropsRemovedFieldsAndSaysSo(t *testing.T) {
	dir := writeMods(t, "", counter("Tally", tallyV1{}, 1))
	s := open(t, dir, host.Options{DropRemovedFields: true})
	e := s.World().Spawn(s.tally(tallyV1{Count: 2, Dropped: 1}))
	s.mustReload(t, dir, "", counter("Tally", struct{ Count float32 }{}, 1))
	if s.expectFields(e, "test:count/Tally", "map[Count:2]"); !strings.Contains(s.log.String(), `field \"Dropped\" is gone, and its values are discarded`) {
		t.Errorf("the log is: %s", s.log)
	}
}

func exported(t *testing.T, save string) string {
	view, err := game.LookAt(save)
	testkit.Must(t, err)
	defer view.Close()
	var text bytes.Buffer
	testkit.Must(t, view.Export(&text))
	_, parts, _ := strings.Cut(text.String(), `"Parts"`)
	return parts
}

func TestWhatIsUnloadedIsExportedAndPurged(t *testing.T) {
	mod := counter("Tally", tallyV1{}, 1)
	mod.files = map[string]string{"Server/Entity/Effects/Itch.json": `{"Duration": 99}`, "Server/Terrain/Blocks/Ruby.json": `{}`}
	dir, save := writeMods(t, smallWorld, mod), filepath.Join(t.TempDir(), "world")
	s := open(t, dir, host.Options{Save: save})
	e, ruby := s.spawnUnloadable(farAway, s.tally(tallyV1{Level: 77}), s.Living.Value(abi.Living{})), terrain.Pos{X: 3200, Y: 100}
	_, err := s.Effects().Apply(effects.Application{Target: e, Effect: schema.AssetOf("Itch")})
	testkit.Must(t, err)
	testkit.Must(t, s.LoadTerrain(ruby.Column()))
	s.Terrain().SetBlock(ruby, terrain.Block{Type: schema.AssetOf("Ruby")})
	s.step(unloadTicks)
	s.Close()

	replaceMods(t, dir, writeMods(t, smallWorld, watMod{name: "other"}))
	open(t, dir, host.Options{Save: save}).Close()
	kept := exported(t, save)
	_, err = purge(t, dir, save, "test:count", false)
	testkit.Must(t, err)
	purged := exported(t, save)
	for _, data := range []string{`"Level":77`, `"Effect":"Itch"`, `"Block":"Ruby"`} {
		if !strings.Contains(kept, data) || strings.Contains(purged, data) {
			t.Errorf("%s should be in the first alone:\n%.2000s\n%.2000s", data, kept, purged)
		}
	}

	s = open(t, dir, host.Options{Save: save})
	s.anchor(farAway)
	s.step(1)
	if block, loaded := s.Terrain().Block(ruby); !loaded || block.Type != 0 || !s.Effects().Alive(e) || len(s.Effects().Dormant()) > 0 {
		t.Errorf("the block is %v, and the entity holds %v", block, s.Effects().Dormant())
	}
}

func TestASecondPurgeDespawnsWhatIsUnloaded(t *testing.T) {
	spawnAt := func(e ecs.Entity, at abi.Position) []byte {
		return slices.Concat(record(abi.Spawn{}), valued(abi.Put{Entity: e, Type: 1}, at), record(abi.Add{Entity: e, Type: 2}))
	}
	herd := watMod{
		name: "herd",
		declarations: [][]byte{
			component[abi.Position]("host/Position"), component[abi.Unloadable]("host/Unloadable"), named(abi.DeclareSystem{Trigger: abi.TriggerStartup}, "breed"),
		},
		data: slices.Concat(spawnAt(schema.ProvisionalBit, farAway), spawnAt(schema.ProvisionalBit+1, abi.Position{})),
		run:  `(call $submit_data)`,
	}
	world, without := t.TempDir(), writeMods(t, smallWorld)
	s := open(t, writeMods(t, smallWorld, herd), host.Options{Save: world})
	neighbour := s.spawnUnloadable(farAway)
	s.step(2)
	s.expectNoFaults()
	s.Close()
	for _, despawn := range []bool{false, true} {
		if purged, err := purge(t, without, world, "test:herd", despawn); err != nil || (purged.Spawned == 0) != despawn {
			t.Fatalf("%+v: %v", purged, err)
		}
	}
	s = open(t, without, host.Options{Save: world})
	s.anchor(farAway)
	s.step(1)
	if testkit.Must(t, s.World().Check()); s.World().Len() != 2 || !s.World().Alive(neighbour) {
		t.Errorf("%d entities are left", s.World().Len())
	}
}
