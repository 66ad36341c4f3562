package scenario

import (
	"cmp"
	"math"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
)

type expect struct {
	Expect       string                                 `doc:"Checks this entity, in the keys that are given. Numbers match within 0.001."`
	Stats        map[string]jsonc.Optional[float64]     `doc:"Stat to its value as read."`
	Max          map[string]jsonc.Optional[float64]     `doc:"Stat to its maximum, or null for none."`
	Effects      map[string]jsonc.Optional[effectState] `doc:"Effect to its state, or null if it must be absent."`
	Model        jsonc.Optional[string]                 `doc:"The model that it shows, or null."`
	Dead         jsonc.Optional[bool]                   `doc:"Whether it is dead."`
	Killer       jsonc.Optional[string]                 `doc:"The entity that killed it, or null."`
	DeathMessage jsonc.Optional[string]                 `doc:"The translation key of its death message, or null."`
	DeathReason  jsonc.Optional[string]                 `doc:"The translation key of the reason in that message, or null."`
	HasTags      []string                               `doc:"Tags that it has, such as fire or Element=fire."`
	LacksTags    []string                               `doc:"Tags that it does not have."`
	Components   map[string]*jsonc.Node                 `doc:"Component to some of its fields, or null if it must be absent."`
	Gone         jsonc.Optional[bool]                   `doc:"Whether it has been removed from the world."`
}

type effectState struct {
	Stacks    jsonc.Optional[float64] `doc:"The stack count."`
	TicksLeft jsonc.Optional[float64] `doc:"Ticks until it expires, or null if it is infinite."`
	Charges   jsonc.Optional[float64] `doc:"What is left of a shield or guard."`
	Caster    jsonc.Optional[string]  `doc:"The entity that is credited with it, or null."`
	Suspended jsonc.Optional[bool]    `doc:"Whether a failed condition has suspended it."`
}

func (x *expect) expectsSomething() bool {
	return x.Gone.Given || x.needsLife() || len(x.Components) > 0
}

func (x *expect) needsLife() bool {
	return len(x.Stats)+len(x.Max)+len(x.Effects)+len(x.HasTags)+len(x.LacksTags) > 0 ||
		x.Model.Given || x.Dead.Given || x.Killer.Given || x.DeathMessage.Given || x.DeathReason.Given
}

func (x *expect) do(s *stage) {
	e := s.entity(x.Expect, "Expect")
	if !s.sound() {
		return
	}
	if x.Gone.Value && !x.needsLife() && len(x.Components) == 0 {
		differs(s, x.Expect, x.Gone, !s.World.Alive(e), "Gone")
		return
	}
	if !s.present(e) {
		return
	}
	differs(s, x.Expect, x.Gone, false, "Gone")
	s.checkComponents(x.Expect, x.Components, func(typ *ecs.Type) ([]byte, bool) { return s.World.Bytes(e, typ) })
	if s.Living.Engine.Has(e) {
		x.checkStats(s, e, "Stats", x.Stats, func(v effects.StatValue) float64 { return v.Value })
		x.checkStats(s, e, "Max", x.Max, func(v effects.StatValue) float64 { return v.Max })
		x.checkEffects(s, e)
		x.checkLooks(s, e)
		x.checkDeath(s, e)
	} else if x.needsLife() {
		s.fail(s.at(), x.Expect+" is not a living entity, so only Components and Gone can be expected of it")
	}
}

func (x *expect) checkStats(s *stage, e ecs.Entity, key string, expected map[string]jsonc.Optional[float64], part func(effects.StatValue) float64) {
	for _, id := range sortedKeys(expected) {
		stat := s.asset(pack.KindStat, s.respell(pack.KindStat, id), key, id)
		value, err := s.Living.Engine.Stat(e, stat)
		if err != nil {
			continue // an unknown stat, which is on record
		}
		var got any
		if number := part(value); !math.IsInf(number, 0) {
			got = number
		}
		if differs(s, x.Expect, expected[id], got, key, id) {
			why, _ := s.Living.ExplainStat(e, stat) // it fails only where Stat does
			s.explain(why)
		}
	}
}

