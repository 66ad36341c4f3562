// Package chat carries lines of text: what players say, the commands that they and the terminal type, and
// replies in each reader's language. Its own commands give roles and keep players out.
package chat

import (
	"errors"
	"log/slog"
	"strings"
	"unicode"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/rights"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/schema"
)

// InputName is the name of the message in which clients send lines.
const InputName = "ChatInput"

// chatPermission is for plain chat, which is for everyone unless the configuration restricts it.
const chatPermission = "modhost.chat"

// Config is the part of the configuration that is about chat.
type Config struct {
	rights.Policy
	Limits
	BanAddresses bool `doc:"A ban also keeps out new players from the same address. Turn it off if all players come through one proxy."`
}

// Limits bound what each player sends.
type Limits struct {
	LinesPerSecond float64 `doc:"Lines of chat and commands that one player may send. Past it, they are dropped."`
	Burst          int     `doc:"Lines that may come at once."`
}

// Content is what one load of the mods gives the service.
type Content struct {
	Config
	Commands *command.Table
	Assets   *pack.Assets
	// Name returns the id behind a reference, or "".
	Name func(schema.Asset) string
}

// Service is the chat of one world, and lasts through reloads. Use it between ticks.
type Service struct {
	Content
	Ledger rights.Ledger
	// OnMessage, if set, hears of each line for each of its readers. The terminal is nobody.
	OnMessage func(reader ecs.Entity, m abi.ChatMessage)

	world  *ecs.World
	roster *players.Roster
	sync   *netsync.Replicator
	logger *slog.Logger
	settle func()

	input     ecs.Event[abi.ChatInput]
	output    ecs.Event[abi.ChatMessage]
	said      ecs.Event[abi.Chat]
	account   ecs.Component[abi.Account]
	nameplate ecs.Component[abi.Nameplate]
	reply     *ecs.Type

	paces map[abi.PlayerID]*pace
	terminal
}

// New adds chat to a world that has not started, and has the roster bring it players' lines. Settle delivers waiting events.
func New(world *ecs.World, roster *players.Roster, sync *netsync.Replicator, settle func(), logger *slog.Logger) (*Service, error) {
	s := &Service{
		world: world, roster: roster, sync: sync, settle: settle, logger: logger, paces: map[abi.PlayerID]*pace{},
		input:  ecs.NewEvent[abi.ChatInput](world, InputName, ecs.ReadOnly, ecs.FromClients),
		output: ecs.NewEvent[abi.ChatMessage](world, "ChatMessage", ecs.ReadOnly, ecs.ToViewers),
	}
	roster.Admit, roster.Screen, roster.Intercept = s.admit, s.screen, s.intercept
	return s, errors.Join(s.said.Bind(world), s.account.Bind(world), s.nameplate.Bind(world), s.defineReply())
}

// intercept keeps players' lines from mods, since a command is for its own mod alone.
func (s *Service) intercept(from players.Player, message *ecs.Type, value []byte) bool {
	if message != s.input.Type() {
		return false
	}
	var in abi.ChatInput
	copy(schema.Bytes(&in), value)
	s.settle() // so that mods get a player's lines in order
	if text, isCommand := strings.CutPrefix(clean(in.Text.String()), "/"); isCommand {
		s.run(from, text)
	} else if text != "" {
		s.say(from, text)
	}
	return true
}

func (s *Service) say(from players.Player, text string) {
	if !s.permits(from, chatPermission, true) {
		s.refuse(from, "silenced")
		return
	}
	line, cancelled := abi.Chat{Player: from.PlayerID(), Text: schema.TextOf[[256]byte](text)}, []bool{false}
	s.world.Consult(s.said, []ecs.Entity{from.Entity}, schema.Bytes(&line), cancelled)
	if text = clean(line.Text.String()); cancelled[0] || text == "" {
		return
	}
	s.logger.Info("chat", "player", from.Name, "text", text)
	s.broadcast(abi.ChatMessage{Player: from.PlayerID(), Sender: schema.TextOf[[32]byte](from.Name), Text: schema.TextOf[[256]byte](text)})
}

// run is for a player, or for the zero Player, which stands for the terminal.
func (s *Service) run(from players.Player, text string) {
	cmd, value, mistake := s.Commands.Parse(text, command.Caller{
		May: s.may(from), Names: command.Names{Player: s.findPlayer, Online: s.onlineNames, Assets: s.Assets},
	})
	switch {
	case mistake != nil:
		s.explain(from, mistake)
	case cmd.PlayersOnly && isTerminal(from):
		s.refuse(from, "playersOnly", "word", cmd.Path)
	case builtIns[cmd.Event.Name].layout == cmd.Event:
		builtIns[cmd.Event.Name].run(s, from, value)
	default:
		s.world.Send(from.Entity, s.world.Type(cmd.Event.Name).ValueBytes(value))
	}
}

func isTerminal(p players.Player) bool { return p.ID == "" }

var terminalRoles = []string{rights.Operator}

func (s *Service) rolesOf(p players.Player) []string {
	if isTerminal(p) {
		return terminalRoles
	}
	return s.Ledger.Of(p.PlayerID()).Roles
}

func (s *Service) permits(p players.Player, permission string, forEveryone bool) bool {
	return forEveryone && !s.Restrict.Cover(permission) || s.Gives(s.rolesOf(p), permission)
}

func (s *Service) may(p players.Player) func(*command.Command) bool {
	return func(c *command.Command) bool { return s.permits(p, c.Permission, c.Everyone) }
}

func (s *Service) explain(to players.Player, m *command.Mistake) {
	s.refuse(to, m.Phrase, "word", m.Word, "argument", m.Argument, "min", m.Min, "max", m.Max)
	if m.Suggestion != "" {
		s.refuse(to, "suggestion", "word", m.Suggestion)
	}
	for _, cmd := range m.Usage {
		s.refuse(to, "usage", "usage", cmd.Usage())
	}
}

// clean makes text one line, without the characters that could move a cursor or reorder what stands beside it.
func clean(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) && !unicode.Is(unicode.Zs, r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff':
			return -1
		}
		return r
	}, text))
}
