package conformance

import (
	"cmp"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/conformance/declared"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

const (
	defaultTicks = 300
	stirEvery    = 7
)

// cast is what a default run knows of a mod.
type cast struct {
	*declared.Module
	mod    *pack.Mod
	limits game.Limits
}

func (s Subject) readCast() (*cast, error) {
	options := s.Options
	options.Logger = slog.New(slog.DiscardHandler)
	g, err := s.Load(options)
	if err != nil {
		return nil, err
	}
	g.Close()
	module, err := declared.Read(s.Mod.ReadWasm(&problem.List{}), options, g.Config.Limits)
	return &cast{module, s.Mod, g.Config.Limits}, err
}

// defaultRun plays the mod among made-up entities. Their values may break what it
// rightly assumes, so it is at fault only if the tamer ones make it fault too.
func (s Subject) defaultRun(c *cast) *baseline {
	var first *baseline
	for values := range styles {
		b := s.record(Script{"the default run", func(options game.Options, pause Pause) string { return s.playDefault(c, values, options, pause) }})
		if b.failure == "" && first != nil {
			b.notes = append(b.notes, fmt.Sprintf("the default run's entities have %v, since with varied ones: %s", values, firstLine(first.failure)))
		}
		if b.failure == "" {
			return b
		}
		first = cmp.Or(first, b)
	}
	first.failure += "\nthe default run makes up entities and events for each system, and it faults with their default values too"
	return first
}

func (s Subject) playDefault(c *cast, values style, options game.Options, pause Pause) (failure string) {
	options.OnFault = func(f guest.Fault) { failure = cmp.Or(failure, f.String()) }
	g, err := s.Load(options)
	if err != nil {
		return err.Error()
	}
	defer func() { g.Close() }()
	p := &population{Game: g, cast: c, style: values, random: rand.New(rand.NewPCG(options.Seed, 0))}
	for {
		next := pause(g, 0)
		if next == nil {
			return failure
		}
		if next != g {
			g = next
			p.moveTo(g)
		}
		if failure != "" || g.World.Now() >= defaultTicks {
			return failure
		}
		g.Runtime.RenewBudgets()
		if now := g.World.Now(); now == 1 { // the mod's start-up has come first, as in play
			p.populate()
		} else if now%stirEvery == 0 && now > 0 {
			p.stir(int(now / stirEvery))
		}
		g.Step()
	}
}

// stir does what players and other mods would, so that handlers, observers and conditions run.
func (p *population) stir(round int) {
	for i, system := range p.Systems {
		subject, group := p.typ(system.Subject), p.bySystem[i]
		if len(group) == 0 || subject == nil {
			continue
		}
		if system.Trigger == abi.TriggerObserve {
			p.replace(pick(p.random, group))
		} else if p.comesFromPlayers(subject) {
			for range 3 {
				p.act(pick(p.random, group), subject)
			}
		} else if !isHosts(subject) {
			for range 3 {
				p.World.Send(pick(p.random, group).entity, p.value(subject))
			}
		}
	}
	for _, group := range p.bySystem {
		p.afflict(pick(p.random, group).entity, round)
	}
}

// afflict ignores the engine's errors, which say that the entity has gone, died or is not living.
func (p *population) afflict(target ecs.Entity, round int) {
	engine, other := p.Living.Engine, pick(p.random, p.members).entity
	if !p.World.Alive(other) {
		other = ecs.Nobody
	}
	all := p.Assets.Kind(pack.KindEffect).All()
	own := slices.DeleteFunc(slices.Clone(all), func(a *pack.Asset) bool { return a.Mod.ID != p.mod.ID })
	if len(own) == 0 || round%2 == 0 {
		own = all
	}
	_, _ = engine.Apply(effects.Application{Target: target, Caster: other, Effect: schema.AssetOf(pick(p.random, own).ID)})

	hits := []effects.Hit{{Target: target, Attacker: other, Cause: p.asset(pack.KindCause), Amount: 1 + 20*p.random.Float64()}}
	if engine.Review(hits) == nil {
		_, _ = engine.Land(hits[0])
	}
	switch round % 10 {
	case 4:
		_ = engine.SetStat(target, effects.Health, 0)
		p.fallen = append(p.fallen, target)
	case 6:
		for _, e := range p.fallen {
			_ = engine.Revive(e)
		}
		p.fallen = nil
	}
}

// isHosts reports whether only the host makes values of the type, such as Dead and Hit.
func isHosts(typ *ecs.Type) bool {
	return typ.Spec().ReadOnly && slices.ContainsFunc(abi.Builtins(), func(b abi.Builtin) bool { return b.Type.Name() == typ.Name() })
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
