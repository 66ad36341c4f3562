package main

import "github.com/modhost/modhost/sdk/go/mod"

func declareEffects() {
	type Patient struct{ Other mod.Entity }
	mod.Component[Patient]("Patient")
	ward, fire, oxygen, health := mod.Effect("Ward"), mod.Cause("Fire"), mod.Stat("Oxygen"), mod.Stat("Health")
	ring, wolf := mod.Modifier("Ring"), mod.Model("Wolf")

	mod.System("treat", func(t *mod.Tick, q mod.Query1[mod.Read[Patient]]) {
		for i, e := range q.Entities() {
			switch other := q.Columns()[i].Other; t.Number {
			case 1:
				mod.ApplyEffect{Target: e, Effect: venom, Caster: other, Duration: mod.Given(2), Magnitude: mod.Given(1.5), Stacks: 3}.Do(t)
				mod.ApplyEffect{Target: e, Effect: ward}.Do(t)
			case 2:
				mod.Damage{Target: e, Cause: fire, Attacker: other, Amount: 12.5}.Do(t)
				mod.ChangeStat{Target: e, Stat: stamina, Amount: -3}.Do(t)
				mod.SetStat{Target: e, Stat: oxygen, Value: 40}.Do(t)
			case 3:
				mod.SetModifier{Target: e, Key: ring, Stat: stamina, Amount: 1.5, Part: mod.StatPartValue, Multiply: true}.Do(t)
				mod.AddTag{Target: e, Tag: marked}.Do(t)
				mod.SetModel{Target: e, Model: wolf}.Do(t)
			case 4:
				mod.AdjustEffect{Target: e, Effect: ward, Amount: 4, Adjustment: mod.AdjustmentSpendCharges}.Do(t)
			case 5:
				mod.ClearModifier{Target: e, Key: ring}.Do(t)
				mod.RemoveTag{Target: e, Tag: marked}.Do(t)
				mod.RemoveEffect{Target: e, Effect: venom, Behavior: mod.RemovalBehaviorDuration}.Do(t)
			case 6:
				mod.ClearEffects{Target: e}.Do(t)
			case 7:
				mod.SetStat{Target: e, Stat: health}.Do(t)
			case 8:
				mod.Revive{Target: e}.Do(t)
			}
		}
	})
}

func (s *sum) effect(e mod.EffectState) {
	s.fold(uint64(e.Effect), uint64(e.Caster), uint64(e.TicksLeft))
	s.floats(e.Magnitude, e.Charges)
	s.fold(uint64(e.Stacks))
	s.flags(e.Infinite, e.Suspended)
}

func declareStats() {
	type Examined struct{}
	type Chart struct{ Stat, Explain, Effect, Effects, Movement, Locked, Model, Tag, Pattern sum }
	mod.Component[Examined]("Examined")
	mod.Resource[Chart]("Chart")

	mod.System("examine", func(t *mod.Tick, q mod.Query0) {
		into, keys := mod.WriteResource[Chart](t), q.Entities()
		stats, hasStat := mod.ReadStatEach(t, keys, stamina)
		effects, hasEffect := mod.ReadEffectEach(t, keys, venom)
		movements, moves := mod.ReadMovementEach(t, keys)
		models, hasModel := mod.ReadModelEach(t, keys)
		explanations, lists := mod.ExplainStatEach(t, keys, stamina), mod.ListEffectsEach(t, keys)
		for i := range keys {
			if s := stats[i]; into.Stat.present(hasStat[i]) {
				into.Stat.floats(s.Value, s.Min, s.Max)
			}
			into.Explain.text(explanations.Of(i))
			if into.Effect.present(hasEffect[i]) {
				into.Effect.effect(effects[i])
			}
			into.Effects.fold(uint64(len(lists.Of(i))))
			for _, effect := range lists.Of(i) {
				into.Effects.effect(effect)
			}
			if m := movements[i]; into.Movement.present(moves[i]) {
				into.Movement.floats(m.Speed, m.Knockback)
				into.Movement.flags(m.ForwardLocked, m.BackwardLocked, m.LeftLocked, m.RightLocked, m.SprintLocked, m.JumpLocked, m.CrouchLocked, m.Invulnerable)
			}
			if into.Model.present(hasModel[i]) {
				into.Model.fold(uint64(models[i].Model))
				into.Model.floats(models[i].Scale)
			}
		}
		into.Locked.flags(mod.AbilityLockedEach(t, keys, "Primary")...)
		into.Tag.flags(mod.HasTagEach(t, keys, marked)...)
		into.Pattern.flags(mod.MatchesPatternEach(t, keys, edible)...)
	}, mod.Has[Examined](), mod.Writes[Chart]())
}

