package chat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/schema"
)

const (
	// longHelp is the most commands that /help gives a line each.
	longHelp = 50
	// longList is the most names that a player is sent in one list.
	longList = 200
)

// builtIn stands in for the event of one of the host's commands, whose files are in the built-in pack.
type builtIn struct {
	layout *schema.Schema
	run    func(s *Service, from players.Player, value []byte)
}

var builtIns = map[string]builtIn{}

func init() {
	define("Help", (*Service).help)
	define("List", (*Service).list)
	define("Say", (*Service).sayToAll)
	define("Kick", (*Service).kick)
	define("Ban", (*Service).ban)
	define("Unban", (*Service).unban)
	define("Bans", (*Service).bans)
	define("SetRole", (*Service).setRole)
	define("ListRoles", (*Service).listRoles)
	define("SetAllowed", (*Service).setAllowed)
	define("UseAllowList", (*Service).useAllowList)
	define("ListAllowed", (*Service).listAllowed)
}

func define[Arguments any](name string, run func(*Service, players.Player, Arguments)) {
	layout, err := schema.Of(name, *new(Arguments))
	if err != nil {
		panic(err)
	}
	builtIns[name] = builtIn{layout, func(s *Service, from players.Player, value []byte) {
		var arguments Arguments
		copy(schema.Bytes(&arguments), value)
		run(s, from, arguments)
	}}
}

// BuiltIn returns what a file of the built-in pack means by an event's name.
func BuiltIn(name string) *schema.Schema { return builtIns[name].layout }

type (
	word  = schema.Text[[32]byte]
	words = schema.Text[[256]byte]
)

func (s *Service) help(to players.Player, a struct{ Command words }) {
	commands, may := s.Commands.All, s.may(to)
	if name := strings.TrimPrefix(a.Command.String(), "/"); name != "" {
		cmd, mistake := s.Commands.Find(name, may)
		if mistake != nil {
			s.explain(to, mistake)
			return
		}
		commands = []*command.Command{cmd}
	}
	var runnable []*command.Command
	var names []string
	for _, cmd := range commands {
		if list := cmd.Runnable(may); len(list) > 0 {
			runnable, names = append(runnable, list...), append(names, "/"+cmd.Path)
		}
	}
	if len(runnable) > longHelp && len(names) > 1 && !isTerminal(to) {
		s.answerWith(to, "commands", "list", strings.Join(names, ", "))
		return
	}
	for _, cmd := range runnable {
		help, _ := s.Assets.Languages.Lookup(to.Locale, cmd.Help)
		s.tell(to, abi.ChatKindReply, strings.TrimSuffix(cmd.Usage()+" - "+cut(cmp.Or(help, cmd.Help), maxReplyBytes), " - "))
	}
}

func (s *Service) list(to players.Player, _ struct{}) {
	s.answerWithList(to, "online", slices.Collect(s.onlineNames))
}

func (s *Service) answerWithList(to players.Player, phrase string, items []string, params ...string) {
	count := strconv.Itoa(len(items))
	if len(items) > longList && !isTerminal(to) {
		items = append(items[:longList:longList], "…")
	}
	s.answerWith(to, phrase, append(params, "count", count, "list", strings.Join(items, ", "))...)
}

func (s *Service) sayToAll(from players.Player, a struct{ Text words }) {
	s.audit(from, "said", "text", a.Text.String())
	s.announce(func(locale string) string { return s.text(locale, "said", "text", a.Text.String()) })
}

// audit logs who has used a privilege.
func (s *Service) audit(by players.Player, did string, details ...any) {
	if isTerminal(by) {
		s.logger.Info(did, append(details, "by", "the terminal")...)
	} else {
		s.logger.Info(did, append(details, "by", by.Name, "id", codeOf(by.PlayerID()))...)
	}
}
