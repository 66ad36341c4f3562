package scenario

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/jsonc"
)

// query chooses entities by their components.
type query struct {
	With       []string               `doc:"Components that the entity has."`
	Without    []string               `doc:"Components that it lacks."`
	Components map[string]*jsonc.Node `doc:"Component to fields that must match, or null if it must be absent."`
}

func (q *query) matches(s *stage) (found []ecs.Entity) {
	var filters []ecs.Filter
	require := func(name string, has bool, path ...string) *ecs.Type {
		typ := s.typ(ecs.RoleComponent, name, path...)
		if typ != nil && has {
			filters = append(filters, ecs.Has(typ))
		} else if typ != nil {
			filters = append(filters, ecs.Not(ecs.Has(typ)))
		}
		return typ
	}
	for _, name := range q.With {
		require(name, true, "With")
	}
	for _, name := range q.Without {
		require(name, false, "Without")
	}
	valued := map[string]*ecs.Type{}
	for name, fields := range q.Components {
		has := fields.Kind != jsonc.Null
		if typ := require(name, has, "Components", name); typ != nil && has {
			s.checkFields(typ, fields)
			valued[name] = typ
		}
	}
	if !s.sound() {
		return nil
	}
	for chunk := range s.World.Query(ecs.And(filters...)).Chunks {
		found = append(found, chunk.Entities()...)
	}
	for name, typ := range valued {
		found = slices.DeleteFunc(found, func(e ecs.Entity) bool {
			row, _ := s.World.Bytes(e, typ)
			return s.differences(typ, row, q.Components[name]) != nil
		})
	}
	return found
}

type find struct {
	Find string `doc:"Gives this name to an entity that matches and has no name yet, such as one that a mod spawned."`
	query
}

func (f *find) do(s *stage) {
	s.checkFree(f.Find)
	found := f.matches(s)
	total := len(found)
	unnamed := slices.DeleteFunc(found, func(e ecs.Entity) bool { return s.names[e] != "" })
	if len(unnamed) == 0 {
		s.fail(s.at(), fmt.Sprintf("%s: expected an entity that matches and has no name yet, got none (%d named ones match)", f.Find, total))
		return
	}
	s.christen(slices.MinFunc(unnamed, func(a, b ecs.Entity) int { return cmp.Compare(a.Index(), b.Index()) }), f.Find)
}

type expectCount struct {
	ExpectCount uint32 `doc:"Checks that this many entities match."`
	query
	always
}

func (x *expectCount) do(s *stage) {
	if count := len(x.matches(s)); count != int(x.ExpectCount) {
		s.mismatch("entities", show(x.ExpectCount), show(count), "ExpectCount")
	}
}
