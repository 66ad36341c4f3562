package scenario

import (
	"errors"
	"fmt"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/tags"
)

// traits are what Spawn and Set give an entity.
type traits struct {
	Stats      map[string]*float64    `doc:"Stat to its stored value."`
	Model      string                 `doc:"The entity's own model."`
	Tags       tags.Tags              `doc:"Tags to give it: category to values."`
	Components map[string]*jsonc.Node `doc:"Component to the fields to set; the rest keep their values or defaults. null removes it."`
}

func (t *traits) needLife() bool { return len(t.Stats)+len(t.Model)+len(t.Tags) > 0 }

var errLifeless = errors.New("only a living entity has Stats, Model and Tags")

func (t *traits) life(s *stage) effects.Spawn {
	stats := map[string]float64{}
	for key, value := range t.Stats {
		id := s.respell(pack.KindStat, key)
		if _, twice := stats[id]; twice {
			s.refuse(fmt.Errorf("the stat %q is given twice; keep one", id), "Stats")
		}
		if s.asset(pack.KindStat, id, "Stats", key); value == nil {
			s.refuse(fmt.Errorf("the stat %q must be a number, not null", id), "Stats", key)
		} else {
			stats[id] = *value
		}
	}
	life, err := s.Life(stats, t.Model, t.Tags)
	s.refuse(err)
	return life
}

// components returns the values to put on e, which may be nobody, and the types to remove.
func (t *traits) components(s *stage, e ecs.Entity) (put []ecs.Value, removed []*ecs.Type) {
	seen := map[*ecs.Type]bool{}
	for _, name := range sortedKeys(t.Components) {
		switch typ := s.writable(ecs.RoleComponent, name, "Components", name); {
		case typ == nil:
		case seen[typ]:
			s.refuse(fmt.Errorf("the component %s is given twice; keep one", typ.Name()), "Components", name)
		case t.Components[name].Kind == jsonc.Null:
			seen[typ], removed = true, append(removed, typ)
		default:
			seen[typ], put = true, append(put, s.edited(e, typ, t.Components[name]))
		}
	}
	return put, removed
}

// change gives an entity that exists its traits.
func (t *traits) change(s *stage, e ecs.Entity) {
	life := t.life(s)
	put, removed := t.components(s, e)
	if !s.sound() || !s.present(e) {
		return
	}
	for _, value := range put {
		s.refuse(s.World.Put(e, value))
	}
	for _, typ := range removed {
		s.refuse(s.World.Remove(e, typ))
	}
	engine := s.Living.Engine
	if t.needLife() && !engine.Has(e) {
		s.refuse(errLifeless)
		return
	}
	if t.Model != "" {
		s.refuse(engine.SetModel(e, life.Model), "Model")
	}
	for _, tag := range t.Tags.Expand() {
		s.refuse(engine.AddTag(e, s.Catalogs.Registry.Get(tag)), "Tags")
	}
	for _, stat := range life.Stats {
		s.refuse(engine.SetStat(e, stat.Stat, stat.Value), "Stats")
	}
}

// writable is typ for what a step changes. A scenario may stand in for a mod, but not for the host.
func (s *stage) writable(role ecs.Role, name string, path ...string) *ecs.Type {
	typ := s.typ(role, name, path...)
	if typ != nil && typ.Spec().ReadOnly && !strings.Contains(typ.Name(), "/") {
		s.refuse(fmt.Errorf("only the host makes %s; cause it with a step such as Damage, Apply or Join", typ.Name()), path...)
		return nil
	}
	return typ
}

// edited returns the fields laid over e's component or a resource, or else over the type's default.
func (s *stage) edited(e ecs.Entity, typ *ecs.Type, fields *jsonc.Node) ecs.Value {
	row, has := s.World.Bytes(e, typ)
	if !has {
		row = typ.Schema().Default
	}
	return typ.ValueBytes(s.overlay(typ, row, fields))
}

type spawn struct {
	Spawn  string `doc:"Makes an entity with this name."`
	Prefab string `doc:"The prefab to start from, which decides whether it is living."`
	Living *bool  `doc:"Whether it has stats and takes effects. Default: true."`
	traits
}

func (sp *spawn) do(s *stage) {
	s.checkFree(sp.Spawn)
	if sp.Prefab != "" {
		sp.fromPrefab(s)
		return
	}
	life := sp.life(s)
	values, _ := sp.components(s, ecs.Nobody)
	switch {
	case !s.sound():
	case sp.Living == nil || *sp.Living:
		enliven := func(e ecs.Entity) { s.Living.Enliven(e, life) }
		s.christen(s.World.SpawnWith(enliven, append(values, s.Living.Living.Value(abi.Living{}))...), sp.Spawn)
	case sp.needLife():
		s.refuse(errLifeless, "Living")
	default:
		s.christen(s.World.Spawn(values...), sp.Spawn)
	}
}

func (sp *spawn) fromPrefab(s *stage) {
	if sp.Living != nil {
		s.refuse(errors.New("a prefab decides whether it is living; leave Living out"), "Living")
	}
	if s.asset(pack.KindPrefab, sp.Prefab, "Prefab"); s.sound() {
		e := s.World.SpawnBundle(s.Prefab(sp.Prefab), ecs.ReasonSpawn)
		s.christen(e, sp.Spawn)
		sp.change(s, e)
	}
}

type set struct {
	Set string `doc:"Changes this entity."`
	traits
}

func (st *set) do(s *stage) { st.change(s, s.entity(st.Set, "Set")) }

type setResource struct {
	SetResource string      `doc:"Changes this resource, or a mod's settings."`
	Fields      *jsonc.Node `doc:"The fields to set; the rest keep their values."`
}

func (r *setResource) do(s *stage) {
	if typ := s.writable(ecs.RoleResource, r.SetResource, "SetResource"); typ != nil {
		s.World.Set(s.edited(ecs.Nobody, typ, r.Fields))
	}
}

type send struct {
	Send   string      `doc:"Sends this event, which is handled at once."`
	To     string      `doc:"The entity that it is for. Default: the world."`
	Fields *jsonc.Node `doc:"The fields that differ from the default."`
}

func (sd *send) do(s *stage) {
	to, typ := s.entity(sd.To, "To"), s.writable(ecs.RoleEvent, sd.Send, "Send")
	if typ == nil {
		return
	}
	if row := s.overlay(typ, typ.Schema().Default, sd.Fields); s.sound() {
		s.World.Send(to, typ.ValueBytes(row))
	}
}
