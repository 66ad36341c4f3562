// Players are shepherds, who guard the flock with spells and race each other for bounties.
// Clients only say what they want. Every rule is checked here.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// The meadow's types. Each needs only the fields that this mod uses.
type (
	Creature struct{ Speed float32 }
	Menace   struct{ Bounty uint32 }
)

// Walk is a client's message: the way that its player wants to go, until the next one.
type Walk struct {
	X float32 `wire:"precision=0.01"`
	Z float32 `wire:"precision=0.01"`
}

const (
	// walkSpeed is in blocks a second.
	walkSpeed    = 4.5
	respawnTicks = 120
)

var (
	shepherdModel = mod.Model("Shepherd")
	sanctuary     = mod.Effect("Sanctuary")
)

func init() {
	mod.Component[Creature]("modhost:meadow/Creature")
	mod.Component[Menace]("modhost:meadow/Menace")
	mod.Event[Walk]("Walk", mod.FromClients())

	mod.Handle("welcome", welcome)
	mod.Handle("walk", walk)
	mod.System("respawn", respawn, mod.Has[mod.Account](), mod.Every(10))
}

// welcome makes the player a creature, so the meadow moves them, wolves bite them and toads poison them.
func welcome(t *mod.Tick, _ []mod.Joined, q mod.Query0) {
	for _, e := range q.Entities() {
		mod.Put(t, e, Creature{Speed: walkSpeed})
		mod.Put(t, e, mod.Velocity{})
		mod.Add(t, e, Spellbook{})
		mod.Add(t, e, Score{})
		mod.SetModel{Target: e, Model: shepherdModel}.Do(t)
		sendToCamp(t, e)
	}
}

// walk takes only a direction from the client. The speed is the server's.
func walk(t *mod.Tick, walks []Walk, q mod.Query0) {
	for i, e := range q.Entities() {
		mod.Put(t, e, mod.Velocity(mod.Vec3{X: walks[i].X, Z: walks[i].Z}.Limit(1).Scale(walkSpeed)))
	}
}

func respawn(t *mod.Tick, q mod.Query1[mod.Read[mod.Dead]]) {
	dead := q.Columns()
	for i, e := range q.Entities() {
		if t.Number >= dead[i].Tick+respawnTicks {
			mod.Revive{Target: e}.Do(t)
			sendToCamp(t, e)
		}
	}
}

func sendToCamp(t *mod.Tick, e mod.Entity) {
	random := t.Random(e)
	mod.Put(t, e, mod.Position{X: random.Between(-1.5, 2.5), Z: random.Between(-1.5, 2.5)})
	mod.ApplyEffect{Target: e, Effect: sanctuary}.Do(t)
}

func main() {}
