package effects_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/modhost/modhost/effects"
)

func TestASnapshotIsEncodedWhileTheEngineRunsOn(t *testing.T) {
	const size = 5000
	g := newCrowd(t, crowdDefinitions(0.2, 2), size)
	want, snapshot, encoded := g.Hash(), snapshotOf(t, g), make(chan [][]byte)
	go func() { encoded <- segmentsOf(t, snapshot) }()
	for i := range 20 {
		tag, err := g.Catalog().Registry().GetOrCreate(fmt.Sprint("tag", i))
		check(t, errors.Join(err, g.AddTag(nth(i*200), tag), g.Despawn(nth(size-1-i)), g.Spawn(nth(size+i*100), Spawn{})))
		if g.Tick(); i == 10 {
			check(t, g.Reload(g.Catalog(), 0))
		}
	}
	twin, err := New(g.Catalog(), Config{StartTick: snapshot.Tick()})
	check(t, err)
	segments, described := <-encoded, 0
	for _, segment := range segments {
		records, err := DescribeSegment(segment)
		check(t, errors.Join(err, twin.Load(segment)))
		described += len(records)
		expect(t, len(segment) < SegmentSize+1000, true)
	}
	expect(t, len(segments) > 1, true)
	expect(t, described, size)
	expect(t, twin.Hash(), want)
}

func TestASnapshotIsTakenBetweenTicksAndEncodedOnce(t *testing.T) {
	f, full := veteran(t), errors.New("the disk is full")
	snapshot := snapshotOf(t, f.Engine)
	expect(t, snapshot.Encode(func([]byte) error { return full }), full)
	expect(t, snapshot.Encode(func([]byte) error { return nil }), ErrClosed)
	f.BeginTick()
	_, err := f.Snapshot()
	expect(t, err, ErrMidTick)
}

// savedCrowd has three effects on each entity, each with a cycle a second.
func savedCrowd(b *testing.B, size int) *Engine {
	g := newEngine(b, crowdDefinitions(1, 0), Config{})
	for i := range size {
		check(b, g.Spawn(nth(i), Spawn{}))
	}
	for tick := range 30 {
		for effect, asset := range [...]string{"0", "1", "2"} {
			for i := range size {
				if phase(i, effect) == tick {
					_, err := g.Apply(Application{Target: nth(i), Effect: id(asset)})
					check(b, err)
				}
			}
		}
		g.Tick()
	}
	return g
}

// BenchmarkSave reports each part of a save. The tick is the dearest there can be: the first, before the encoder has begun.
func BenchmarkSave(b *testing.B) {
	for _, size := range []int{crowdSize, 10 * crowdSize} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			g, spent, bytes := savedCrowd(b, size), map[string]time.Duration{}, 0
			timed := func(part string, work func()) {
				start := time.Now()
				work()
				spent[part] += time.Since(start)
			}
			for b.Loop() {
				var snapshot *Snapshot
				var segments [][]byte
				timed("plain-tick", g.Tick)
				timed("snapshot", func() { snapshot = snapshotOf(b, g) })
				timed("next-tick", g.Tick)
				timed("encode", func() { segments = segmentsOf(b, snapshot) })
				twin, err := New(g.Catalog(), Config{StartTick: snapshot.Tick()})
				check(b, err)
				for _, segment := range segments {
					timed("load", func() { check(b, twin.Load(segment)) })
					bytes += len(segment)
				}
			}
			for part, total := range spent {
				b.ReportMetric(total.Seconds()*1000/float64(b.N), part+"-ms")
			}
			b.ReportMetric(float64(bytes)/float64(b.N*size), "B/entity")
		})
	}
}

// BenchmarkRead is what synchronisation does for each marked entity.
func BenchmarkRead(b *testing.B) {
	g := savedCrowd(b, 1)
	var list []Instance
	var record []byte
	b.Run("observer", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			list = readAll(g, list)
		}
	})
	b.Run("owner", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			record, _ = g.AppendOwnerRecord(record[:0], nth(0))
		}
		b.ReportMetric(float64(len(record)), "B/record")
	})
}

func readAll(g *Engine, list []Instance) []Instance {
	list = g.AppendInstances(list[:0], hero)
	for _, value := range g.Stats(hero, false) {
		list[0].Charges += value.Value * g.Model(hero).Scale
	}
	return list
}

func TestReadingForClientsAllocatesNothing(t *testing.T) {
	f := veteran(t)
	list, record := readAll(f.Engine, nil), ownerRecord(t, f.Engine, hero)
	expect(t, testing.AllocsPerRun(100, func() { list = readAll(f.Engine, list) }), 0)
	// The race detector empties pools at random.
	if !testing.Short() {
		expect(t, testing.AllocsPerRun(100, func() { record, _ = f.AppendOwnerRecord(record[:0], hero) }), 0)
	}
}
