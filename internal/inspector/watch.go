package inspector

import (
	"time"

	"github.com/modhost/modhost/internal/game"
)

// lease is how long measuring goes on after the last request for it.
const lease = 5 * time.Second

// watch is some measuring that lasts while someone keeps asking for it.
type watch struct{ until time.Time }

func (w *watch) on() bool { return !w.until.IsZero() }

// extend reports whether the measuring has to be switched on.
func (w *watch) extend() (starts bool) {
	starts, w.until = !w.on(), time.Now().Add(lease)
	return starts
}

func (w *watch) over(now time.Time) bool { return w.on() && now.After(w.until) }

// Measure calls step, which runs one tick, and measures that if anyone is looking.
func (in *Inspector) Measure(g *game.Game, step func()) {
	if !in.lag.on() && !in.traffic.on() {
		step()
		return
	}
	began := time.Now()
	if in.lag.over(began) {
		in.lag = lagWatch{}
		g.World.Profile(false)
	} else if in.lag.on() {
		in.lag.begin(g)
	}
	if in.traffic.over(began) {
		in.traffic = trafficWatch{}
		g.Online.Sync.CountTraffic(false)
	}
	if step(); in.lag.on() {
		in.lag.note(g, time.Since(began))
	}
}
