package effects_test

import (
	"fmt"
	"runtime"
	"testing"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

const (
	crowdSize   = 100_000
	effectsEach = 10
)

func nth(i int) schema.Entity { return 1<<32 | schema.Entity(i) }

// phase spreads the effects over a second without a pattern that a processor could learn.
func phase(entity, effect int) int {
	x := uint64(entity*effectsEach+effect) * 0x9E3779B97F4A7C15
	return int((x ^ x>>29) * 0xBF58476D1CE4E5B9 >> 33 % 30)
}

func crowdDefinitions(cooldown float64, stats int) Definitions {
	defs := Definitions{
		Effects: map[string]Definition{},
		Stats:   map[string]StatDefinition{"Health": {InitialValue: 1e9, Max: new(1e9)}},
		Causes:  map[string]CauseDefinition{"Poison": {}},
	}
	for i := range effectsEach {
		defs.Effects[fmt.Sprint(i)] = Definition{
			Duration: 1e6, DamageCalculatorCooldown: cooldown,
			DamageCalculator: &DamageCalculator{BaseDamage: map[string]float64{"Poison": 1}},
		}
	}
	for i := range stats {
		defs.Stats[fmt.Sprint(i)] = StatDefinition{InitialValue: 9, Max: new(9.0), Regenerating: []Regeneration{{Amount: 1}}}
	}
	return defs
}

func newCrowd(tb testing.TB, defs Definitions, size int) *Engine {
	g := newEngine(tb, defs, Config{})
	for i := range size {
		check(tb, g.Spawn(nth(i), Spawn{}))
	}
	for tick := range 30 {
		for effect := range effectsEach {
			asset := id(fmt.Sprint(effect))
			for i := range size {
				if phase(i, effect) == tick {
					_, err := g.Apply(Application{Target: nth(i), Effect: asset})
					check(tb, err)
				}
			}
		}
		g.Tick()
	}
	return g
}

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkTick(b *testing.B) {
	warded := crowdDefinitions(1, 0)
	warded.Effects["0"] = Definition{Infinite: true, DamageResistance: map[string][]Resistance{"Poison": {{Amount: 0.5}}}}
	for _, c := range []struct {
		name  string
		defs  Definitions
		hooks Hooks
	}{
		{"busy", crowdDefinitions(1, 0), Hooks{}},
		{"busy-uneven-period", crowdDefinitions(1.01, 0), Hooks{}},
		{"idle", crowdDefinitions(1e5, 0), Hooks{}},
		{"idle-100-stats", crowdDefinitions(1e5, 100), Hooks{}},
		{"resisted", warded, Hooks{}},
		{"damaged-hook", crowdDefinitions(1, 0), Hooks{Damaged: func(Damage) {}}},
		{"hit-handler", crowdDefinitions(1, 0), Hooks{Hits: func([]Hit) {}}},
	} {
		b.Run(c.name, func(b *testing.B) {
			before := heapBytes()
			g := newCrowd(b, c.defs, crowdSize)
			bytes := heapBytes() - before
			g.SetHooks(c.hooks)
			b.ReportAllocs()
			for b.Loop() {
				g.Tick()
			}
			b.ReportMetric(bytes/(crowdSize*effectsEach), "B/effect")
		})
	}
}

// BenchmarkScanAll is the peer: it visits every effect through a map on each entity, and only subtracts.
func BenchmarkScanAll(b *testing.B) {
	type effect struct{ wait, left int32 }
	type entity struct {
		health  float64
		effects map[int]*effect
	}
	entities := make([]entity, crowdSize)
	for i := range entities {
		entities[i].effects = map[int]*effect{}
		for k := range effectsEach {
			entities[i].effects[k] = &effect{wait: int32(phase(i, k) + 1), left: 1 << 30}
		}
	}
	for b.Loop() {
		for i := range entities {
			for _, f := range entities[i].effects {
				if f.wait--; f.wait == 0 {
					f.wait, entities[i].health = 30, entities[i].health-1
				}
				f.left--
			}
		}
	}
}

func BenchmarkApplyAndRemove(b *testing.B) {
	f := withEffects(b, `"A": {"Infinite": true}, "B": {"Infinite": true}, "Might": {"Duration": 9, "RawStatModifiers": {"Strength": [{"Amount": 5}]}}`)
	f.apply("A", "B")
	a := Application{Target: hero, Effect: id("Might")}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := f.Apply(a); err != nil || f.Remove(hero, a.Effect, RemoveComplete) != nil {
			b.Fatal("failed")
		}
	}
}

// BenchmarkSpawn reports what unused stat definitions cost an entity that uses two stats.
func BenchmarkSpawn(b *testing.B) {
	for _, stats := range []int{1, 100} {
		b.Run(fmt.Sprint(stats+1, "-stats"), func(b *testing.B) {
			spawn := Spawn{Stats: []InitialStat{{Stat: Health, Value: 5}, {Stat: id("0"), Value: 5}}}
			before := heapBytes()
			g := newEngine(b, crowdDefinitions(1, stats), Config{})
			for i := range crowdSize {
				check(b, g.Spawn(nth(i), spawn))
			}
			bytes := heapBytes() - before
			for b.Loop() {
				if g.Despawn(nth(0)) != nil || g.Spawn(nth(0), spawn) != nil {
					b.Fatal("failed")
				}
			}
			b.ReportMetric(bytes/crowdSize, "B/entity")
		})
	}
}
