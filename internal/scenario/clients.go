package scenario

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// clients are those of the players whom some step asks about. The other players only see, which costs far less.
type clients struct {
	watched map[string]*playersClient
	// unsent says that a step has acted since the last tick.
	unsent bool
}

// playersClient decodes all that the server sends one player.
type playersClient struct {
	client.Mirror
	viewer *netsync.Viewer
	out    *netsync.Outbox
	// handles holds the entity behind each network id that the client has been given.
	handles map[schema.Entity]ecs.Entity
	// told holds the events since the last expectations, by the name of their type.
	told map[string][]event
}

// ofClient is an expectation about a player's client.
type ofClient interface{ whose() string }

func (c *clients) watch(steps []step) {
	c.watched = map[string]*playersClient{}
	for _, step := range steps {
		if x, ok := step.doer.(ofClient); ok {
			c.watched[x.whose()] = &playersClient{told: map[string][]event{}}
		}
	}
}

func (c *clients) forgetTold() {
	for _, watched := range c.watched {
		clear(watched.told)
	}
}

// serveClients runs after each tick and action. It connects those who have joined, or come through a restart.
func (s *stage) serveClients() {
	switch s.step.doer.(type) {
	case *tick:
		s.unsent = false
	case *find:
	default:
		s.unsent = true
	}
	for _, name := range sortedKeys(s.watched) {
		p, _ := s.Online.Roster.Player(players.Identity{ID: name}.PlayerID())
		c, viewer := s.watched[name], s.Online.Sync.Viewer(p.Entity)
		var err error
		if viewer != nil && viewer == c.viewer {
			err = c.out.Drain(c.Apply)
		} else if viewer != nil {
			err = s.connect(c, viewer)
		}
		if err != nil {
			s.fail(s.at(), fmt.Sprintf("the client of %s was disconnected: %v", name, err))
		}
	}
}

func (s *stage) connect(c *playersClient, viewer *netsync.Viewer) (err error) {
	*c = playersClient{out: netsync.NewOutbox(wire.Raw), handles: map[schema.Entity]ecs.Entity{}, told: c.told}
	c.Spawned = func(e *client.Entity) { c.handles[e.ID] = c.viewer.Resolve(uint64(e.ID)) }
	c.Event = func(about *client.Entity, value client.Value) {
		typ, e := s.World.Type(value.Type.Schema.Name), ecs.Nobody
		if about != nil {
			e = c.handles[about.ID]
		}
		if s.room(typ.Schema().Size) {
			c.told[typ.Name()] = append(c.told[typ.Name()], event{to: e, row: c.row(typ, value)})
		}
	}
	if c.viewer, err = s.Online.Sync.Join(viewer.Entity(), c.out); err == nil {
		c.viewer.Hurry()
	}
	return err
}

// row returns a value in the server's layout, with handles for network ids. What the client is not sent is zero.
func (c *playersClient) row(typ *ecs.Type, value client.Value) []byte {
	row := make([]byte, typ.Schema().Size)
	link, _ := schema.NewLink(value.Type.Schema, typ.Schema()) // the one was made from the other
	link.Write(row, value.Row())
	typ.Schema().MapEntities(row, func(id ecs.Entity) ecs.Entity { return c.handles[id] })
	return row
}

// entity returns what the client has of an entity, or nil.
func (c *playersClient) entity(e ecs.Entity) *client.Entity {
	all := c.Entities()
	if i := slices.IndexFunc(all, func(seen *client.Entity) bool { return c.handles[seen.ID] == e }); i >= 0 {
		return all[i]
	}
	return nil
}

// clientOf returns a player's client, or nil after recording why it cannot be asked yet. It is nil too if none is watched.
func (s *stage) clientOf(name, key string) *playersClient {
	switch s.player(name, key); {
	case !s.sound() || s.watched[name] == nil:
	case s.unsent:
		s.refuse(errors.New(`clients are sent what has happened at the end of a tick; put {"Tick": 1} before this step`))
	default:
		return s.watched[name]
	}
	return nil
}
