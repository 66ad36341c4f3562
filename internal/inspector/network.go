package inspector

import (
	"cmp"
	"slices"
	"time"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/netsync"
)

// rateWindow is how old a reading gets before the next takes its place. Rates are over one to two of these.
const rateWindow = 3 * time.Second

// Network is who is online and what they are sent. Rates are in bytes a second.
type Network struct {
	// Seconds is how long the rates were taken over. It is 0 in the first answer.
	Seconds float64
	// Rate is that of all clients, after compression. Limit is what one may be sent.
	Rate    float64
	Limit   int
	Players []Player
	// Types are the values of components and events, before compression, largest first.
	Types []TypeRate
}

// Player is one who is online. Sent counts the bytes of their connection so far.
type Player struct {
	Name, Entity, Locale string
	Rate                 float64
	Sent                 int64
}

// TypeRate is what a component or an event takes, over all clients.
type TypeRate struct {
	Name string
	Rate float64
}

type reading struct {
	at       time.Time
	total    int64
	byClient map[*netsync.Outbox]int64
	byType   map[string]int64
}

type trafficWatch struct {
	watch
	earlier, recent reading
}

func (in *Inspector) network(struct{}) (n Network, err error) {
	var then, now reading
	var outboxes []*netsync.Outbox
	err = in.read(func(g *game.Game) error {
		w, sync := &in.traffic, g.Online.Sync
		starts := w.extend()
		if starts {
			sync.CountTraffic(true)
		}
		now = reading{time.Now(), sync.Sent(), map[*netsync.Outbox]int64{}, sync.Traffic()}
		for p := range g.Online.Roster.Online {
			out := g.Online.Desk.Outbox(p.PlayerID())
			if outboxes = append(outboxes, out); out != nil {
				now.byClient[out] = out.Sent()
			}
			n.Players = append(n.Players, Player{Name: p.Name, Entity: p.Entity.String(), Locale: p.Locale, Sent: now.byClient[out]})
		}
		if starts {
			w.earlier, w.recent = now, now
		} else if now.at.Sub(w.recent.at) > rateWindow {
			w.earlier, w.recent = w.recent, now
		}
		then, n.Limit = w.earlier, g.Config.Network.BytesPerSecond
		return nil
	})
	if n.Seconds = now.at.Sub(then.at).Seconds(); n.Seconds == 0 {
		return n, err
	}
	n.Rate = float64(now.total-then.total) / n.Seconds
	for i, out := range outboxes {
		n.Players[i].Rate = float64(now.byClient[out]-then.byClient[out]) / n.Seconds
	}
	for name, bits := range now.byType {
		if bits -= then.byType[name]; bits > 0 {
			n.Types = append(n.Types, TypeRate{name, float64(bits) / 8 / n.Seconds})
		}
	}
	slices.SortFunc(n.Types, func(a, b TypeRate) int { return cmp.Or(cmp.Compare(b.Rate, a.Rate), cmp.Compare(a.Name, b.Name)) })
	return n, err
}
