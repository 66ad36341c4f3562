package integration_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/schema"
)

type amount struct{ V float32 }

// slowly runs for far longer than a short deadline, and then ends.
const slowly = `(local.set $i (i32.const 0)) (loop $spin (br_if $spin (i32.ne (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const -1))))`

// arena adds to each Score on each tick, and then runs more. Its handler adds each Poke to a resource, slowly if that is 13.
func arena(by float32, more string) watMod {
	poke := `(f32.load (i32.add (local.get $slot0) (i32.shl (local.get $first) (i32.const 2))))`
	return watMod{
		name: "arena",
		declarations: [][]byte{
			component[amount]("Score"),
			declareType("Poke", abi.DeclareType{Role: abi.RoleEvent}, amount{}), record(abi.DeclareHandling{FromClients: true}),
			declareType("Poked", abi.DeclareType{Role: abi.RoleResource}, amount{}),
			named(abi.DeclareSystem{Parallel: true}, "count"), column(1, true),
			named(abi.DeclareSystem{Trigger: abi.TriggerEvent, Subject: 2}, "poked"), record(abi.DeclareAccess{Type: 3, Use: abi.UseResource, Write: true}),
		},
		run: fmt.Sprintf(`(if (i32.eq (i32.load offset=24 (local.get $frame)) (i32.const 1)) (then %s %s) (else
			(local.set $first (i32.const 0))
			(loop $poke
				(if (f32.eq %[3]s (f32.const 13)) (then %s))
				(f32.store (local.get $slot1) (f32.add (f32.mul (f32.load (local.get $slot1)) (f32.const 1.5)) %[3]s))
				(br_if $poke (i32.lt_u (local.tee $first (i32.add (local.get $first) (i32.const 1))) (local.get $rows))))))`,
			addToFloats(0, 4, by), more, poke, slowly),
	}
}

func onTick(tick int, body string) string {
	return fmt.Sprintf(`(if (i64.eq (i64.load (local.get $frame)) (i64.const %d)) (then %s))`, tick, body)
}

func (s *server) spawnScores(count int) {
	for i := range count {
		s.spawnWith("test:arena/Score", schema.Bytes(&amount{float32(i)}))
	}
}

func (s *server) record(t *testing.T) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "run.replay")
	testkit.Must(t, s.Record(file))
	return file
}

func tryReplay(t *testing.T, file, dir string, options host.ReplayOptions) (*host.Replayed, error) {
	options.Logger, options.CacheDir = slog.New(slog.DiscardHandler), t.TempDir()
	return host.Replay(t.Context(), file, dir, options)
}

func replayed(t *testing.T, file, dir string, options host.Options) *host.Replayed {
	t.Helper()
	result, err := tryReplay(t, file, dir, host.ReplayOptions{Options: options})
	testkit.Must(t, err)
	return result
}

// expectSameOnEachEngine ends the recording, and returns the faults of its last replay.
func (s *server) expectSameOnEachEngine(t *testing.T, file, dir string, options host.Options) (faults []host.Fault) {
	t.Helper()
	testkit.Must(t, s.StopRecording())
	for i, engine := range engines.All() {
		faults = nil
		options.Engine, options.Workers, options.OnFault = engine, 1+3*i, func(f host.Fault) { faults = append(faults, f) }
		got := replayed(t, file, dir, options)
		if got.Difference != nil || got.Hash != s.Hash() || got.Tick != s.World().Now() || got.Unfinished != "" || len(got.Mods) > 0 {
			t.Fatalf("on %s: %+v, %+v; want tick %d with hash %s", engine.Name(), got, got.Difference, s.World().Now(), s.Hash())
		}
	}
	return faults
}

func (s *server) await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began, met := time.Now(), false; !met; time.Sleep(time.Millisecond) {
		if s.Between(func() { met = done() }); time.Since(began) > time.Minute {
			t.Fatalf("gave up waiting for %s:\n%s", what, s.log)
		}
	}
}