func (x *expect) checkEffects(s *stage, e ecs.Entity) {
	for _, id := range sortedKeys(x.Effects) {
		want, path := x.Effects[id], func(keys ...string) []string { return slices.Concat([]string{"Effects", id}, keys) }
		effect := s.asset(pack.KindEffect, s.respell(pack.KindEffect, id), path()...)
		s.entity(want.Value.Caster.Value, path("Caster")...)
		in, present := s.Living.Engine.Instance(e, effect)
		got := map[string]any{
			"Stacks": float64(in.Stacks), "TicksLeft": float64(in.TicksLeft), "Charges": in.Charges,
			"Caster": s.nameOf(in.Caster), "Suspended": in.Suspended,
		}
		if in.Infinite {
			got["TicksLeft"] = nil
		}
		switch {
		case !s.sound():
		case present && want.Null:
			s.mismatch(x.Expect, "null (absent)", show(got), path()...)
		case present:
			differs(s, x.Expect, want.Value.Stacks, got["Stacks"], path("Stacks")...)
			differs(s, x.Expect, want.Value.TicksLeft, got["TicksLeft"], path("TicksLeft")...)
			differs(s, x.Expect, want.Value.Charges, got["Charges"], path("Charges")...)
			differs(s, x.Expect, want.Value.Caster, got["Caster"], path("Caster")...)
			differs(s, x.Expect, want.Value.Suspended, got["Suspended"], path("Suspended")...)
		case !want.Null:
			s.mismatch(x.Expect, written(s.step.node.Nearest(path()...)), "null (absent)", path()...)
			fate, known := s.fates[instance{e, effect}]
			if !known {
				fate = "it has not had the effect since it was named; applying it now would give " + s.explainApply(effects.Application{Target: e, Effect: effect})
			}
			s.explain(fate)
		}
	}
}

// written returns the JSON of what a step says should be present.
func written(node *jsonc.Node) string {
	if len(node.Children) == 0 {
		return "it to be present"
	}
	text, _ := node.MarshalJSON() // it was parsed, so it can be written
	return string(text)
}

func (x *expect) checkLooks(s *stage, e ecs.Entity) {
	engine := s.Living.Engine
	model := engine.Model(e)
	differs(s, x.Expect, x.Model, cmp.Or(model.ID, s.Name(model.Asset)), "Model")
	for _, tag := range x.HasTags {
		if !engine.HasTag(e, s.Catalogs.Registry.Get(tag)) {
			s.mismatch(x.Expect, show(tag), show(s.tagsOf(e)), "HasTags")
		}
	}
	for _, tag := range x.LacksTags {
		if engine.HasTag(e, s.Catalogs.Registry.Get(tag)) {
			s.mismatch(x.Expect, "no "+show(tag), show(s.tagsOf(e)), "LacksTags")
		}
	}
}

func (s *stage) tagsOf(e ecs.Entity) (list []any) {
	own, granted := s.Living.Engine.Tags(e)
	names := map[string]bool{}
	for _, tag := range slices.AppendSeq(slices.Collect(own.All()), granted.All()) {
		names[s.Catalogs.Registry.Name(tag)] = true
	}
	for _, name := range sortedKeys(names) {
		list = append(list, name)
	}
	return list
}

func (x *expect) checkDeath(s *stage, e ecs.Entity) {
	death, dead := s.Living.Engine.Death(e)
	if differs(s, x.Expect, x.Dead, dead, "Dead") {
		why, _ := s.Living.ExplainStat(e, effects.Health) // every living entity has Health
		s.explain(why)
	}
	s.entity(x.Killer.Value, "Killer")
	differs(s, x.Expect, x.Killer, s.nameOf(death.Killer), "Killer")
	differs(s, x.Expect, x.DeathMessage, death.Message, "DeathMessage")
	differs(s, x.Expect, x.DeathReason, death.Reason, "DeathReason")
}

func (s *stage) checkComponents(subject string, expected map[string]*jsonc.Node, get func(*ecs.Type) ([]byte, bool)) {
	for _, name := range sortedKeys(expected) {
		fields, typ := expected[name], s.typ(ecs.RoleComponent, name, "Components", name)
		if typ == nil {
			continue
		}
		switch row, has := get(typ); {
		case has && fields.Kind == jsonc.Null:
			s.mismatch(subject, "null (absent)", show(s.values(typ, row)), "Components", name)
		case has:
			s.compareRow(subject, typ, row, fields, "Components", name)
		case fields.Kind != jsonc.Null:
			s.mismatch(subject, written(fields), "null (absent)", "Components", name)
		}
	}
}

type expectResource struct {
	ExpectResource string      `doc:"Checks this resource."`
	Fields         *jsonc.Node `doc:"Some of its fields."`
}

func (x *expectResource) expectsSomething() bool { return len(x.Fields.Children) > 0 }

func (x *expectResource) do(s *stage) {
	if typ := s.typ(ecs.RoleResource, x.ExpectResource, "ExpectResource"); typ != nil {
		row, _ := s.World.Bytes(ecs.Nobody, typ)
		s.compareRow(x.ExpectResource, typ, row, x.Fields, "Fields")
	}
}
