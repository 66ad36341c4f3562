package main

import (
	"fmt"

	"github.com/modhost/modhost/effects"
)

// assets opens a pack of effects, a file each, that the operating system has cached.
var assets = workload{
	name: "assets", size: 10_000, unit: waited, maxRounds: 3,
	subjects: []subject{{name: "native", start: startAssets}},
}

const poisonFile = `{
  "Duration": %d,
  "MaxStacks": 3,
  "Debuff": true,
  "ApplyConditions": [{"Id": "HasTag", "Tag": "Ailment=kind0", "Inverse": true}],
  "DamageCalculatorCooldown": 1,
  "DamageCalculator": {"BaseDamage": {"Poison": 4}},
  "ApplicationEffects": {"HorizontalSpeedMultiplier": 0.9},
  "Tags": {"Ailment": ["poison", "kind%d"]}
}`

func startAssets(t *trial) error {
	s := setup{assets: map[string]string{}}
	for n := range t.size {
		s.assets[effectFile(fmt.Sprint("Poison", n))] = fmt.Sprintf(poisonFile, 1+n%60, n%100)
	}
	dir, err := s.writeMods(t)
	t.gauge = func() (float64, error) {
		return s.timeOpening(dir, func(g *game) error {
			if got := len(g.Tags().Index(effects.KindEffect).WithValue("Ailment", "poison")); got != t.size {
				return fmt.Errorf("%d effects were loaded, not %d", got, t.size)
			}
			return nil
		})
	}
	return err
}
