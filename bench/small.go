package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
)

const smallMods, smallSystems = 50, 4

func systemRuns(int) float64 { return smallMods * smallSystems }

// small is move for many mods, each of whose systems has a few entities of its
// own. It measures what a call costs.
var small = workload{
	name: "small", size: 16, unit: unit{"ns/system run", systemRuns, systemRuns},
	subjects: slices.Concat(
		onEngines("rust", rustGuest("small"), startSmall),
		besideRust("small", startSmall),
		scriptedPeers(smallMods, smallSystems),
	),
}

func startSmall(s setup) func(*trial) error {
	s.copies = smallMods
	return s.then(func(t *trial, g *game) error {
		var groups [smallMods * smallSystems]struct {
			place    ecs.Component[abi.Vec3]
			entities []ecs.Entity
		}
		for n := range groups {
			mod := "bench:" + modName(n/smallSystems) + "/"
			place, first := ecs.ComponentOf[abi.Vec3](g.world, mod+"Place")
			speed, second := ecs.ComponentOf[abi.Vec3](g.world, mod+"Speed")
			team, third := ecs.ComponentOf[struct{}](g.world, fmt.Sprint(mod, "Team", n%smallSystems))
			if err := errors.Join(first, second, third); err != nil {
				return err
			}
			b := newBodies(t.size, n)
			for i := range t.size {
				e := g.world.Spawn(place.Value(abi.Vec3(b.positions[i])), speed.Value(abi.Vec3(b.velocities[i])), team.Value(struct{}{}))
				groups[n].place, groups[n].entities = place, append(groups[n].entities, e)
			}
		}
		t.result = func() (result []float64, _ error) {
			for _, group := range groups {
				places, err := vectors(g, group.place, group.entities)
				if err != nil {
					return nil, err
				}
				result = append(result, places...)
			}
			return result, nil
		}
		return nil
	})
}
