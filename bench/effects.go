package main

import (
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

// In effectsDue, every entity has ten effects that each hit once a second, on
// ticks that are spread evenly. In effectsIdle, no hit falls due during the run.
var (
	effectsDue  = effectsWorkload("effects", 1)
	effectsIdle = effectsWorkload("effects-idle", 1_000_000)
)

const (
	effectsEach = 10
	// fullHealth outlasts any run.
	fullHealth = 1e8
)

func effectsWorkload(name string, cooldown int) workload {
	return workload{name: name, size: 100_000, unit: perTick, subjects: []subject{
		{name: "native", start: startEffects(cooldown)},
		{name: "scan-all", role: peer, start: startScanAll(cooldown)},
	}}
}

func hitAmount(effect int) float64 { return float64(effect + 1) }

// afflict applies the effects over the course of a second, and runs another.
func afflict(t *trial, apply func(entity, effect int) error) error {
	for tick := range 2 * tickRate {
		for entity := range t.size {
			for effect := range effectsEach {
				if (entity+effect*tickRate/effectsEach)%tickRate != tick {
					continue
				}
				if err := apply(entity, effect); err != nil {
					return err
				}
			}
		}
		if err := t.step(); err != nil {
			return err
		}
	}
	return nil
}

func statFile(id string) string   { return "Server/Entity/Stats/" + id + ".json" }
func effectFile(id string) string { return "Server/Entity/Effects/" + id + ".json" }

// aches returns the files of Health and of effects that hit it for ever.
func aches(cooldown int) (files map[string]string, ids [effectsEach]schema.Asset) {
	files = map[string]string{statFile("Health"): fmt.Sprintf(`{"InitialValue": %[1]f, "Max": %[1]f}`, fullHealth)}
	for effect := range ids {
		id := fmt.Sprint("Ache", effect)
		ids[effect] = schema.AssetOf(id)
		files[effectFile(id)] = fmt.Sprintf(
			`{"Infinite": true, "DamageCalculatorCooldown": %d, "DamageCalculator": {"BaseDamage": {"Poison": %v}}}`, cooldown, hitAmount(effect))
	}
	return files, ids
}

// applyAll gives every entity each of the effects at once.
func (g *game) applyAll(entities []ecs.Entity, ids ...schema.Asset) error {
	for _, e := range entities {
		for _, id := range ids {
			if _, err := g.Effects().Apply(effects.Application{Target: e, Effect: id}); err != nil {
				return err
			}
		}
	}
	return g.wantEffects(len(entities) * len(ids))
}

func (g *game) activeEffects() int { return g.Effects().Counts().Instances }

func (g *game) wantEffects(want int) error {
	if got := g.activeEffects(); got != want {
		return fmt.Errorf("%d effects are active, not %d", got, want)
	}
	return nil
}

func startEffects(cooldown int) func(*trial) error {
	files, ids := aches(cooldown)
	return setup{assets: files}.then(func(t *trial, g *game) error {
		entities := g.spawnEach(t, func(int) []ecs.Value { return []ecs.Value{g.Living.Value(abi.Living{})} })
		t.result = func() (result []float64, _ error) {
			for _, e := range entities {
				health, err := g.Effects().Stat(e, schema.AssetOf("Health"))
				if err != nil {
					return nil, err
				}
				result = append(result, fullHealth-health.Value, float64(len(g.Effects().AppendInstances(nil, e))))
			}
			return result, nil
		}
		return afflict(t, func(entity, effect int) error {
			_, err := g.Effects().Apply(effects.Application{Target: entities[entity], Effect: ids[effect]})
			return err
		})
	})
}

// startScanAll is the usual design, at its barest: each tick visits every
// effect through its entity's map, counts down, and subtracts.
func startScanAll(cooldown int) func(*trial) error {
	type active struct {
		ticksToHit int
		amount     float64
	}
	type creature struct {
		health  float64
		effects map[int]*active
	}
	return func(t *trial) error {
		creatures := make([]creature, t.size)
		// Each creature's effects lie together in memory, which is the best case.
		pool := make([][effectsEach]active, t.size)
		for i := range creatures {
			creatures[i] = creature{fullHealth, make(map[int]*active, effectsEach)}
		}
		t.step = func() error {
			for i := range creatures {
				c := &creatures[i]
				for _, effect := range c.effects {
					if effect.ticksToHit--; effect.ticksToHit == 0 {
						effect.ticksToHit = cooldown * tickRate
						c.health -= effect.amount
					}
				}
			}
			return nil
		}
		t.result = func() (result []float64, _ error) {
			for _, c := range creatures {
				result = append(result, fullHealth-c.health, float64(len(c.effects)))
			}
			return result, nil
		}
		return afflict(t, func(entity, effect int) error {
			pool[entity][effect] = active{cooldown * tickRate, hitAmount(effect)}
			creatures[entity].effects[effect] = &pool[entity][effect]
			return nil
		})
	}
}
