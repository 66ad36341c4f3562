package scenario

import (
	"errors"
	"fmt"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/pack"
)

// act records the engine's error unless it is ordinary play, such as a target that has gone.
func (s *stage) act(err error) {
	if errors.Is(err, effects.ErrInvalid) {
		s.refuse(err)
	}
}

type tick struct {
	Tick uint32 `doc:"Runs this many ticks."`
}

func (t *tick) do(s *stage) {
	for i := uint32(0); i < t.Tick && !s.over(); i++ {
		s.Step()
		s.pauseHere()
	}
}

type apply struct {
	Apply     string   `doc:"Applies this effect. A refusal is not a failure."`
	To        string   `doc:"The entity that gets it."`
	Caster    string   `doc:"The entity that is credited with its hits."`
	Duration  *float64 `doc:"Seconds, in place of the effect's own duration."`
	Magnitude *float64 `doc:"Scales the effect's amounts. Default: 1."`
	Stacks    uint16   `doc:"The stacks that a new instance starts with. Default: 1."`
}

func (a *apply) do(s *stage) {
	application := effects.Application{
		Effect: s.asset(pack.KindEffect, a.Apply, "Apply"), Target: s.entity(a.To, "To"), Caster: s.entity(a.Caster, "Caster"),
		Duration: optional(a.Duration), Magnitude: optional(a.Magnitude), Stacks: int(a.Stacks),
	}
	if !s.sound() {
		return
	}
	result, err := s.Living.Engine.Apply(application)
	s.act(err)
	if result.Outcome.Refused() {
		s.fates[instance{application.Target, application.Effect}] = fmt.Sprintf("step %d applied %s", s.step.number, s.explainApply(application))
	}
}

func optional(number *float64) effects.Optional {
	if number == nil {
		return effects.Optional{}
	}
	return effects.Some(*number)
}

// explainApply asks mods' conditions again, so what they log or break meanwhile is no part of the scenario.
func (s *stage) explainApply(a effects.Application) string {
	s.deaf = true
	defer func() { s.deaf = false }()
	why, err := s.Living.ExplainApply(a)
	s.act(err)
	return why
}

type remove struct {
	Remove   string                  `doc:"Removes this effect, if the entity has it."`
	From     string                  `doc:"The entity that loses it."`
	Behavior effects.RemovalBehavior `doc:"Replaces the effect's RemovalBehavior."`
}

func (r *remove) do(s *stage) {
	if effect, e := s.asset(pack.KindEffect, r.Remove, "Remove"), s.entity(r.From, "From"); s.sound() {
		s.act(s.Living.Engine.Remove(e, effect, r.Behavior))
	}
}

type clearEffects struct {
	Clear string `doc:"Removes every effect from this entity."`
}

func (c *clearEffects) do(s *stage) { s.act(s.Living.Engine.Clear(s.entity(c.Clear, "Clear"))) }

type despawn struct {
	Despawn string `doc:"Removes this entity."`
}

func (d *despawn) do(s *stage) { s.act(s.World.Despawn(s.entity(d.Despawn, "Despawn"))) }

type revive struct {
	Revive string `doc:"Brings this entity back, if it is dead."`
}

func (r *revive) do(s *stage) { s.act(s.Living.Engine.Revive(s.entity(r.Revive, "Revive"))) }

type damage struct {
	Damage   float64 `doc:"Deals a direct hit of this amount, which mods' handlers see first."`
	Cause    string  `doc:"The damage cause."`
	To       string  `doc:"The entity that is hit."`
	Attacker string  `doc:"The entity that is credited with it."`
}

func (d *damage) do(s *stage) {
	hit := effects.Hit{
		Amount: d.Damage, Cause: s.asset(pack.KindCause, d.Cause, "Cause"), Target: s.entity(d.To, "To"), Attacker: s.entity(d.Attacker, "Attacker"),
	}
	if s.sound() {
		_, err := s.Living.Engine.Damage(hit)
		s.act(err)
	}
}

type restart struct {
	Restart bool `doc:"Saves the world and loads it in a new host."`
}

func (r *restart) do(s *stage) {
	if !r.Restart {
		return
	}
	g := s.Game // which loading replaces, even if it fails
	if next, err := g.Restart(); err != nil {
		s.Game = g
		s.fail(s.at(), "the world does not come back from a save: "+err.Error())
	} else {
		s.enter(next)
	}
}
