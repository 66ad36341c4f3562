// A mod with something for every step about players to act on.
package main

import "github.com/modhost/modhost/sdk/go/mod"

// Visits counts a player's, and only their own client has it.
type Visits struct {
	Count  int32
	Secret int32 `wire:"server"`
}

// Point is a client's message, which marks a block and makes an entity look like a friend.
type Point struct {
	At       mod.Entity
	Friend   mod.PlayerID
	Strength float32 `wire:"precision=0.5"`
	Forged   int32   `wire:"server"`
}

// Hint is told to one player.
type Hint struct {
	At     mod.Entity
	Friend mod.PlayerID
}

var glass = mod.Block("Glass")

func init() {
	mod.Component[Visits]("Visits", mod.ToOwner())
	mod.Event[Point]("Point", mod.FromClients())
	mod.Event[Hint]("Hint", mod.ToOwner())

	mod.Handle("greet", greet, mod.Reads[Visits]())
	mod.Handle("part", func(*mod.Tick, []mod.Leaving, mod.Query1[mod.Read[Visits]]) { mod.Logf("farewell") })
	mod.Handle("point", point)
}

func greet(t *mod.Tick, _ []mod.Joined, q mod.Query0) {
	for _, e := range q.Entities() {
		visits, _ := mod.Get[Visits](t, e)
		mod.Put(t, e, Visits{Count: visits.Count + 1, Secret: 7})
	}
}

func point(t *mod.Tick, points []Point, q mod.Query1[mod.Read[mod.Account]]) {
	for i, e := range q.Entities() {
		mod.Tell(t, e, e, Hint{points[i].At, points[i].Friend})
		mod.Show(t, e, points[i].At, mod.Nameplate{Text: mod.TextOf[[64]byte]("Friend")})
		mod.ShowBlock{Player: e, Block: glass, At: mod.BlockPos{Y: 3}}.Do(t)
	}
}

func main() {}
