package integration_test

import (
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/savetest"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

var remakeFormat1 = flag.Bool("remake-format1", false, "write "+format1+" again, which is only for a format that has not been released")

const (
	format1      = "testdata/format1.sql"
	sampleConfig = `{"SpawnRadius": 0, "ViewRadius": 1}`
	// sampleEntity is the first that a world makes.
	sampleEntity = ecs.Entity(1 << 32)
)

var sampleLamp = terrain.Pos{X: 3, Y: 60, Z: 4}

// sample is a world with something in each part of a save.
type sample struct {
	*server
	scores ecs.Table[struct{ Player uint32 }, struct{ Points int64 }]
	// points is what the table held on the last tick, which adds one.
	points int64
}

func openSample(t testing.TB, dir string, options host.Options) (s *sample, err error) {
	s = &sample{}
	options.Setup = func(h *host.Host) error {
		s.scores = ecs.NewTable[struct{ Player uint32 }, struct{ Points int64 }](h.World(), "Scores")
		return h.World().AddSystem(ecs.System{Name: "score", Uses: []ecs.Access{ecs.Write(s.scores)}, Run: func(t *ecs.Tick) {
			key := struct{ Player uint32 }{7}
			row, _ := s.scores.Get(t, key)
			s.points, row.Points = row.Points, row.Points+1
			t.Fail(s.scores.Put(t, key, row))
		}})
	}
	s.server, err = tryOpen(t, dir, options)
	return s, err
}

func (s *sample) join(name string) *host.Session {
	return s.Connect(host.Identity{ID: "id of " + name, Name: name}, wire.Codec(0), false)
}

// saveSample writes the sample at tick 4, by which the mod test:count has been removed, Ann has left and Bob is online.
func saveSample(t testing.TB) (file string) {
	dir := writeMods(t, sampleConfig, keeper(), counter("Tally", tallyV1{}, 1))
	s, err := openSample(t, dir, host.Options{Seed: 9})
	testkit.Must(t, err)
	e := s.keep()
	testkit.Must(t, errors.Join(s.World().Put(e, s.World().Type("test:count/Tally").ValueBytes(nil)), s.LoadTerrain(terrain.ColumnPos{})))
	if !s.Terrain().SetBlock(sampleLamp, terrain.Block{Type: schema.AssetOf("Lamp")}) {
		t.Fatal("the block was not set")
	}
	ann := s.join("Ann")
	s.join("Bob")
	s.step(1)
	player, _ := s.FindPlayer("Ann")
	ann.Close()
	testkit.Must(t, errors.Join(s.Position.Set(s.World(), player.Entity, abi.Position{X: 5}), os.RemoveAll(filepath.Join(dir, "count")), s.Reload()))
	s.step(1)
	file = filepath.Join(t.TempDir(), save.FileName)
	_, err = s.SaveCopy(file)
	testkit.Must(t, err)
	return file
}

func export(file string) error {
	view, err := game.LookAt(file)
	if err != nil {
		return err
	}
	defer view.Close()
	return view.Export(io.Discard)
}

func TestFormat1StillOpens(t *testing.T) {
	if *remakeFormat1 {
		testkit.Write(t, format1, savetest.Dump(t, saveSample(t)))
	}
	dump, err := os.ReadFile(format1)
	testkit.Must(t, err)
	world := t.TempDir()
	savetest.Execute(t, filepath.Join(world, save.FileName), string(dump))
	testkit.Must(t, export(world))

	s, err := openSample(t, writeMods(t, sampleConfig, keeper(), counter("Tally", tallyV1{}, 1)), host.Options{Save: world})
	testkit.Must(t, err)
	s.expectLogged("tick=4", "seed=9", "test:count is back")
	s.expectKept(sampleEntity, "true 296 7")
	s.expectFields(sampleEntity, "test:count/Tally", "map[Count:1 Dropped:0 Level:0]")
	s.expectFields(ecs.Nobody, "test:keeper/Last", "map[N:1]")
	if _, known := s.FindPlayer("Bob"); !known {
		t.Error("Bob is forgotten")
	}
	s.join("Ann")
	s.step(2)
	s.expectFields(ecs.Nobody, "test:keeper/Last", "map[N:11]")
	ann, _ := s.FindPlayer("Ann")
	expectValue(s.server, s.Position, ann.Entity, abi.Position{X: 5})
	testkit.Must(t, s.LoadTerrain(terrain.ColumnPos{}))
	if block, _ := s.Terrain().Block(sampleLamp); block.Type != schema.AssetOf("Lamp") || s.points != 5 {
		t.Errorf("the block is %v, and the table held %d", block, s.points)
	}
	s.expectNoFaults()
	testkit.Must(t, s.SaveAndClose())
}

// FuzzSavedValues changes a value behind its checksum, so that each part's own decoder must refuse it or make it harmless.
func FuzzSavedValues(f *testing.F) {
	base, err := save.OpenCopy(saveSample(f))
	testkit.Must(f, err)
	defer base.Close()
	type place struct{ part, key string }
	var places []place
	for _, part := range game.Parts() {
		keys, err := base.Reader(part.Name).Keys("")
		testkit.Must(f, err)
		for i, key := range keys {
			if i < 2 {
				f.Add(uint8(len(places)), uint16(9), []byte{0xff, 0xff}, i == 0)
			}
			places = append(places, place{part.Name, key})
		}
	}
	dir := writeMods(f, sampleConfig, keeper())
	f.Fuzz(func(t *testing.T, which uint8, at uint16, patch []byte, cut bool) {
		p, file := places[int(which)%len(places)], filepath.Join(t.TempDir(), save.FileName)
		value, err := base.Reader(p.part).Get(p.key)
		testkit.Must(t, err)
		// Counting from the end reaches the binary half of a value whose first half is text.
		start := len(value) - int(at)%(len(value)+1)
		if end := min(start+len(patch), len(value)); cut {
			value = append(value[:start], patch...)
		} else {
			value = slices.Replace(value, start, end, patch...)
		}
		testkit.Must(t, save.WriteCopy(file, base, []save.Write{{Part: p.part, Incremental: true, Values: func(w save.Writer) error { return w.Put(p.key, value) }}}))
		_ = export(file)
		s, err := openSample(t, dir, host.Options{StartFrom: file})
		if err != nil {
			return
		}
		s.join("Ann")
		s.step(3)
		if _, err := s.SaveCopy(file); err != nil {
			t.Fatal(p, err)
		}
	})
}
