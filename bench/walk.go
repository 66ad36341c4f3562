package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// walk has a walker cross a saved world, changing each column that it meets and leaving ten living entities in it.
// The figure is the heap that stays for each column behind it. It then restarts, walks back, and checks that all is there.
var walk = workload{
	name: "walk", size: 4000, unit: unit{name: "bytes/column"}, maxRounds: 1,
	subjects: []subject{{name: "native", start: startWalk}},
}

const (
	herd = 10
	// strideTicks is how long the walker stays in a column, and lingerTicks is enough for all that is behind it to unload.
	strideTicks, lingerTicks = 4, 300
)

type walker struct {
	*host.Host
	unloadable ecs.Component[abi.Unloadable]
	self       ecs.Entity
}

func (w *walker) open(dir string) (err error) {
	if w.Host, err = host.Open(dir, host.Options{Save: filepath.Join(dir, "world"), Logger: slog.New(slog.DiscardHandler)}); err != nil {
		return err
	}
	return w.unloadable.Bind(w.World())
}

// cross visits the columns from one to another, not counting that, and saves now and then.
func (w *walker) cross(from, to int, visit func(x int) error) error {
	for x := from; x != to; x += max(-1, min(1, to-from)) {
		err := w.Position.Set(w.World(), w.self, abi.Position{X: float32(x * terrain.ChunkSize)})
		w.wait(strideTicks)
		if err = errors.Join(err, visit(x)); err == nil && x%500 == 0 {
			_, err = w.Save()
		}
		if err != nil {
			return err
		}
	}
	w.wait(lingerTicks)
	_, err := w.Save()
	return err
}

func (w *walker) wait(ticks int) {
	for range ticks {
		w.Step()
	}
}

func cairn(x int) (terrain.Pos, terrain.Block) {
	return terrain.Pos{X: int32(x * terrain.ChunkSize), Y: int32(x % 100)}, terrain.Block{Type: schema.AssetOf("Stone")}
}

func startWalk(t *trial) error {
	dir, err := t.tempDir()
	if err != nil {
		return err
	}
	w := &walker{}
	if err = os.WriteFile(filepath.Join(dir, "manifest.json"), []byte(`{"Group": "bench", "Name": "walk", "Version": "1.0.0"}`), 0o600); err == nil {
		err = w.open(dir)
	}
	if err != nil {
		return err
	}
	t.cleanup(func() { w.Close() })
	var anchor ecs.Component[abi.TerrainAnchor]
	if err := anchor.Bind(w.World()); err != nil {
		return err
	}
	w.self = w.World().Spawn(w.Position.Value(abi.Position{}), anchor.Value(abi.TerrainAnchor{}))
	const warmUp = 500
	left := make([]ecs.Entity, 0, (warmUp+t.size)*herd)
	settle := func(x int) error {
		w.Terrain().SetBlock(cairn(x))
		for range herd {
			at := abi.Position{X: float32(x * terrain.ChunkSize)}
			left = append(left, w.World().Spawn(w.Position.Value(at), w.Living.Value(abi.Living{}), w.unloadable.Value(abi.Unloadable{})))
		}
		return nil
	}
	inspect := func(x int) error {
		at, want := cairn(x)
		if got, _ := w.Terrain().Block(at); got != want {
			return fmt.Errorf("column %d has lost its block", x)
		}
		for _, e := range left[x*herd:][:herd] {
			if !w.Effects().Has(e) {
				return fmt.Errorf("column %d has lost entity %v", x, e)
			}
		}
		return nil
	}
	t.gauge = func() (float64, error) {
		end := warmUp + t.size
		if err := w.cross(0, warmUp, settle); err != nil {
			return 0, err
		}
		grown, err := heapGrowth(func() error { return w.cross(warmUp, end, settle) })
		if err = errors.Join(err, w.SaveAndClose()); err == nil {
			err = w.open(dir)
		}
		if err == nil {
			err = w.cross(end-1, -1, inspect)
		}
		return grown / float64(t.size), err
	}
	return nil
}

// unloadWatch is what it costs each tick to check that Unloadable entities stand in loaded columns.
var unloadWatch = workload{
	name: "unload-watch", size: 100_000, unit: perEntity,
	subjects: []subject{{name: "native", start: setup{}.then(func(t *trial, g *game) error {
		var unloadable ecs.Component[abi.Unloadable]
		err := unloadable.Bind(g.world)
		g.spawnEach(t, func(i int) []ecs.Value {
			return []ecs.Value{g.Position.Value(abi.Position{X: float32(i%61 - 30), Z: float32(i%59 - 30)}), unloadable.Value(abi.Unloadable{})}
		})
		t.result = func() ([]float64, error) {
			if g.world.Len() != t.size {
				return nil, fmt.Errorf("%d entities remain, not %d", g.world.Len(), t.size)
			}
			return []float64{float64(g.world.Len())}, nil
		}
		return err
	})}},
}
