package main

import (
	"errors"
	"fmt"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// effectsMemory is the heap that an active effect takes, with ten on each entity or fewer. Its subject
// hundred-stats is what an entity that uses two stats pays for there being a hundred, and not two.
var effectsMemory = workload{
	name: "effects-memory", size: 100_000, unit: unit{name: "bytes/effect"}, maxRounds: 1,
	subjects: []subject{
		{name: "native", start: startEffectsMemory(effectsEach)},
		{name: "native/3-each", start: startEffectsMemory(3)},
		{name: "native/1-each", start: startEffectsMemory(1)},
		{name: "hundred-stats", unit: "bytes/entity", start: startHundredStats},
	},
}

func startEffectsMemory(each int) func(*trial) error {
	files, ids := aches(1)
	return setup{assets: files}.then(func(t *trial, g *game) error {
		entities := g.spawnLiving(t)
		t.gauge = func() (float64, error) {
			grown, err := heapGrowth(func() error {
				return errors.Join(g.applyAll(entities, ids[:each]...), g.idle(settlingTicks), g.wantEffects(each*t.size))
			})
			return grown / float64(each*t.size), err
		}
		// Health takes room once it has changed, whatever changed it.
		return errors.Join(g.setStats(entities, fullHealth-1, "Health"), g.idle(settlingTicks))
	})
}

func startHundredStats(t *trial) error {
	var costs [2]func() (float64, error)
	for i, defined := range []int{2, 100} {
		files := map[string]string{}
		for n := range defined {
			files[statFile(fmt.Sprint("Skill", n))] = `{"InitialValue": 10, "Max": 100}`
		}
		err := setup{assets: files}.then(func(t *trial, g *game) error {
			costs[i] = func() (float64, error) {
				return heapGrowth(func() error {
					return errors.Join(g.setStats(g.spawnLiving(t), 20, "Skill0", fmt.Sprint("Skill", defined-1)), g.idle(settlingTicks))
				})
			}
			return nil
		})(t)
		if err != nil {
			return err
		}
	}
	t.gauge = func() (float64, error) {
		two, first := costs[0]()
		hundred, second := costs[1]()
		return (hundred - two) / float64(t.size), errors.Join(first, second)
	}
	return nil
}

func (g *game) setStats(entities []ecs.Entity, value float64, ids ...string) error {
	for _, id := range ids {
		stat := schema.AssetOf(id)
		for _, e := range entities {
			if err := g.Effects().SetStat(e, stat, value); err != nil {
				return err
			}
			if got, err := g.Effects().Stat(e, stat); err != nil || got.Value != value {
				return errors.Join(err, fmt.Errorf("%s is %v, not %v", id, got.Value, value))
			}
		}
	}
	return nil
}
