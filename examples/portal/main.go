// Portal gives players /go WORLD and /shout WORDS. See docs/cluster.md.
package main

import "github.com/modhost/modhost/sdk/go/mod"

type (
	// Go is sent by /go.
	Go struct{ World mod.Text[[32]byte] }
	// Shout is sent by /shout.
	Shout struct{ Words mod.Text[[128]byte] }
	// Echo carries a shout to another world.
	Echo Shout
)

var (
	welcome = mod.Phrase("portal.welcome")
	stay    = mod.Phrase("portal.stay")
	heard   = mod.Phrase("portal.echo")
)

func init() {
	mod.Event[Go]("Go")
	mod.Event[Shout]("Shout")
	mod.Event[Echo]("Echo")
	mod.Handle("depart", depart)
	mod.Handle("arrive", arrive)
	mod.Handle("apologise", apologise)
	mod.Handle("shout", shout)
	mod.Handle("hear", hear)
}

func depart(t *mod.Tick, orders []Go, q mod.Query0) {
	for i, player := range q.Entities() {
		mod.Transfer{Player: player, World: orders[i].World}.Do(t)
	}
}

func arrive(t *mod.Tick, arrivals []mod.Arrived, q mod.Query0) {
	for i, player := range q.Entities() {
		mod.Put(t, player, mod.Position{})
		mod.Reply{To: player, Phrase: welcome, Text: text(arrivals[i].From.String())}.Do(t)
	}
}

func apologise(t *mod.Tick, failures []mod.TransferFailed, q mod.Query0) {
	for i, player := range q.Entities() {
		mod.Reply{To: player, Phrase: stay, Text: text(failures[i].World.String())}.Do(t)
	}
}

func shout(t *mod.Tick, shouts []Shout, _ mod.Query0) {
	for _, s := range shouts {
		for _, world := range mod.ListWorlds(t) {
			if world.Up && !world.Here {
				mod.Send(t, world.Address, Echo(s))
			}
		}
	}
}

func hear(t *mod.Tick, echoes []Echo, q mod.Query0) {
	for i, address := range q.Entities() {
		from, _ := mod.ReadWorld(t, address)
		mod.Reply{Everyone: true, Phrase: heard, Text: text(from.Name.String() + ": " + echoes[i].Words.String())}.Do(t)
	}
}

func text(s string) mod.Text[[256]byte] { return mod.TextOf[[256]byte](s) }

func main() {}