// serve runs the world until stop is called.
func (s *server) serve(t *testing.T) (join func(name string) *client.Client, stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { s.Run(ctx) })
	running.Go(func() { _ = s.Serve(ctx, listener) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return func(name string) *client.Client {
		c, err := client.Dial(t.Context(), "ws://"+listener.Addr().String(), client.Options{Name: name, Secret: "the long secret of " + name, SkipTerrain: true})
		testkit.Must(t, err)
		t.Cleanup(c.Close)
		testkit.Must(t, c.Next(t.Context()))
		return c
	}, stop
}

func TestAServedRunReplaysToTheSameWorld(t *testing.T) {
	const config = `{"TickRate": 100, "SaveSeconds": 0.05, "ViewRadius": 1, "SpawnRadius": 0, "Limits": {"Fuel": 1e12, "DeadlineSeconds": 0.1, "Faults": 1000}}`
	dir, save := writeMods(t, config, arena(1, "")), t.TempDir()
	first := open(t, dir, host.Options{Save: save, Seed: 7})
	first.spawnScores(3000)
	join, stop := first.serve(t)
	join("offline").Close()
	join("online")
	first.await(t, "one to leave", func() bool { return len(first.Players()) == 1 })
	stop()
	first.Close()

	s := open(t, dir, host.Options{Save: save})
	file := s.record(t)
	join, stop = s.serve(t)
	poked := func() (total amount) {
		row, _ := s.World().Bytes(ecs.Nobody, s.World().Type("test:arena/Poked"))
		copy(schema.Bytes(&total), row)
		return total
	}
	poke := func(c *client.Client, values ...float32) {
		var before amount
		s.Between(func() { before = poked() })
		for _, v := range values {
			_, err := c.Send(t.Context(), "test:arena/Poke", amount{v})
			testkit.Must(t, err)
		}
		s.await(t, "a poke", func() bool { return poked() != before })
	}
	ann, back := join("ann"), join("offline")
	poke(ann, 1, 2)
	_, err := back.Send(t.Context(), "test:arena/Poke", amount{13})
	testkit.Must(t, err)
	poke(ann, 3)
	late := func(f host.Fault) bool { return f.System == "poked" && f.Error == "ran past its deadline" }
	s.await(t, "the deadline", func() bool { return slices.ContainsFunc(s.Faults(), late) })
	s.mustReload(t, dir, config, arena(2, ""))
	back.Close()
	poke(join("bob"), 5)
	s.await(t, "one to leave", func() bool { return len(s.Players()) == 2 })
	_, err = s.Command("ban bob")
	testkit.Must(t, err)
	s.await(t, "the ban", func() bool { return len(s.Players()) == 1 })
	stop()

	if faults := s.expectSameOnEachEngine(t, file, dir, host.Options{}); fmt.Sprint(faults) != fmt.Sprint(s.Faults()) {
		t.Errorf("the replay's faults are %v, want %v", faults, s.Faults())
	}
	if got := replayed(t, file, "", host.Options{}); got.Hash != s.Hash() || got.From == 0 {
		t.Errorf("with no mods directory: %+v", got)
	}
	// A changed mod stands in for the version after the reload, so what came before is the same.
	if got := replayed(t, file, writeMods(t, "", arena(3, "")), host.Options{}); got.Difference == nil || got.Difference.Tick <= got.From+2 {
		t.Errorf("with the last version changed: %+v, %+v", got, got.Difference)
	}
}

func TestAReplayNamesTheFirstTickAndValueThatDiffer(t *testing.T) {
	s := open(t, writeMods(t, "", arena(1, "")), host.Options{})
	s.spawnScores(5)
	file := s.record(t)
	s.step(30)
	testkit.Must(t, s.StopRecording())
	// The difference heals on the next tick, so only a check of every tick sees it.
	blip := arena(1, onTick(17, addToFloats(0, 4, 8))+onTick(18, addToFloats(0, 4, -8)))
	engines.Each(t, func(t *testing.T, engine host.Engine) {
		got := replayed(t, file, filepath.Join(writeMods(t, "", blip), "arena"), host.Options{Engine: engine})
		d := got.Difference
		if d == nil || d.Tick != 17 || d.Earliest != 17 || got.Tick != 17 || fmt.Sprint(d.Parts) != "[test:arena/Score: values]" {
			t.Fatalf("%+v, %+v", got, d)
		}
		expectError(t, errors.New(d.Value), `after system "test:arena/count"`, "is 25, but 17 with the recorded mods")
		expectError(t, errors.New(fmt.Sprint(got.Mods)), "test:arena differs from the recorded one in mod.wasm")
	})
	got, err := tryReplay(t, file, writeMods(t, "", blip), host.ReplayOptions{KeepGoing: true})
	if err != nil || got.Tick != 30 || got.Hash != s.Hash() || got.Difference.Tick != 17 {
		t.Errorf("going on: %+v, %v", got, err)
	}
	if got := replayed(t, file, writeMods(t, "", arena(1, "(nop)")), host.Options{}); got.Difference != nil || len(got.Mods) != 1 || got.Hash != s.Hash() {
		t.Errorf("with a harmless change: %+v, %+v", got, got.Difference)
	}
	if got := replayed(t, file, writeMods(t, "", counter("Tally", amount{}, 1)), host.Options{}); got.Difference == nil || len(got.Mods) != 2 {
		t.Errorf("with other mods: %+v, %+v", got, got.Difference)
	}
}

func TestTheExactTickIsFoundInALargeServedWorld(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	s := open(t, writeMods(t, `{"TickRate": 200, "SpawnRadius": 0}`, arena(1, "")), host.Options{})
	score := s.World().Type("test:arena/Score").ValueBytes(make([]byte, 4))
	for range 800_000 {
		s.World().Spawn(score)
	}
	file := s.record(t)
	_, stop := s.serve(t)
	s.await(t, "ticks", func() bool { return s.World().Now() > 16 })
	stop()
	testkit.Must(t, s.StopRecording())
	for tick := 6; tick < 8; tick++ {
		oneRow := onTick(tick, `(if (i32.eqz (local.get $first)) (then (f32.store (local.get $slot0) (f32.const -100))))`)
		if d := replayed(t, file, writeMods(t, "", arena(1, oneRow)), host.Options{}).Difference; d == nil || d.Tick != uint64(tick) || d.Earliest != d.Tick {
			t.Errorf("a change on tick %d: %+v", tick, d)
		}
	}
}

func TestBudgetsSharedByWorkersAreImposed(t *testing.T) {
	// Each of the four parts fits the budget, and all together do not.
	heavy := arena(1, `(if (i64.eqz (i64.rem_u (i64.load (local.get $frame)) (i64.const 3))) (then (local.set $rows (i32.const 100000)) `+eachRow("")+`))`)
	dir := writeMods(t, `{"Limits": {"Fuel": 2000000, "Faults": 4}}`, heavy)
	s := open(t, dir, host.Options{Workers: 4})
	s.spawnScores(4096)
	file := s.record(t)
	s.step(20)
	faults := s.expectSameOnEachEngine(t, file, dir, host.Options{})
	if len(faults) != 4 || faults[0].Error != "ran out of fuel" || !faults[3].Quarantined {
		t.Errorf("faults: %v", faults)
	}
}

func TestAProgramsOwnInputsAreReplayed(t *testing.T) {
	var spawn func(int) error
	options := host.Options{Setup: func(h *host.Host) error {
		spawn = host.AddInput(h, "Spawn", func(x int) error {
			h.World().Spawn(h.Position.Value(abi.Position{X: float32(x), Y: float32(math.NaN())}))
			h.Settle()
			return nil
		})
		return nil
	}}
	dir := writeMods(t, "", arena(1, ""))
	s := open(t, dir, options)
	s.step(2)
	file := s.record(t)
	for x := range 5 {
		s.step(x)
		testkit.Must(t, spawn(x))
	}
	s.expectSameOnEachEngine(t, file, dir, options)
	_, err := tryReplay(t, file, dir, host.ReplayOptions{})
	expectError(t, err, `no kind of input "host/Spawn"`)

	file = s.record(t)
	s.step(3)
	s.spawnScores(1)
	s.step(3)
	testkit.Must(t, s.StopRecording())
	if d := replayed(t, file, dir, options).Difference; d == nil || d.Tick != 16 || !slices.Contains(d.Parts, "test:arena/Score: 0, but 1 in the recording") {
		t.Errorf("a change that was no input: %+v", d)
	}
}

func TestARefusalForWantOfTerrainMemoryIsImposed(t *testing.T) {
	mason := watMod{
		name: "mason", declarations: [][]byte{named(abi.DeclareSystem{}, "lay")},
		data: record(abi.SetBlock{}), run: `(call $submit_data)`,
	}
	s := open(t, writeMods(t, `{"SpawnRadius": 0, "Limits": {"TerrainBytes": 1}}`, mason), host.Options{})
	file := s.record(t)
	s.step(2)
	// A replay has room where a world with no save, which keeps its unloaded columns in memory, had none.
	roomy := filepath.Join(writeMods(t, smallWorld), "modhost.json")
	if faults := s.expectSameOnEachEngine(t, file, "", host.Options{ConfigFile: roomy}); len(faults) != 2 || !strings.Contains(faults[0].Error, "TerrainBytes") {
		t.Errorf("the replay had the faults %v, and the run %v", faults, s.Faults())
	}
}

func TestARecordingStopsAtItsLimit(t *testing.T) {
	const config = `{"RecordingBytes": 1}`
	dir := writeMods(t, config, arena(1, ""))
	s := open(t, dir, host.Options{})
	file := s.record(t)
	s.step(1)
	s.mustReload(t, dir, config, arena(2, "")) // which writes out all that came before
	s.step(1)
	expectError(t, s.StopRecording(), "RecordingBytes")
	if got := replayed(t, file, "", host.Options{}); got.Tick != 1 || got.Difference != nil || got.Unfinished == "" {
		t.Errorf("%+v", got)
	}
}

func TestARecordingThatIsCutOrDamagedReplaysAsFarAsItGoes(t *testing.T) {
	dir := writeMods(t, "", arena(1, ""))
	s := open(t, dir, host.Options{})
	s.spawnScores(5)
	file := s.record(t)
	s.step(10)
	hash := s.Hash()
	s.mustReload(t, dir, "", arena(2, "")) // which writes out all that came before
	s.step(10)
	testkit.Must(t, s.StopRecording())
	if err := s.Record(file); !errors.Is(err, fs.ErrExist) {
		t.Errorf("recording over a file: %v", err)
	}
	whole, err := os.ReadFile(file)
	testkit.Must(t, err)
	flipped := slices.Clone(whole)
	flipped[len(flipped)-20] ^= 1
	for name, data := range map[string][]byte{"cut short": whole[:len(whole)-1], "damaged": flipped} {
		testkit.Write(t, file, string(data))
		if got := replayed(t, file, "", host.Options{}); got.Tick != 10 || got.Hash != hash || got.Difference != nil || !strings.Contains(got.Unfinished, name) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	testkit.Write(t, file, string(whole[:100]))
	_, err = tryReplay(t, file, "", host.ReplayOptions{})
	expectError(t, err, "cut short before the world that it starts from")
}
