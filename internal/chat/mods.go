package chat

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/schema"
)

const (
	fuelPerReply      = 50_000
	fuelPerReader     = 5000
	fuelPerPermission = 300
	// These bound the work of one reply, and so make its price fair.
	maxReplyBytes, maxReplyLines, maxParameters = 2048, 16, 32
)

func (s *Service) defineReply() (err error) {
	s.reply, err = guest.DefineAction(s.world, "Reply", s.landReply)
	return err
}

// Reply records the command.
func (s *Service) Reply(t *ecs.Tick, r *abi.Reply) error {
	if r.Phrase != 0 && s.phraseKey(abi.Asset(r.Phrase)) == "" {
		return errors.New("replied with a phrase that does not exist; name it when the mod starts, so that loading checks it")
	}
	t.DoBytes(s.reply, schema.Bytes(r))
	return nil
}

// phraseKey returns "" unless the asset is a phrase.
func (s *Service) phraseKey(asset schema.Asset) string {
	return s.Assets.Languages.Key(asset, s.Name(asset))
}

// HasPermission reports whether a player's roles give them a permission.
func (s *Service) HasPermission(id abi.PlayerID, permission string) bool {
	_, known := s.roster.Player(id)
	return known && s.Gives(s.Ledger.Of(id).Roles, strings.ToLower(permission))
}

// Serve lets mods reply, and ask about permissions.
func (s *Service) Serve(rt *guest.Runtime) {
	guest.HandleCommand(rt, func(c *guest.Call, r *abi.Reply) error {
		fuel := fuelPerReply
		if r.Everyone {
			fuel += len(s.sync.Viewers()) * fuelPerReader
		}
		return cmp.Or(c.CheckHandle(r.To), c.CheckHandle(r.Entity), c.Charge(fuel), s.Reply(c.Tick, r))
	})
	guest.HandleOne(rt, func(c *guest.Call, r *abi.HasPermission, entities []ecs.Entity, counts []uint32, _ []struct{}) error {
		permission := r.Permission.String()
		return cmp.Or(c.Charge(len(entities)*fuelPerPermission),
			guest.Which(entities, counts, func(e ecs.Entity) bool { return s.HasPermission(s.playerOf(e), permission) }))
	})
	guest.HandleOne(rt, func(c *guest.Call, r *abi.PlayerHasPermission, ids []abi.PlayerID, counts []uint32, _ []struct{}) error {
		permission := r.Permission.String()
		return cmp.Or(c.Charge(len(ids)*fuelPerPermission), guest.Which(ids, counts, func(id abi.PlayerID) bool { return s.HasPermission(id, permission) }))
	})
}

// playerOf returns none for a clone of a player's entity, although that has their Account.
func (s *Service) playerOf(e ecs.Entity) abi.PlayerID {
	if s.sync.Viewer(e) == nil {
		return 0
	}
	account, _ := s.account.Of(s.world, e) // one who has just been despawned is nobody
	return account.Player
}

func (s *Service) landReply(r *abi.Reply) {
	switch {
	case r.Everyone:
		s.announce(func(locale string) string { return s.translate(locale, r) })
	case r.To == ecs.Nobody && r.ToPlayer == 0:
		s.tell(players.Player{}, abi.ChatKindReply, s.translate(pack.DefaultLocale, r))
	default:
		if p, _ := s.roster.Player(cmp.Or(r.ToPlayer, s.playerOf(r.To))); p.Entity != ecs.Nobody {
			s.tell(p, abi.ChatKindReply, s.translate(p.Locale, r))
		}
	}
}

func (s *Service) translate(locale string, r *abi.Reply) string {
	if r.Phrase == 0 {
		return clean(r.Text.String())
	}
	phrase, _ := s.Assets.Languages.Lookup(locale, s.phraseKey(abi.Asset(r.Phrase)))
	filled := 0
	text := pack.Fill(cut(phrase, maxReplyBytes), func(name string) (string, bool) {
		if filled++; filled > maxParameters {
			return "", false
		}
		value, ok := s.parameter(locale, r, strings.ToLower(name))
		return clean(cut(value, lineBytes)), ok
	})
	lines := strings.SplitN(cut(text, maxReplyBytes), "\n", maxReplyLines+1)
	return strings.Join(lines[:min(len(lines), maxReplyLines)], "\n")
}

func (s *Service) parameter(locale string, r *abi.Reply, name string) (string, bool) {
	switch value := fieldOf(r, name).(type) {
	case abi.PlayerID:
		return s.nameOf(value), true
	case ecs.Entity:
		plate, _ := s.nameplate.Of(s.world, value) // without one it has no name
		return cmp.Or(plate.Text.String(), "?"), true
	case abi.Asset:
		return s.assetText(locale, value), true
	case int64, float64:
		return message.NewPrinter(language.Make(locale)).Sprint(number.Decimal(value, number.MaxFractionDigits(2))), true
	case abi.BlockPos:
		return fmt.Sprintf("%d, %d, %d", value.X, value.Y, value.Z), true
	case string:
		return value, true
	}
	return "", false
}

func fieldOf(r *abi.Reply, name string) any {
	return map[string]any{
		"player": r.Player, "player2": r.Player2, "entity": r.Entity, "asset": r.Asset, "asset2": r.Asset2, "count": r.Count, "count2": r.Count2,
		"count3": r.Count3, "count4": r.Count4, "number": r.Number, "number2": r.Number2, "at": r.At, "text": r.Text.String(),
	}[name]
}

func (s *Service) assetText(locale string, asset abi.Asset) string {
	id := s.Name(asset)
	for _, key := range [...]string{s.phraseKey(asset), "names." + id} {
		if text, ok := s.Assets.Languages.Lookup(locale, key); ok {
			return text
		}
	}
	return cmp.Or(id, "?")
}
