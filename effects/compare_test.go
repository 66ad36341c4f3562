package effects_test

import (
	"cmp"
	"math"
	"slices"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

// compare checks everything that the engines show against the model.
func (r *trial) compare() {
	byTarget := func(a, b event) int { return cmp.Compare(a.target, b.target) }
	slices.SortStableFunc(r.events, byTarget)
	slices.SortStableFunc(r.model.events, byTarget)
	for i := range min(len(r.events), len(r.model.events)) {
		r.equal("event", r.events[i], r.model.events[i])
	}
	r.equal("events", len(r.events), len(r.model.events))
	r.events, r.model.events = nil, nil

	instances := 0
	for _, e := range r.model.entities {
		instances += len(e.instances)
		r.compareStats(e)
		r.compareInstances(e)
		r.compareDerived(e)
	}
	r.equal("instances", r.watched.Counts().Instances, instances)
	r.equal("entities", r.watched.Counts().Entities, len(r.model.entities))
	r.checkMarks()
	r.equal("hash of the quiet engine", r.quiet.Hash(), r.watched.Hash())
}

func (r *trial) compareStats(e *modelEntity) {
	for _, stat := range statIDs {
		low, high := r.model.bounds(e, stat)
		got, _ := r.watched.Stat(e.handle, schema.AssetOf(stat))
		r.equal(stat, got, StatValue{Value: r.model.read(e, stat) / 1e6, Min: low / 1e6, Max: high / 1e6, Stored: e.stored[stat] / 1e6})
	}
	death, dead := r.watched.Death(e.handle)
	r.equal("dead", dead, e.death != nil)
	r.equal("death", death, orElse(e.death, Death{}))
}

func (r *trial) compareInstances(e *modelEntity) {
	m, got := r.model, r.watched.AppendInstances(nil, e.handle)
	r.equal("instances", len(got), len(e.instances))
	for i, in := range e.instances {
		want := Instance{
			Effect: schema.AssetOf(in.id), Caster: m.existing(in.caster), Stacks: in.stacks, Magnitude: in.magnitude,
			Charges: in.charges / 1e6, Duration: uint64(in.duration), Cycles: uint32(in.cycles), Cumulative: uint32(in.cumulative),
			Infinite: in.infinite, Suspended: in.suspended, WindingDown: in.winding,
		}
		if !in.infinite {
			want.TicksLeft = in.expiry - m.now
		}
		if ms := millis(in.def.DamageCalculatorCooldown); ms > 0 {
			want.NextCycle = uint64(in.scheduled + m.ticks(in.k*ms))
		} else if len(in.pending) > 0 {
			want.NextCycle = uint64(in.pending[0])
		}
		r.equal(in.id, got[i], want)
		quiet, _ := r.quiet.Instance(e.handle, want.Effect)
		r.equal(in.id+" on the quiet engine", quiet, want)
	}
}

func (r *trial) compareDerived(e *modelEntity) {
	want, shown := Movement{Speed: 1, Knockback: 1, Invulnerable: e.invulnerable()}, ""
	for _, in := range e.active() {
		a := orElse(in.def.ApplicationEffects, ApplicationEffects{})
		want.Speed *= math.Pow(orElse(a.HorizontalSpeedMultiplier, 1), float64(in.stacks))
		want.Knockback *= math.Pow(orElse(a.KnockbackMultiplier, 1), float64(in.stacks))
		if locks := orElse(a.MovementEffects, MovementEffects{}); locks.DisableAll {
			want.Locks |= LockAll
		} else if locks.DisableJump {
			want.Locks |= LockJump
		}
		for _, name := range orElse(a.AbilityEffects, AbilityEffects{}).Disabled {
			want.Abilities |= Ability(name)
		}
		if !in.winding {
			shown = cmp.Or(shown, in.def.ModelChange)
		}
	}
	r.equal("movement", r.watched.Movement(e.handle), want)
	r.equal("model", r.watched.Model(e.handle).Asset, schema.AssetOf(cmp.Or(shown, "Human")))
	for _, name := range tagNames {
		r.equal(name, r.watched.HasTag(e.handle, r.watched.Catalog().Registry().Get(name)), e.hasTag(name))
	}
}
