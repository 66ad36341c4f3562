package scenario

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/chat"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/schema"
)

type chatLine struct {
	Chat string `doc:"Types this line: chat, or a command if it starts with a slash."`
	From string `doc:"The player. Default: the terminal, whose lines are all commands."`
}

func (c *chatLine) do(s *stage) {
	if c.From == "" {
		_, _ = s.Command(c.Chat) // a refusal is a reply like any other
		return
	}
	p, line := s.player(c.From, "From"), abi.ChatInput{Text: schema.TextOf[[256]byte](c.Chat)}
	if line.Text.String() != c.Chat {
		s.refuse(fmt.Errorf("a player's line holds at most %d bytes of text", len(schema.Bytes(&line))), "Chat")
	}
	if s.sound() {
		s.refuse(s.Online.Roster.Apply(players.Input{Action: players.Message, Player: p.PlayerID(), Event: chat.InputName, Value: schema.Bytes(&line)}))
		s.Online.Roster.FinishDepartures()
	}
}

// hearChat keeps a line as a client would show it.
func (s *stage) hearChat(reader ecs.Entity, m abi.ChatMessage) {
	line := m.Text.String()
	if m.Kind == abi.ChatKindSaid {
		line = "<" + m.Sender.String() + "> " + line
	}
	if s.room(len(line)) {
		s.read[reader] = append(s.read[reader], line)
	}
}

type expectChat struct {
	ExpectChat string `doc:"Checks that a line with this text in it was shown. One that a player said starts with their name in angle brackets."`
	To         string `doc:"The player who read it. Default: the terminal."`
	counted
}

func (x *expectChat) do(s *stage) {
	if reader := s.entity(x.To, "To"); s.sound() {
		x.checkTexts(s, "lines of chat", x.ExpectChat, s.read[reader])
	}
}

// giveRoles replaces those of a player.
func (s *stage) giveRoles(id abi.PlayerID, roles []string) {
	service := s.Online.Chat
	standing := service.Ledger.Of(id)
	standing.Roles = nil
	for _, role := range roles {
		if role = strings.ToLower(role); !slices.Contains(service.Grantable(), role) {
			s.refuse(fmt.Errorf("unknown role %q; use operator, or one under Chat.Roles in a modhost.json in the mod's folder", role), "Roles")
		}
		standing = standing.WithRole(role, true)
	}
	service.Ledger.Set(id, standing)
}

type setClock struct {
	Clock string `doc:"Moves the wall clock, without a tick: to a time such as 2030-01-01T00:00:00Z, or on by a duration such as 24h."`
}

func (c *setClock) do(s *stage) {
	to, err := time.Parse(time.RFC3339, c.Clock)
	if span, spanErr := time.ParseDuration(c.Clock); spanErr == nil {
		to = s.Now().Add(span)
	} else if err != nil {
		s.refuse(fmt.Errorf(`%q is neither a time such as "2030-01-01T00:00:00Z" nor a duration such as "24h" or "90s"`, c.Clock), "Clock")
		return
	}
	s.refuse(s.SetClock(to), "Clock")
}
