package main

import (
	"fmt"
	"runtime"

	"github.com/modhost/modhost/ecs"
)

// memory is the heap that an entity takes beyond its components, once a system has
// spawned them all and the world has settled. Nothing here needs shadows or the spatial
// index. A tenth more entities are just past a power of two, the worst case for doubling.
var memory = workload{
	name: "memory", size: 1_000_000, unit: unit{name: "bytes/entity"}, maxRounds: 1,
	subjects: append(
		nativeAndRust("memory", func(s setup) func(*trial) error { return startMemory(s, 100) }),
		subject{name: "native/tenth-more", start: startMemory(setup{}, 110)},
	),
}

const settlingTicks = 300

func startMemory(s setup, percent int) func(*trial) error {
	s.native = func(g *game) error {
		record := spawnFromBundle(g)
		return g.world.AddSystem(ecs.System{Name: "spawn", On: ecs.Startup(), Uses: []ecs.Access{ecs.Read(g.wave)}, Run: func(t *ecs.Tick) {
			record(t, g.wave.In(t).Size)
		}})
	}
	return s.then(func(t *trial, g *game) error {
		size := t.size * percent / 100
		g.world.Set(g.wave.Value(wave{uint32(size)}))
		t.gauge = func() (float64, error) {
			grown, err := heapGrowth(func() error { return g.idle(settlingTicks) })
			if got := g.world.Query(ecs.Has(g.Position, g.Velocity)).Count(); err == nil && got != size {
				err = fmt.Errorf("%d entities were spawned, not %d", got, size)
			}
			return grown/float64(size) - float64(g.Position.Type().Schema().Size+g.Velocity.Type().Schema().Size), err
		}
		return nil
	})
}

// heapGrowth returns the bytes that work leaves in use.
func heapGrowth(work func() error) (float64, error) {
	before := liveHeap()
	err := work()
	return liveHeap() - before, err
}

func liveHeap() float64 {
	// What is in a pool, or has a finalizer, outlasts one collection.
	runtime.GC()
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}
