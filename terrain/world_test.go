package terrain_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

func flatWorld(t failer) *terrain.World {
	return open(t, terrain.Options{Types: types(15), Generator: flat})
}

func TestAChunkHoldsADifferentBlockInEveryCell(t *testing.T) {
	w, mirror := flatWorld(t), terrain.New(terrain.Options{Types: types(15)})
	chunk := terrain.Box{Max: terrain.Pos{X: 31, Y: 31, Z: 31}}
	blockAt := func(p terrain.Pos, round int) terrain.Block {
		n := int(p.Y<<10|p.Z<<5|p.X) + round<<15
		return terrain.Block{Type: []schema.Asset{glass, fern}[n>>16], Filler: uint8(n), Rotation: uint8(n >> 8)}
	}
	for round := range 3 {
		for p := range chunk.All {
			w.SetBlock(p, blockAt(p, round))
		}
	}
	send(t, w, mirror, terrain.ColumnPos{})
	for p := range chunk.All {
		if got, _ := mirror.Block(p); got != blockAt(p, 2) {
			t.Fatalf("%v is at %v", got, p)
		}
	}
}

func TestTheEncodingIsAsDocumented(t *testing.T) {
	w := flatWorld(t)
	air, entry := make([]byte, 19), append(bytes.Clone(schema.Bytes(&lamp)), 7, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0)
	chunk := w.Column(terrain.ColumnPos{}).Chunk(5)
	if data := chunk.AppendData(nil); !bytes.Equal(data, append([]byte{0, 1, 0, 0, 0}, air...)) {
		t.Errorf("air is %v", data)
	}
	if light := chunk.AppendGlobalLight(chunk.AppendLocalLight(nil)); !bytes.Equal(light, []byte{0, 15}) {
		t.Errorf("its light is %v", light)
	}
	w.SetBlock(terrain.Pos{X: 3, Y: 32 + 2, Z: 1}, terrain.Block{Type: lamp, Filler: 7, Rotation: 9})
	const index = 2*1024 + 1*32 + 3
	indices := make([]byte, 4096)
	indices[index/8] = 1 << (index % 8)
	if !bytes.Equal(chunk.AppendData(nil), slices.Concat([]byte{1, 2, 0, 0, 0}, air, entry, indices)) {
		t.Error("one block in air is encoded otherwise")
	}
	if light := chunk.AppendLocalLight(nil); len(light) != 16384 || light[index/2] != 15<<4|14 {
		t.Errorf("the lamp's light is %#x", light[index/2])
	}
}

func FuzzPutChunk(f *testing.F) {
	w := open(f, terrain.Options{Types: types(15), Generator: hilly})
	for _, i := range []int{0, 3, 4} {
		c := w.Column(terrain.ColumnPos{}).Chunk(i)
		f.Add(int32(0), int32(0), c.AppendData(nil), c.AppendLocalLight(nil), []byte{15})
	}
	f.Add(int32(math.MaxInt32), int32(9), []byte{16, 255, 255, 255, 255}, []byte{16}, []byte{})
	f.Fuzz(func(t *testing.T, x, y int32, data, local, global []byte) {
		mirror := terrain.New(terrain.Options{Types: types(15)})
		if mirror.PutChunk(x, y, 0, data, local, global) != nil {
			if len(mirror.Loaded()) > 0 {
				t.Fatal("a refused chunk left a column")
			}
			return
		}
		p := terrain.Pos{X: x * 32, Y: y * 32}
		for _, block := range []terrain.Block{{Type: lamp}, {}} {
			mirror.SetBlock(p, block)
			if got, _ := mirror.Block(p); got != block {
				t.Fatalf("set %v, and got %v", block, got)
			}
		}
		send(t, mirror, terrain.New(terrain.Options{}), p.Column())
	})
}

func TestManyChangesBecomeColumnsToSendAgain(t *testing.T) {
	w := flatWorld(t)
	w.SetBlock(terrain.Pos{}, terrain.Block{Type: fern})
	w.TakeChanges(func(c terrain.Change) { t.Errorf("%v was recorded before anyone asked", c) })
	version := w.Column(terrain.ColumnPos{}).Version()
	for p := range (terrain.Box{Min: terrain.Pos{Y: -90}, Max: terrain.Pos{X: 31, Y: -80, Z: 31}}).All {
		w.SetBlock(p, terrain.Block{})
	}
	counts := map[terrain.ChangeKind]int{}
	w.TakeChanges(func(c terrain.Change) { counts[c.Kind]++ })
	if counts[terrain.BlockChanged] > 2048 || counts[terrain.ColumnChanged] != 1 || w.Column(terrain.ColumnPos{}).Version() <= version {
		t.Errorf("took %v", counts)
	}
}

