package main

import "github.com/modhost/modhost/sdk/go/mod"

// Bite is sent to the prey. What handlers leave of it lands.
type Bite struct {
	By     mod.Entity
	Damage float32
}

// Sated marks a hunter that has killed, until it is sent Digested.
type Sated struct{}

// Digested ends a hunter's rest.
type Digested struct{}

const digestionTicks = 300

var (
	teeth = mod.Cause("Slashing")
	// Bleeding's file uses the meadow's condition: an animal's wound bleeds only while it is frightened.
	bleeding = mod.Effect("Bleeding")
)

func init() {
	mod.Event[Bite]("Bite", mod.Cancellable())
	mod.Event[Digested]("Digested")
	mod.Component[Sated]("Sated")

	mod.Outcome("wound", wound)
	mod.Handle("feed", feed, mod.Has[Creature]())
	mod.Handle("digest", digest, mod.Has[Sated]())
}

func wound(t *mod.Tick, bites []Bite, cancelled []bool, q mod.Query0) {
	for i, e := range q.Entities() {
		if !cancelled[i] {
			mod.Damage{Target: e, Cause: teeth, Attacker: bites[i].By, Amount: float64(bites[i].Damage)}.Do(t)
			mod.ApplyEffect{Target: e, Effect: bleeding, Caster: bites[i].By}.Do(t)
		}
	}
}

func feed(t *mod.Tick, deaths []mod.Died, _ mod.Query0) {
	for _, death := range deaths {
		if mod.Matches(t, death.Killer, hungry) {
			mod.Add(t, death.Killer, Sated{})
			mod.SendAfter(t, digestionTicks, death.Killer, Digested{})
		}
	}
}

func digest(t *mod.Tick, _ []Digested, q mod.Query0) {
	for _, e := range q.Entities() {
		mod.Remove[Sated](t, e)
	}
}
