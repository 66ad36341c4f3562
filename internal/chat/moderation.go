package chat

import (
	"slices"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/command"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/rights"
	"github.com/modhost/modhost/internal/suggest"
)

// mayActOn refuses whoever lacks a permission that their target has.
func (s *Service) mayActOn(by players.Player, target abi.PlayerID) bool {
	may := s.Includes(s.rolesOf(by), s.Ledger.Of(target).Roles...)
	if !may {
		s.refuse(by, "outranked", "player", s.nameOf(target))
	}
	return may
}

// decide changes a player's standing, and reports it with a phrase.
func (s *Service) decide(by players.Player, target abi.PlayerID, standing rights.Standing, phrase, detail string) {
	s.Ledger.Set(target, standing)
	s.report(by, target, phrase, detail)
	s.enforce(target)
}

func (s *Service) report(by players.Player, target abi.PlayerID, phrase, detail string) {
	s.audit(by, phrase, "player", s.nameOf(target), "detail", detail)
	s.answerWith(by, phrase, "player", s.nameOf(target), "code", codeOf(target), "role", detail)
}

type sanction struct {
	Player abi.PlayerID
	Reason words
}

func (s *Service) kick(by players.Player, a sanction) {
	if p, _ := s.roster.Player(a.Player); p.Entity == ecs.Nobody {
		s.refuse(by, "offline", "word", p.Name)
	} else if s.mayActOn(by, a.Player) {
		s.report(by, a.Player, "kicked", a.Reason.String())
		s.roster.Expel(a.Player, clean(s.text(p.Locale, "youAreKicked", "reason", a.Reason.String())))
	}
}

func (s *Service) ban(by players.Player, a sanction) {
	if !s.mayActOn(by, a.Player) {
		return
	}
	p, _ := s.roster.Player(a.Player)
	standing := s.Ledger.Of(a.Player)
	standing.Ban = &rights.Ban{Reason: a.Reason.String(), Address: p.Address}
	s.decide(by, a.Player, standing, "banned", a.Reason.String())
	switch {
	case s.Ledger.AllowListOnly:
	case p.Address != "" && s.BanAddresses:
		s.answerWith(by, "bannedAddress")
	default:
		s.answerWith(by, "bannedNoAddress")
	}
}

func (s *Service) unban(by players.Player, a struct{ Player abi.PlayerID }) {
	if standing := s.Ledger.Of(a.Player); standing.Ban == nil {
		s.refuse(by, "notBanned", "player", s.nameOf(a.Player))
	} else if standing.Ban = nil; s.mayActOn(by, a.Player) {
		s.decide(by, a.Player, standing, "unbanned", "")
	}
}

func (s *Service) bans(to players.Player, _ struct{}) {
	s.answerWithList(to, "bans", s.namesWhere(func(standing rights.Standing) bool { return standing.Ban != nil }))
}

func (s *Service) namesWhere(matches func(rights.Standing) bool) (names []string) {
	for _, id := range s.Ledger.Where(matches) {
		names = append(names, s.nameOf(id))
	}
	slices.Sort(names)
	return names
}

type roleChange struct {
	Player abi.PlayerID
	Role   word
	Has    bool
}

func (s *Service) setRole(by players.Player, a roleChange) {
	role, standing := strings.ToLower(a.Role.String()), s.Ledger.Of(a.Player)
	has, roles := slices.Contains(standing.Roles, role), s.Grantable()
	switch {
	case !has && !slices.Contains(roles, role):
		s.explain(by, &command.Mistake{Phrase: "noRole", Word: role, Suggestion: suggest.Nearest(role, slices.Values(roles))})
	case !has && !a.Has:
		s.refuse(by, "lacksRole", "player", s.nameOf(a.Player), "role", role)
	case !s.Includes(s.rolesOf(by), role):
		s.refuse(by, "roleAboveYou", "role", role)
	case !s.mayActOn(by, a.Player):
	case a.Has:
		s.decide(by, a.Player, standing.WithRole(role, true), "granted", role)
	default:
		s.decide(by, a.Player, standing.WithRole(role, false), "revoked", role)
	}
}

func (s *Service) listRoles(to players.Player, a struct{ Player abi.PlayerID }) {
	if a.Player != 0 {
		roles := append([]string{rights.Everyone}, s.Ledger.Of(a.Player).Roles...)
		s.answerWithList(to, "rolesOf", roles, "player", s.nameOf(a.Player), "code", codeOf(a.Player))
		return
	}
	for _, role := range s.Grantable() {
		holders := s.namesWhere(func(standing rights.Standing) bool { return slices.Contains(standing.Roles, role) })
		s.answerWithList(to, "role", holders, "role", role, "permissions", strings.Join(s.Of(role), " "))
	}
}

type allowance struct {
	// Player is text, since it may be the code of one who has never joined.
	Player  word
	Allowed bool
}

func (s *Service) setAllowed(by players.Player, a allowance) {
	id, known := parseCode(a.Player.String())
	if !known {
		id, _, known = s.findPlayer(a.Player.String())
	}
	standing := s.Ledger.Of(id)
	switch standing.Allowed = a.Allowed; {
	case !known:
		s.refuse(by, "needsCode", "word", a.Player.String())
	case !s.mayActOn(by, id):
	case a.Allowed:
		s.decide(by, id, standing, "allowed", "")
	default:
		s.decide(by, id, standing, "disallowed", "")
	}
}

// useAllowList puts those who are online on the list, so that turning it on throws nobody out.
func (s *Service) useAllowList(by players.Player, a struct{ On bool }) {
	for p := range s.roster.Online {
		if standing := s.Ledger.Of(p.PlayerID()); a.On && !s.Ledger.AllowListOnly && standing.Ban == nil {
			standing.Allowed = true
			s.Ledger.Set(p.PlayerID(), standing)
		}
	}
	s.Ledger.AllowListOnly = a.On
	s.audit(by, "allow list", "on", a.On)
	s.listAllowed(by, struct{}{})
}

func (s *Service) listAllowed(to players.Player, _ struct{}) {
	phrase := "allowListOff"
	if s.Ledger.AllowListOnly {
		phrase = "allowListOn"
	}
	s.answerWithList(to, phrase, s.namesWhere(func(standing rights.Standing) bool { return standing.Allowed }))
}