func TestASnapshotKeepsItsMomentAndTheBlocksOfAbsentMods(t *testing.T) {
	w, p := flatWorld(t), terrain.Pos{X: 5}
	w.SetBlock(p, terrain.Block{Type: lamp})
	snapshot, hash := w.Snapshot(), w.Hash()
	if len(snapshot.Changed) != 1 || len(snapshot.Loaded) != 4 {
		t.Fatalf("the snapshot is %v", snapshot)
	}
	var saving sync.WaitGroup
	var without *terrain.World
	saving.Go(func() { without = restored(t, snapshot, nil, terrain.Options{Generator: flat}) })
	w.SetBlock(p, terrain.Block{Type: glass})
	saving.Wait()
	if w.Hash() == hash || without.Hash() != hash || without.Name(lamp) != "Lamp" || !without.State(p).Solid {
		t.Errorf("without its types, the save has %+v, called %q", without.State(p), without.Name(lamp))
	}
	back := restored(t, without.Snapshot(), nil, terrain.Options{Types: types(15), Generator: flat})
	if s := back.State(p); s.Block.Type != lamp || s.Light.Local != 15 {
		t.Errorf("with them again, it has %+v", s)
	}
}

type brokenStore struct{ copyingStore }

func (brokenStore) Put(terrain.ColumnPos, []byte) error { return errors.New("disk full") }

func TestAFailingStoreLosesNothing(t *testing.T) {
	store, origin := copyingStore{}, terrain.ColumnPos{}
	w := open(t, terrain.Options{Types: types(15), Generator: flat, Store: brokenStore{store}})
	w.SetBlock(terrain.Pos{}, terrain.Block{Type: lamp})
	if err := w.Unload(origin); err == nil || !w.IsLoaded(origin) {
		t.Fatalf("a column that could not be stored was unloaded: %v", err)
	}
	w.SetStore(store)
	must(t, w.Unload(origin))
	good := store[origin]
	for at := range good {
		store[origin] = bytes.Clone(good)
		store[origin][at] ^= 0x55
		if err := w.Load(corner, nil); err == nil {
			// Some bits of a zstd header mean nothing.
			if block, _ := w.Block(terrain.Pos{}); block.Type != lamp {
				t.Fatalf("damage at byte %d went unnoticed", at)
			}
			must(t, w.Unload(origin))
		} else if w.IsLoaded(origin) || !strings.Contains(err.Error(), "column 0, 0") {
			t.Fatalf("damage at byte %d: %v", at, err)
		}
	}
}

func TestReservedColumnsAreMadeForTheFirstOfManyReaders(t *testing.T) {
	w := terrain.New(terrain.Options{Types: types(15), Generator: flat})
	must(t, w.Reserve(corner))
	if w.Hash() != flatWorld(t).Hash() {
		t.Error("reserving shows in the hash")
	}
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			if y, loaded := w.Surface(-3, 3); y != 0 || !loaded {
				t.Errorf("the surface is at %d, %v", y, loaded)
			}
		})
	}
	readers.Wait()
}

func TestANewGeneratorSparesChangedColumns(t *testing.T) {
	w := flatWorld(t)
	w.SetBlock(terrain.Pos{X: 9, Y: 20}, terrain.Block{Type: fern})
	w.SetGenerator(&terrain.Generator{Height: 5, Base: stone})
	for x, want := range map[int32]int32{9: 0, -9: 5} {
		if y, _ := w.Surface(x, 0); y != want {
			t.Errorf("the surface at x=%d is %d", x, y)
		}
	}
	checkLight(t, w)
}

func TestOddPlacesAndRaysFindNothing(t *testing.T) {
	w, nan, inf := flatWorld(t), float32(math.NaN()), float32(math.Inf(1))
	for _, p := range []terrain.Pos{{Y: 128}, {Y: -129}, {X: 32}, {X: math.MinInt32, Y: math.MaxInt32}} {
		if w.State(p).Loaded || w.SetBlock(p, terrain.Block{Type: stone}) {
			t.Errorf("%v is loaded", p)
		}
	}
	down := schema.Vec3{Y: -1}
	for _, ray := range []terrain.Ray{
		{Distance: 9}, {Direction: schema.Vec3{Y: nan}, Distance: 9}, {Direction: schema.Vec3{Y: -inf}, Distance: 9},
		{From: schema.Vec3{X: nan}, Direction: down, Distance: 9}, {From: schema.Vec3{Y: 1e6}, Direction: down, Distance: inf},
		{Direction: down, Distance: nan}, {Direction: schema.Vec3{X: 1}, Distance: inf},
	} {
		if hit, found := w.Cast(ray); found || hit.Steps > 2*terrain.MaxRay {
			t.Errorf("%+v gives %+v", ray, hit)
		}
	}
	if hit, _ := w.Cast(terrain.Ray{From: schema.Vec3{Y: 300}, Direction: down, Distance: inf}); hit.Distance != 300 || hit.Normal.Y != 1 {
		t.Errorf("from above the world, a ray gives %+v", hit)
	}
}
