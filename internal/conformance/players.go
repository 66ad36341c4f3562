package conformance

import (
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/schema"
)

// The players' inputs fail only for one whom the mod has removed, so their errors are ignored.

// comesFromPlayers reports whether the type is an event that a player's entity gets in play.
func (p *population) comesFromPlayers(typ *ecs.Type) bool {
	return typ != nil && typ.Spec().Role == ecs.RoleEvent && (typ.Schema().FromClients || isComingOrGoing(typ))
}

func isComingOrGoing(typ *ecs.Type) bool { return typ.Name() == "Joined" || typ.Name() == "Leaving" }

// embody gives a member a new entity, which is a player's if its recipe asks for an Account.
func (p *population) embody(m *member) {
	if !m.recipe[p.World.Type("Account")] {
		m.entity = p.World.Spawn()
		return
	}
	name := fmt.Sprint("Player", len(p.players)+1)
	m.who = players.Identity{ID: name, Name: name}
	p.players = append(p.players, m.who.PlayerID())
	p.join(m)
}

func (p *population) join(m *member) {
	_ = p.Online.Roster.Apply(players.Input{Action: players.Join, Who: m.who})
	joined, _ := p.Online.Roster.Player(m.who.PlayerID())
	m.entity = joined.Entity
	// The terrain of a whole view would only slow the run down.
	_ = p.World.Put(m.entity, p.World.Type("EntityViewer").ValueBytes(schema.Bytes(&abi.EntityViewer{Radius: 1})))
}

// act has a player cause an event.
func (p *population) act(m *member, event *ecs.Type) {
	roster := p.Online.Roster
	if isComingOrGoing(event) {
		_ = roster.Apply(players.Input{Action: players.Leave, Player: m.who.PlayerID()})
		p.Living.Settle()
		p.join(m)
		return
	}
	_ = roster.Apply(players.Input{Action: players.Message, Player: m.who.PlayerID(), Event: event.Name(), Value: p.row(event)})
}
