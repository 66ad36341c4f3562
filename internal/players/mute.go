package players

import "github.com/modhost/modhost/ecs"

// A message that makes a handler fault is ignored from that player for a second, and for twice as long
// each time after. Otherwise they could have a mod restarted, or run out its fuel, on every tick.
const longestMuteSeconds = 64

type mute struct{ until, seconds uint64 }

// NoteFault hears of each of the world's faults.
func (d *Desk) NoteFault(f ecs.Fault) {
	if f.Subject == nil || f.Subject.Schema() == nil || !f.Subject.Schema().FromClients {
		return
	}
	account, err := d.roster.account.Of(d.roster.world, f.Culprit)
	s := d.byPlayer[account.Player]
	if err != nil || s == nil {
		return
	}
	if s.muted == nil {
		s.muted = map[string]mute{}
	}
	seconds := min(max(1, 2*s.muted[f.Subject.Name()].seconds), longestMuteSeconds)
	s.muted[f.Subject.Name()] = mute{f.Tick + seconds*uint64(d.roster.world.TickRate()), seconds}
}
