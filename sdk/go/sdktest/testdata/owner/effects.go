package main

import "github.com/modhost/modhost/sdk/go/mod"

type Charged struct{ Least, Most float32 }

var (
	health   = mod.Stat("Health")
	fire     = mod.Cause("Fire")
	rot      = mod.Effect("Rot")
	glow     = mod.Effect("Glow")
	glowing  = mod.Tag("State=glowing")
	creature = mod.NewBundle(mod.Living{})
)

func init() {
	mod.Condition("Charged", Charged{Most: 50}, func(_ *mod.Tick, asked []Charged, holds []bool, q mod.Query1[mod.Read[Energy]]) {
		for i, energy := range q.Columns() {
			holds[i] = energy.Value >= asked[i].Least && energy.Value <= asked[i].Most
		}
	})
	mod.Condition("Always", struct{}{}, func(_ *mod.Tick, _ []struct{}, holds []bool, _ mod.Query0) {
		for i := range holds {
			holds[i] = true
		}
	})
	cast := func(t *mod.Tick) []mod.Entity {
		return []mod.Entity{find(t, "weak"), find(t, "fit"), find(t, "wild"), find(t, "empty")}
	}
	on(1, "creatures", func(t *mod.Tick) {
		mod.Put(t, spawn(t, "weak", creature), Energy{Value: 1})
		mod.Put(t, spawn(t, "fit", creature), Energy{Value: 20})
		mod.Put(t, spawn(t, "wild", creature), Energy{Value: 80})
		spawn(t, "empty", creature)
	})
	on(3, "apply", func(t *mod.Tick) {
		all := cast(t)
		for _, e := range all {
			mod.ApplyEffect{Target: e, Effect: glow}.Do(t)
		}
		mod.ApplyEffect{Target: all[0], Effect: rot, Magnitude: mod.Given(2.5)}.Do(t)
		mod.Damage{Target: all[1], Cause: fire, Amount: 20}.Do(t)
		mod.Damage{Target: all[2], Cause: fire, Amount: 13}.Do(t)
		mod.ChangeStat{Target: all[3], Stat: health, Amount: -7}.Do(t)
	})
	mod.Handle("armour", func(t *mod.Tick, hits []mod.Hit, _ mod.Query0) {
		for i, hit := range hits {
			if hit.Amount == 13 {
				t.Cancel(i)
			} else if hit.Cause == fire {
				hits[i].Amount /= 2
			}
		}
	})
	on(5, "applied", func(t *mod.Tick) {
		all := cast(t)
		stats, _ := mod.ReadStatEach(t, all, health)
		mod.Logf("conditions: %v", mod.HasTagEach(t, all, glowing))
		mod.Logf("effects: %v %v %v %v", stats[0].Value, stats[1].Value, stats[2].Value, stats[3].Value)
		mod.RemoveEffect{Target: all[1], Effect: glow, Behavior: mod.RemovalBehaviorComplete}.Do(t)
		mod.Damage{Target: all[3], Cause: fire, Attacker: all[2], Amount: 1000}.Do(t)
	})
	on(6, "removed", func(t *mod.Tick) {
		mod.Logf("conditions: %v", mod.HasTagEach(t, cast(t), glowing))
		dead, _ := mod.Get[mod.Dead](t, find(t, "empty"))
		mod.Logf("effects: dead since %d", dead.Tick)
		mod.ApplyEffect{Target: find(t, "fit"), Effect: glow}.Do(t)
	}, mod.Reads[mod.Dead]())
	on(7, "clear", func(t *mod.Tick) {
		mod.Logf("conditions: %v", mod.HasTagEach(t, cast(t), glowing))
		mod.ClearEffects{Target: find(t, "fit")}.Do(t)
	})
	on(8, "cleared", func(t *mod.Tick) { mod.Logf("conditions: %v", mod.HasTagEach(t, cast(t), glowing)) })
	mod.Handle("deaths", func(t *mod.Tick, deaths []mod.Died, q mod.Query1[mod.Read[Name]]) {
		for i, n := range q.Columns() {
			mod.Logf("effects: %s killed %v, %v", nameOf(t, deaths[i].Killer), n.Text, deaths[i].Cause == fire)
		}
	})
}
