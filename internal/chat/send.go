package chat

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/schema"
)

const lineBytes = 256

// text translates one of the host's own phrases. Params are names and values in turn.
func (s *Service) text(locale, phrase string, params ...string) string {
	values := map[string]string{}
	for pair := range slices.Chunk(params, 2) {
		values[pair[0]] = pair[1]
	}
	return s.Assets.Languages.Translate(cmp.Or(locale, pack.DefaultLocale), "chat."+phrase, values)
}

func (s *Service) answerWith(to players.Player, phrase string, params ...string) {
	s.tell(to, abi.ChatKindReply, s.text(to.Locale, phrase, params...))
}

func (s *Service) refuse(to players.Player, phrase string, params ...string) {
	s.tell(to, abi.ChatKindRefusal, s.text(to.Locale, phrase, params...))
}

// tell sends text to a player or the terminal.
func (s *Service) tell(to players.Player, kind abi.ChatKind, text string) {
	viewer := s.sync.Viewer(to.Entity)
	if viewer == nil && !isTerminal(to) {
		return
	}
	for _, m := range messages(kind, text) {
		if viewer != nil {
			viewer.Tell(ecs.Nobody, s.output.Type(), schema.Bytes(&m))
		} else {
			s.print(m)
		}
		if s.OnMessage != nil {
			s.OnMessage(to.Entity, m)
		}
	}
}

// broadcast sends all players one line, which is encoded once.
func (s *Service) broadcast(m abi.ChatMessage) {
	s.output.Post(s.world, ecs.Nobody, m)
	if s.OnMessage != nil {
		for p := range s.roster.Online {
			s.OnMessage(p.Entity, m)
		}
	}
}

// announce sends everyone, the terminal too, a text in their own language.
func (s *Service) announce(translate func(locale string) string) {
	usual, alike := translate(pack.DefaultLocale), true
	texts := map[string]string{pack.DefaultLocale: usual}
	for p := range s.roster.Online {
		if _, done := texts[p.Locale]; !done {
			texts[p.Locale] = translate(p.Locale)
			alike = alike && texts[p.Locale] == usual
		}
	}
	s.tell(players.Player{}, abi.ChatKindAnnouncement, usual)
	if !alike {
		for p := range s.roster.Online {
			s.tell(p, abi.ChatKindAnnouncement, texts[p.Locale])
		}
		return
	}
	for _, m := range messages(abi.ChatKindAnnouncement, usual) {
		s.broadcast(m)
	}
}

// messages cuts text into lines that fit, at a space where there is one.
func messages(kind abi.ChatKind, text string) (list []abi.ChatMessage) {
	for line := range strings.Lines(text) {
		for line = clean(line); line != ""; {
			part := cut(line, lineBytes)
			if space := strings.LastIndexByte(part, ' '); len(part) < len(line) && space > 0 {
				part = part[:space]
			}
			list = append(list, abi.ChatMessage{Kind: kind, Text: schema.TextOf[[256]byte](part)})
			line = strings.TrimLeft(line[len(part):], " ")
		}
	}
	return list
}

// cut returns the whole characters of text that fit in size bytes.
func cut(text string, size int) string {
	for size < len(text) && size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:min(size, len(text))]
}
