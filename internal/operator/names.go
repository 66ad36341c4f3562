package operator

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/suggest"
	"github.com/modhost/modhost/schema"
)

// World stands in for an entity where the resources are meant.
const World = "world"

// FindEntity finds one that exists by its handle, such as 12v1, or by the name of a player who is online.
func FindEntity(g *game.Game, name string) (ecs.Entity, error) {
	before, after, _ := strings.Cut(name, "v")
	index, indexErr := strconv.ParseUint(before, 10, 32)
	generation, generationErr := strconv.ParseUint(after, 10, 31)
	if indexErr == nil && generationErr == nil {
		e := ecs.Entity(generation<<32 | index)
		if !g.World.Alive(e) {
			return ecs.Nobody, g.World.WhyGone(e)
		}
		return e, nil
	}
	if player, _ := g.Online.Roster.Named(name); player.Entity != ecs.Nobody {
		return player.Entity, nil
	}
	return ecs.Nobody, fmt.Errorf("%q is neither an entity, such as 12v1, nor a player who is online", name)
}

// findLiving finds a living entity, and an asset for it.
func findLiving(g *game.Game, name, kind, id string) (ecs.Entity, schema.Asset, error) {
	e, err := FindEntity(g, name)
	if err != nil {
		return e, 0, err
	}
	if !g.Living.Engine.Has(e) {
		return e, 0, fmt.Errorf("%v has no stats or effects; give it the component Living first", e)
	}
	asset, err := g.Assets.Resolve(kind, id)
	return e, asset, err
}

// FindType finds a type by its full name, or by what follows its mod's id if only one type has that.
func FindType(g *game.Game, role ecs.Role, name string) (*ecs.Type, error) {
	var found []*ecs.Type
	var known []string
	for typ := range g.World.Types() {
		switch local := typ.Name()[strings.LastIndex(typ.Name(), "/")+1:]; {
		case typ.Spec().Role != role:
		case typ.Name() == name:
			return typ, nil
		case local == name:
			found = append(found, typ)
		default:
			known = append(known, local, typ.Name())
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("unknown %v %q%s", role, name, suggest.Hint(name, slices.Values(known)))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%q could be %s or %s; write the one that you mean", name, found[0].Name(), found[1].Name())
}

// Editable reports whether an operator may change a type: it is plain data, and not one that only the host makes.
func Editable(typ *ecs.Type) bool {
	spec := typ.Spec()
	return spec.Schema != nil && (!spec.ReadOnly || spec.Owner.Name != "")
}