func declareConditions() {
	type Charge struct{ Level uint32 }
	type Range struct{ AtLeast, Below uint32 }
	mod.Component[Charge]("Charge")

	mod.Condition("Charged", Range{5, 100}, func(_ *mod.Tick, asked []Range, holds []bool, q mod.Query1[mod.Read[Charge]]) {
		for i, charge := range q.Columns() {
			holds[i] = asked[i].AtLeast <= charge.Level && charge.Level < asked[i].Below
		}
	})
	mod.Condition("OddTick", struct{}{}, func(t *mod.Tick, _ []struct{}, holds []bool, _ mod.Query0) {
		for i := range holds {
			holds[i] = t.Number%2 == 1
		}
	})
}

type (
	victim struct{}
	heard  struct{ Players, Hit, Damaged, Died, Revived, Applied, Refused, Cycled, Removed sum }
)

func declareBuiltins() {
	mod.Component[victim]("Victim")
	mod.Resource[heard]("Heard")
	mod.System("players", players, mod.Has[mod.Living](), mod.Writes[heard]())

	hear("hit", func(h *heard, e uint64, hit *mod.Hit) bool {
		h.Hit.fold(e, uint64(hit.Cause), uint64(hit.Attacker), uint64(hit.Effect))
		h.Hit.floats(hit.Amount)
		if hit.Amount == 13 {
			return false
		}
		hit.Amount *= 2
		return true
	})
	hear("damaged", func(h *heard, e uint64, d *mod.Damaged) bool {
		h.Damaged.fold(e, uint64(d.Cause), uint64(d.Attacker), uint64(d.Effect))
		h.Damaged.floats(d.Dealt, d.Absorbed)
		h.Damaged.flags(d.Deflected)
		return true
	})
	hear("died", func(h *heard, e uint64, d *mod.Died) bool {
		h.Died.fold(e, uint64(d.Killer), uint64(d.Cause), uint64(d.Effect))
		return true
	})
	hear("revived", func(h *heard, e uint64, _ *mod.Revived) bool {
		h.Revived.fold(e)
		return true
	})
	hear("applied", func(h *heard, e uint64, a *mod.EffectApplied) bool {
		h.Applied.fold(e, uint64(a.Effect), uint64(a.Caster), uint64(a.Result))
		return true
	})
	hear("refused", func(h *heard, e uint64, r *mod.EffectRefused) bool {
		h.Refused.fold(e, uint64(r.Effect), uint64(r.Caster), uint64(r.Because), uint64(r.Result))
		return true
	})
	hear("cycled", func(h *heard, e uint64, c *mod.EffectCycled) bool {
		h.Cycled.fold(e, uint64(c.Effect), uint64(c.Caster), uint64(c.Stacks), uint64(c.Cycles))
		return true
	})
	hear("removed", func(h *heard, e uint64, r *mod.EffectRemoved) bool {
		h.Removed.fold(e, uint64(r.Effect), uint64(r.Caster), uint64(r.Ending))
		return true
	})
}

// hear declares a handler of victims' events. The function says whether the event stands.
func hear[E any](name string, stands func(h *heard, e uint64, event *E) bool) {
	mod.Handle(name, func(t *mod.Tick, events []E, q mod.Query0) {
		for i, e := range q.Entities() {
			if !stands(mod.WriteResource[heard](t), uint64(e), &events[i]) {
				t.Cancel(i)
			}
		}
	}, mod.Has[victim](), mod.Writes[heard]())
}

func players(t *mod.Tick, q mod.Query3[mod.Write[mod.Player], mod.Write[mod.Activity], mod.MaybeRead[mod.Dead]]) {
	into := &mod.WriteResource[heard](t).Players
	player, activity, dead := q.Columns()
	for i, a := range activity {
		into.text([]byte(player[i].GameMode.String()))
		into.flags(a.Sprinting, a.Gliding, a.Charging, a.Wielding, a.Suffocating, a.RegenHealth)
		if into.present(dead.Present[i]) {
			into.fold(dead.Values[i].Tick, uint64(dead.Values[i].Killer))
		}
		activity[i].Gliding = !a.Gliding
		player[i].GameMode.Set("Creative")
	}
}
