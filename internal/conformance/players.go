package conformance

import (
	"fmt"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/chat"
	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/schema"
)

// The players' inputs fail only for one whom the mod has removed, so their errors are ignored.

// comesFromPlayers reports whether the type is an event that a player's entity gets in play.
func (p *population) comesFromPlayers(typ *ecs.Type) bool {
	return typ != nil && typ.Spec().Role == ecs.RoleEvent && (typ.Schema().FromClients || isComingOrGoing(typ) || typ.Name() == "Chat" || p.isCommand(typ))
}

func (p *population) isCommand(event *ecs.Type) bool {
	return slices.ContainsFunc(p.Online.Chat.Commands.All, func(c *command.Command) bool {
		return c.Runnable(func(c *command.Command) bool { return c.Event.Name == event.Name() }) != nil
	})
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
	in := players.Input{Action: players.Message, Player: m.who.PlayerID(), Event: event.Name(), Value: p.row(event)}
	switch {
	case isComingOrGoing(event):
		_ = p.Online.Roster.Apply(players.Input{Action: players.Leave, Player: in.Player})
		p.Living.Settle()
		p.join(m)
	case event.Name() == "Chat":
		in.Event, in.Value = chat.InputName, schema.Bytes(&abi.ChatInput{Text: schema.TextOf[[256]byte]("Hello")})
		fallthrough
	case event.Schema().FromClients:
		_ = p.Online.Roster.Apply(in)
	default:
		p.World.Send(m.entity, event.ValueBytes(in.Value))
	}
}
