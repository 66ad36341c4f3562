package main

import (
	"bytes"

	"github.com/modhost/modhost/sdk/go/mod"
)

// This file tries the generated commands, look-ups and events that the others leave out.

var (
	mire   = mod.Effect("Mire")
	ring   = mod.Modifier("Ring")
	toad   = mod.Model("Toad")
	shines = mod.Pattern("Shines")
	pack   = mod.Group("Pack")
)

func init() {
	on(8, "equip", func(t *mod.Tick) {
		mod.Revive{Target: find(t, "empty")}.Do(t)
		e := spawn(t, "knight", creature)
		mod.SetModifier{Target: e, Key: ring, Stat: health, Amount: 17}.Do(t)
		mod.SetStat{Target: e, Stat: health, Value: 110}.Do(t)
		mod.ApplyEffect{Target: e, Effect: mire, Stacks: 2, Duration: mod.Given(2)}.Do(t)
		mod.AddTag{Target: e, Tag: shiny}.Do(t)
		mod.SetModel{Target: e, Model: toad}.Do(t)
	})
	inspect := func(t *mod.Tick) mod.Entity {
		e := find(t, "knight")
		stat, _ := mod.ReadStat(t, e, health)
		state, _ := mod.ReadEffect(t, e, mire)
		movement, _ := mod.ReadMovement(t, e)
		mod.Logf("generated: %v, %d stacks for %d ticks, speed %v, shines %v",
			stat, state.Stacks, state.TicksLeft, movement.Speed, mod.MatchesPattern(t, e, shines))
		return e
	}
	on(9, "equipped", func(t *mod.Tick) {
		e := inspect(t)
		looks, _ := mod.ReadModel(t, e)
		listed := mod.ListEffectsEach(t, []mod.Entity{mod.Nobody, e})
		mod.Logf("generated: %v %d %v %v %v %v", looks.Model == toad, len(listed.Of(0)), listed.Of(1)[0].Effect == mire,
			mod.AbilityLocked(t, e, "Primary"), mod.AbilityLocked(t, e, "Secondary"), bytes.Contains(mod.ExplainStat(t, e, health), []byte("Ring")))
		mod.Logf("generated: %d %v %v", len(mod.AssetsMatching(t, shines, "Loot")), mod.AssetHasTag(t, mod.Asset(gold), shiny, "Loot"),
			mod.InGroupEach(t, []mod.Asset{mod.AssetOf("Wolf"), mod.AssetOf("Cat")}, pack, 0, false))
		mod.ClearModifier{Target: e, Key: ring}.Do(t)
		mod.AdjustEffect{Target: e, Effect: mire, Adjustment: mod.AdjustmentRemoveStack}.Do(t)
		mod.RemoveTag{Target: e, Tag: shiny}.Do(t)
	})
	on(10, "stripped", func(t *mod.Tick) { inspect(t) })

	mod.Handle("revivals", func(_ *mod.Tick, _ []mod.Revived, q mod.Query1[mod.Read[Name]]) {
		mod.Logf("revived: %v", q.Columns()[0].Text)
	})
	mod.Handle("refusals", func(_ *mod.Tick, refusals []mod.EffectRefused, q mod.Query1[mod.Read[Name]]) {
		for i, n := range q.Columns() {
			mod.Logf("refused: %v %v", n.Text, refusals[i].Effect == glow && refusals[i].Result == mod.ApplyResultCondition)
		}
	})
}
