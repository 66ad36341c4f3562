package bindgen

import (
	"errors"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

var errDeclared = errors.New("the types are declared, and the rest of loading is not needed")

// Load starts the dependencies of the mod in dir, and returns the mod and those that
// it names itself. Its own Wasm and assets are not read: they may need the bindings first.
func Load(dir string, options game.Options, problems *problem.List) (mod *pack.Mod, dependencies []Mod, err error) {
	options.BeforeMods = func(g *game.Game) error {
		if mod, err = pack.Named(dir, g.Mods); err != nil {
			return err
		}
		g.Mods = slices.DeleteFunc(g.Mods, func(m *pack.Mod) bool { return m == mod })
		return nil
	}
	options.AfterMods = func(g *game.Game) error {
		for _, m := range g.Mods {
			if slices.Contains(mod.Dependencies, m) && g.Guest(m) != nil {
				dependencies = append(dependencies, Mod{ID: m.ID, Version: m.Version.Original(), Types: typesOf(g, m), Tables: tablesOf(g, m)})
			}
		}
		return errDeclared
	}
	if _, err := game.Load(dir, options, problems); !errors.Is(err, errDeclared) {
		return nil, nil, err
	}
	return mod, dependencies, nil
}

var roles = map[ecs.Role]abi.Role{ecs.RoleComponent: abi.RoleComponent, ecs.RoleEvent: abi.RoleEvent, ecs.RoleResource: abi.RoleResource}

// typesOf sorts by name, so that the bindings do not change with the order of declarations.
func typesOf(g *game.Game, m *pack.Mod) (types []Type) {
	for typ := range g.World.Types() {
		spec := typ.Spec()
		role, shared := roles[spec.Role] // a condition's question is not
		if !shared || !owns(m, typ.Name()) {
			continue
		}
		t := Type{Schema: spec.Schema, Role: role, ReadOnly: spec.ReadOnly, Cancellable: spec.Cancellable}
		if slices.Contains(g.Guest(m).Settings, typ) {
			t.Role = abi.RoleSettings
		}
		types = append(types, t)
	}
	for _, kind := range g.Guest(m).Kinds {
		types = append(types, Type{Schema: kind.Schema, Role: abi.RoleAsset})
	}
	slices.SortFunc(types, func(a, b Type) int { return strings.Compare(a.Schema.Name, b.Schema.Name) })
	return types
}

func tablesOf(g *game.Game, m *pack.Mod) (found []Table) {
	for _, t := range g.World.Tables() {
		if owns(m, t.Name()) {
			found = append(found, Table{t.Layout(), t.Type().Spec().ReadOnly})
		}
	}
	return found
}

// owns leaves out a stand-in for an absent mod's type, which has that mod's id in its name too.
func owns(m *pack.Mod, name string) bool {
	local, own := strings.CutPrefix(name, m.ID+"/")
	return own && !strings.Contains(local, "/")
}
