package scenario

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// player returns the one who is online under this name, or records a mistake.
func (s *stage) player(name, key string) players.Player {
	p, known := s.Online.Roster.Player(players.Identity{ID: name}.PlayerID())
	if !known {
		s.refuse(fmt.Errorf("%q is no player; bring them in with an earlier Join", name), key)
	} else if p.Entity == ecs.Nobody {
		s.refuse(fmt.Errorf("the player %q is not online", name), key)
	}
	return p
}

type join struct {
	Join   string   `doc:"Brings the player with this name online. It names their entity and their id too."`
	Locale string   `doc:"Their language. Default: en-US."`
	Roles  []string `doc:"Their roles, such as operator. Default: those that they had."`
	traits
}

func (j *join) do(s *stage) {
	who := players.Identity{ID: j.Join, Name: j.Join, Locale: j.Locale}
	if j.Roles != nil {
		s.giveRoles(who.PlayerID(), j.Roles)
	}
	s.refuse(s.Online.Roster.Admit(who), "Join")
	if s.checkFree(j.Join); !s.sound() || s.refuse(s.Online.Roster.Apply(players.Input{Action: players.Join, Who: who}), "Join") {
		return
	}
	e := s.player(j.Join, "Join").Entity
	s.christen(e, j.Join)
	s.Living.Settle() // so that the step's traits replace what the handlers of Joined give
	j.change(s, e)
}

type leave struct {
	Leave string `doc:"Takes this player offline."`
}

func (l *leave) do(s *stage) {
	if p := s.player(l.Leave, "Leave"); s.sound() {
		s.refuse(s.Online.Roster.Apply(players.Input{Action: players.Leave, Player: p.PlayerID()}))
		s.Living.Settle()
		s.Online.Roster.FinishDepartures()
	}
}

type message struct {
	Message string      `doc:"Sends this event from a player's client."`
	From    string      `doc:"The player."`
	Fields  *jsonc.Node `doc:"The fields that differ from the default."`
}

func (m *message) do(s *stage) {
	p, typ := s.player(m.From, "From"), s.typ(ecs.RoleEvent, m.Message, "Message")
	if !s.sound() {
		return
	}
	if !typ.Schema().FromClients {
		s.refuse(fmt.Errorf("clients may not send %s; declare it as coming from clients, or use Send", typ.Name()), "Message")
		return
	}
	row := s.overlay(typ, typ.Schema().Default, m.Fields)
	viewer := s.Online.Sync.Viewer(p.Entity)
	typ.Schema().MapEntities(row, func(e ecs.Entity) ecs.Entity {
		// Until a tick has run, a player has no view to go by.
		if e != ecs.Nobody && viewer.Sees(p.Entity) && !viewer.Sees(e) {
			s.refuse(fmt.Errorf("%s did not see %v on the last tick, so their client cannot name it", m.From, s.nameOf(e)), "Fields")
		}
		return e
	})
	if row, err := s.overTheWire(typ.Schema(), row); !s.refuse(err, "Fields") && s.sound() {
		s.refuse(s.Online.Roster.Apply(players.Input{Action: players.Message, Player: p.PlayerID(), Event: typ.Name(), Value: row}))
	}
}

// overTheWire returns a client's message as it arrives: checked, rounded, and without the server's own fields.
func (s *stage) overTheWire(layout *schema.Schema, row []byte) ([]byte, error) {
	catalog := s.Online.Sync.Catalog()
	t := catalog.Type(layout.Name)
	var sent wire.Message
	var w wire.Writer
	t.Quantise(sent.Append(t), row, true)
	values := slices.Clone(sent.Values)
	for _, i := range t.EntityCells {
		sent.Values[i] = 0 // a handle is no network id
	}
	catalog.WriteMessage(&w, &sent)
	if _, err := wire.ReadMessage(w.Bytes(), func(uint64) *wire.Catalog { return catalog }); err != nil {
		return nil, fmt.Errorf("a client that sent this would be disconnected: %w", err)
	}
	row = slices.Clone(layout.Default)
	if t.Fill(row, values); !s.Online.Desk.AssetsExist(layout, row) {
		return nil, errors.New("the host drops a client's message that names a player who has never joined")
	}
	return row, nil
}
