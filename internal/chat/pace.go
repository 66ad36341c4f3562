package chat

import (
	"maps"
	"time"

	"golang.org/x/time/rate"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/players"
)

// keptPaces is how many players' paces are kept before those that are rested are forgotten.
const keptPaces = 1 << 15

// pace limits a player, and outlasts their connection. It is not the world's state: what it drops never becomes an input.
type pace struct {
	*rate.Limiter
	warned bool
}

// worldTime lets a limiter go by ticks.
func (s *Service) worldTime() time.Time {
	return time.UnixMilli(int64(s.world.Now()) * 1000 / int64(s.world.TickRate()))
}

// screen drops the lines of a player who sends too many, and tells them once.
func (s *Service) screen(from players.Player, message *ecs.Type) bool {
	if message != s.input.Type() {
		return true
	}
	p, now := s.paces[from.PlayerID()], s.worldTime()
	if p == nil || p.Burst() != s.Burst || p.Limit() != rate.Limit(s.LinesPerSecond) {
		if len(s.paces) >= keptPaces {
			maps.DeleteFunc(s.paces, func(_ abi.PlayerID, p *pace) bool { return p.TokensAt(now) >= float64(p.Burst()) })
		}
		p = &pace{Limiter: rate.NewLimiter(rate.Limit(s.LinesPerSecond), s.Burst)}
		s.paces[from.PlayerID()] = p
	}
	allowed := p.AllowN(now, 1)
	if !allowed && !p.warned {
		s.refuse(from, "tooFast")
	}
	p.warned = !allowed
	return allowed
}
