package game

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/schema"
)

// Prefab returns the bundle for the prefab with this id, or nil.
func (g *Game) Prefab(id string) *ecs.Bundle { return g.prefabs[schema.AssetOf(id)] }

func (g *Game) preparePrefabs() {
	g.prefabs = map[schema.Asset]*ecs.Bundle{}
	for _, id := range slices.Sorted(maps.Keys(g.Catalogs.Prefabs)) {
		prefab := g.Catalogs.Prefabs[id]
		values := g.prefabComponents(prefab)
		if len(prefab.Stats)+len(prefab.Tags)+len(prefab.Model) == 0 {
			g.prefabs[schema.AssetOf(id)] = g.World.Bundle(values...)
			continue
		}
		spawn, err := g.Life(prefab.Stats, prefab.Model, prefab.Tags)
		if err != nil {
			g.problems.Errorf(prefab.Place, "%v", err)
		}
		bundle := g.World.Bundle(append(values, g.Living.Living.Value(abi.Living{}))...)
		bundle.OnSpawn = func(e ecs.Entity) { g.Living.Enliven(e, spawn) }
		g.prefabs[schema.AssetOf(id)] = bundle
	}
}

// Life describes a living entity with these stats, which must exist, this model and these tags.
func (g *Game) Life(stats map[string]float64, model string, own map[string][]string) (spawn effects.Spawn, err error) {
	g.remember(model)
	spawn.Model = schema.AssetOf(model)
	for _, id := range slices.Sorted(maps.Keys(stats)) {
		if math.Abs(stats[id]) > effects.MaxValue {
			return spawn, fmt.Errorf("%s: %w", id, effects.ErrAmount)
		}
		spawn.Stats = append(spawn.Stats, effects.InitialStat{Stat: schema.AssetOf(id), Value: stats[id]})
	}
	spawn.Tags, err = g.Catalogs.Registry.NewSet(own)
	return spawn, err
}

func (g *Game) prefabComponents(prefab *pack.Prefab) (values []ecs.Value) {
	for _, c := range prefab.Components {
		if slices.ContainsFunc(c.Mod.Absent, func(id string) bool { return strings.HasPrefix(c.Name, id+"/") }) {
			continue
		}
		typ, err := g.FindType(c.Name, ecs.RoleComponent, c.Mod)
		if err == nil && typ.Spec().ReadOnly && typ.Spec().Owner.Name != c.Mod.ID {
			err = fmt.Errorf("%s is read-only, so only its owner's prefabs may have it", typ.Name())
		}
		if err != nil {
			if !c.Mod.Incomplete() {
				g.problems.Errorf(c.Fields.Place, "%v", err)
			}
			continue
		}
		value, _ := Decode(g.Assets.Decoder(c.Mod), typ, c.Fields)
		values = append(values, value)
	}
	return values
}
