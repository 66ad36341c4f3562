// Package operator is what an operator can do to a running world. Each change is a [game.Input], so that
// a recording holds it, and each checks all of its request before it changes anything. Call them between ticks.
package operator

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/suggest"
)

// Outcome tells what a change did.
type Outcome struct {
	Message string
	// Entity is the one that was spawned.
	Entity string `json:",omitempty"`
}

// The changes.
var (
	Spawn        = define("Spawn", spawn)
	Despawn      = define("Despawn", despawn)
	Set          = define("Set", set)
	SetStat      = define("SetStat", setStat)
	ApplyEffect  = define("ApplyEffect", applyEffect)
	RemoveEffect = define("RemoveEffect", removeEffect)
	Lift         = define("Lift", lift)
)

// order carries a change's outcome back, which a recording leaves out.
type order[Request any] struct {
	Request Request
	outcome *Outcome
}

func define[Request any](name string, change func(*game.Game, Request) (Outcome, error)) func(*game.Game, Request) (Outcome, error) {
	input := game.DefineInput("Operator."+name, func(g *game.Game, o order[Request]) error {
		g.Runtime.RenewBudgets()
		outcome, err := change(g, o.Request)
		if g.Living.Settle(); o.outcome != nil {
			*o.outcome = outcome
		}
		return err
	})
	return func(g *game.Game, request Request) (outcome Outcome, err error) {
		err = input.Apply(g, order[Request]{request, &outcome})
		return outcome, err
	}
}

func said(format string, args ...any) Outcome { return Outcome{Message: fmt.Sprintf(format, args...)} }

// Spawning asks for a prefab, for components as a prefab's file gives them, or for a prefab with components laid over its own.
type Spawning struct {
	Prefab     string                     `json:",omitempty"`
	Components map[string]json.RawMessage `json:",omitempty"`
}

func spawn(g *game.Game, r Spawning) (Outcome, error) {
	if r.Prefab == "" && len(r.Components) == 0 {
		return Outcome{}, errors.New("give a prefab, or some components")
	}
	var edits []edit
	for _, name := range slices.Sorted(maps.Keys(r.Components)) {
		ed, err := newEdit(g, ecs.RoleComponent, name, "", string(r.Components[name]))
		if err != nil {
			return Outcome{}, err
		}
		if slices.ContainsFunc(edits, func(other edit) bool { return other.typ == ed.typ }) {
			return Outcome{}, fmt.Errorf("%s is given twice; keep one", ed.typ.Name())
		}
		edits = append(edits, ed)
	}
	bundle := g.World.Bundle()
	if r.Prefab != "" {
		if _, err := g.Assets.Resolve(pack.KindPrefab, r.Prefab); err != nil {
			return Outcome{}, err
		}
		bundle = g.Prefab(r.Prefab)
	}
	e := g.World.SpawnBundle(bundle, ecs.ReasonSpawn)
	var err error
	for _, ed := range edits {
		err = cmp.Or(err, ed.apply(g, e))
	}
	return Outcome{Message: "spawned " + e.String(), Entity: e.String()}, err
}

// Target names an entity as [FindEntity] takes it.
type Target struct{ Entity string }

func despawn(g *game.Game, r Target) (Outcome, error) {
	e, err := FindEntity(g, r.Entity)
	if err != nil {
		return Outcome{}, err
	}
	if account, err := ecs.ComponentOf[abi.Account](g.World, "Account"); err == nil && g.World.Has(e, account) {
		return Outcome{}, fmt.Errorf("%v is a player, who would lose all that they have; to disconnect them, use the command kick", e)
	}
	return said("despawned %v", e), g.World.Despawn(e)
}

// Setting changes a component, which is added if it is missing, or for the entity [World], a resource.
type Setting struct {
	Entity, Component string
	// Field is a dotted name, or "" for the whole component.
	Field string `json:",omitempty"`
	// Value is JSON, except that a text, an asset or an entity needs no quotes. A whole component of null is removed.
	Value string
}

func set(g *game.Game, r Setting) (Outcome, error) {
	e, role := ecs.Nobody, ecs.RoleResource
	if r.Entity != World {
		var err error
		if e, err = FindEntity(g, r.Entity); err != nil {
			return Outcome{}, err
		}
		role = ecs.RoleComponent
	}
	ed, err := newEdit(g, role, r.Component, r.Field, r.Value)
	if err != nil {
		return Outcome{}, err
	}
	if ed.removes() {
		return said("removed %s from %s", ed.typ.Name(), r.Entity), ed.apply(g, e)
	}
	return said("set %s of %s", ed.typ.Name(), r.Entity), ed.apply(g, e)
}

// StatSetting changes a stat's stored value.
type StatSetting struct {
	Entity, Stat string
	Value        float64
}

func setStat(g *game.Game, r StatSetting) (Outcome, error) {
	e, stat, err := findLiving(g, r.Entity, pack.KindStat, r.Stat)
	if err != nil {
		return Outcome{}, err
	}
	return said("set %s of %v", r.Stat, e), g.Living.Engine.SetStat(e, stat, r.Value)
}

// Effect names an effect on an entity.
type Effect struct{ Entity, Effect string }

// Application is [effects.Application] by name. Duration is in seconds.
type Application struct {
	Entity, Effect      string
	Caster              string   `json:",omitempty"`
	Duration, Magnitude *float64 `json:",omitempty"`
}

func applyEffect(g *game.Game, r Application) (outcome Outcome, err error) {
	a := effects.Application{Duration: optional(r.Duration), Magnitude: optional(r.Magnitude)}
	if a.Target, a.Effect, err = findLiving(g, r.Entity, pack.KindEffect, r.Effect); err == nil && r.Caster != "" {
		a.Caster, err = FindEntity(g, r.Caster)
	}
	if err != nil {
		return outcome, err
	}
	result, err := g.Living.Engine.Apply(a)
	if err == nil && result.Outcome.Refused() {
		why, err := g.Living.ExplainApply(a)
		return outcome, cmp.Or(err, errors.New(why))
	}
	return said("%s on %v: %v", r.Effect, a.Target, result.Outcome), err
}

func optional(value *float64) effects.Optional {
	if value == nil {
		return effects.Optional{}
	}
	return effects.Some(*value)
}

func removeEffect(g *game.Game, r Effect) (Outcome, error) {
	e, effect, err := findLiving(g, r.Entity, pack.KindEffect, r.Effect)
	if err != nil {
		return Outcome{}, err
	}
	if _, has := g.Living.Engine.Instance(e, effect); !has {
		return Outcome{}, fmt.Errorf("%v does not have %s", e, r.Effect)
	}
	return said("removed %s from %v", r.Effect, e), g.Living.Engine.Remove(e, effect, effects.RemoveComplete)
}

// Quarantine names a mod by its id.
type Quarantine struct{ Mod string }

func lift(g *game.Game, r Quarantine) (Outcome, error) {
	var ids []string
	for _, mod := range g.Mods {
		if ids = append(ids, mod.ID); mod.ID != r.Mod {
			continue
		}
		if running := g.Guest(mod); running != nil && running.Quarantined() {
			running.Pardon()
			return said("%s runs again", r.Mod), nil
		}
		return Outcome{}, fmt.Errorf("%s is not quarantined", r.Mod)
	}
	return Outcome{}, fmt.Errorf("unknown mod %q%s", r.Mod, suggest.Hint(r.Mod, slices.Values(ids)))
}
