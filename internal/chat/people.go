package chat

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/players"
)

// codeOf spells an id for people. It is no secret, and nobody can choose theirs.
func codeOf(id abi.PlayerID) string { return fmt.Sprintf("#%016x", uint64(id)) }

func parseCode(word string) (abi.PlayerID, bool) {
	id, err := strconv.ParseUint(strings.TrimPrefix(word, "#"), 16, 64)
	return abi.PlayerID(id), err == nil && id != 0 && strings.EqualFold(word, codeOf(abi.PlayerID(id)))
}

// findPlayer never takes a code for a name, since anyone may have a name that looks like one.
func (s *Service) findPlayer(word string) (abi.PlayerID, ecs.Entity, bool) {
	p, known := s.roster.Named(word)
	if id, isCode := parseCode(word); isCode {
		p, known = s.roster.Player(id)
	}
	return p.PlayerID(), p.Entity, known
}

func (s *Service) nameOf(id abi.PlayerID) string {
	if id == 0 {
		return "?"
	}
	p, _ := s.roster.Player(id)
	return cmp.Or(p.Name, codeOf(id))
}

func (s *Service) onlineNames(yield func(string) bool) {
	for p := range s.roster.Online {
		if !yield(p.Name) {
			return
		}
	}
}

// admit tells one who may not join why, in their language.
func (s *Service) admit(who players.Identity) error {
	standing := s.Ledger.Of(who.PlayerID())
	_, known := s.roster.Player(who.PlayerID())
	var phrase, reason string
	switch {
	case standing.Ban != nil:
		phrase, reason = "youAreBanned", standing.Ban.Reason
	case standing.Allowed || len(standing.Roles) > 0:
		return nil
	case s.Ledger.AllowListOnly:
		phrase = "notAllowed"
	case !known && s.BanAddresses && s.Ledger.BannedFrom(who.Address):
		phrase = "addressBanned"
	default:
		return nil
	}
	return errors.New(clean(s.text(who.Locale, phrase, "reason", reason, "code", codeOf(who.PlayerID()))))
}

// enforce takes a player offline if they could not join now.
func (s *Service) enforce(id abi.PlayerID) {
	if p, _ := s.roster.Player(id); p.Entity != ecs.Nobody {
		if err := s.admit(p.Identity); err != nil {
			s.roster.Expel(id, err.Error())
		}
	}
}
