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
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/schema"
)

// FindType resolves the name of a type in one of author's files. A plain name is
// the author's own, or else that of the one dependency that has it, or else the host's.
// The host comes last so that a new built-in type changes no mod's files.
func (g *Game) FindType(name string, role ecs.Role, author *pack.Mod) (*ecs.Type, error) {
	prefixes := []string{author.ID + "/", ""}
	for _, dependency := range author.Dependencies {
		prefixes = append(prefixes, dependency.ID+"/")
	}
	var found []*ecs.Type
	var hosts *ecs.Type
	var known []string
	for typ := range g.World.Types() {
		local := typ.Name()[strings.LastIndex(typ.Name(), "/")+1:]
		rank := slices.Index(prefixes, strings.TrimSuffix(typ.Name(), local))
		switch {
		case typ.Spec().Role != role || typ.Schema() == nil:
		case rank < 0 && name == typ.Name():
			return nil, fmt.Errorf("%s belongs to a mod that %s does not depend on; add it to Dependencies in the manifest", name, author.ID)
		case rank < 0:
		case name == typ.Name() && name != local, rank == 1 && name == abi.HostPrefix+local, rank == 0 && name == local:
			return typ, nil
		case name == local && rank == 1:
			hosts = typ
		case name == local:
			found = append(found, typ)
		default:
			known = append(known, local)
		}
	}
	switch {
	case len(found) == 0 && hosts != nil:
		return hosts, nil
	case len(found) == 0:
		return nil, fmt.Errorf("unknown %v %q%s", role, name, g.problems.Hint(name, slices.Values(known)))
	case len(found) > 1:
		return nil, fmt.Errorf("%q could be %s or %s; write the one that you mean", name, found[0].Name(), found[1].Name())
	}
	return found[0], nil
}

// Decode returns a value of the type with these fields, and defaults for the rest.
func Decode(decoder *jsonc.Decoder, typ *ecs.Type, fields *jsonc.Node) (ecs.Value, bool) {
	row := slices.Clone(typ.Schema().Default)
	ok := decoder.Row(fields, typ.Schema(), row)
	return typ.ValueBytes(row), ok
}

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

// applySettings fills in mods' settings from the configuration file. A mod's id names its only settings.
func (g *Game) applySettings() {
	declared, owners := map[string]*ecs.Type{}, map[*ecs.Type]*pack.Mod{}
	for mod, started := range g.eachGuest {
		for _, typ := range started.Settings {
			declared[typ.Name()], owners[typ] = typ, mod
			g.World.Set(typ.ValueBytes(typ.Schema().Default)) // a reload may have taken them out of the file
			if len(started.Settings) == 1 {
				declared[mod.ID] = typ
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.Config.Settings)) {
		fields, typ := g.Config.Settings[name], declared[name]
		if typ == nil {
			if mod := g.mod(name); mod == nil || !mod.Broken {
				g.problems.Warnf(fields.Place, "no loaded mod has settings named %q%s", name, g.problems.Hint(name, maps.Keys(declared)))
			}
			continue
		}
		decoder := g.Assets.Decoder(owners[typ])
		decoder.Unknown = jsonc.RejectUnknown
		if value, ok := Decode(decoder, typ, fields); ok {
			g.World.Set(value)
		}
	}
}
