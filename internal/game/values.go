package game

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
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
