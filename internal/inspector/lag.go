package inspector

import (
	"slices"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/guest"
)

const (
	plottedTicks = 300
	// windowTicks is the length of a window. Figures are over the one that is filling and the one before.
	windowTicks = 150
	// untimed names the part of a tick that belongs to no system or phase.
	untimed = "Input, terrain and commits"
)

// Lag says where the ticks' time goes. Times are in milliseconds, and means are for one tick.
type Lag struct {
	BudgetMs float64
	// Ticks is how many the means and the most are taken over.
	Ticks   int
	History []TickCost
	Mods    []ModCost
	// Systems are in the order in which they run, and then come the handlers.
	Systems []SystemCost
	Limits  struct{ Fuel, MemoryBytes, StorageBytes int64 }
}

// TickCost is one tick. ByMod adds up to more than Ms where systems ran side by side.
type TickCost struct {
	Tick  uint64
	Ms    float64
	ByMod map[string]float64
}

// Usage is the mean and the most of some ticks.
type Usage struct{ MeanMs, MostMs, Fuel, CommandBytes float64 }

// ModCost is that of a mod's systems together, or for hostSource, of the host's own work.
type ModCost struct {
	Mod string
	Usage
	MemoryBytes, StorageBytes int64
	Quarantined               bool
}

// SystemCost is that of a system, or of a phase of the host's; see [ecs.Cost].
type SystemCost struct {
	Name, Mod string
	Stage     int    `json:",omitempty"`
	On        string `json:",omitempty"`
	Phase     bool   `json:",omitempty"`
	Usage
}

// windows holds sums where a [Usage] has means.
type windows struct{ filling, earlier Usage }

func (w *windows) add(tick Usage) {
	f := &w.filling
	*f = Usage{f.MeanMs + tick.MeanMs, max(f.MostMs, tick.MeanMs), f.Fuel + tick.Fuel, f.CommandBytes + tick.CommandBytes}
}

func (w *windows) over(ticks int) Usage {
	a, b, n := w.filling, w.earlier, float64(max(ticks, 1))
	return Usage{(a.MeanMs + b.MeanMs) / n, max(a.MostMs, b.MostMs), (a.Fuel + b.Fuel) / n, (a.CommandBytes + b.CommandBytes) / n}
}

type lagWatch struct {
	watch
	history []TickCost
	// The rest is for one load of the mods, which has this runtime.
	runtime          *guest.Runtime
	systems          []SystemCost
	bySystem         []windows
	byMod            map[string]*windows
	filling, earlier int
}

func (l *lagWatch) renew(g *game.Game) {
	l.extend()
	l.follow(g)
}

func (l *lagWatch) follow(g *game.Game) {
	if l.runtime == g.Runtime {
		return
	}
	*l = lagWatch{watch: l.watch, history: l.history, runtime: g.Runtime, byMod: map[string]*windows{hostSource: {}}}
	g.World.TakeCosts(func(c ecs.Cost) {
		if c.Owner == "" {
			c.Owner = hostSource
		}
		l.systems = append(l.systems, SystemCost{Name: c.Name, Mod: c.Owner, Stage: c.Stage, On: c.On, Phase: c.Phase})
		l.byMod[c.Owner] = &windows{}
	})
	l.systems = append(l.systems, SystemCost{Name: untimed, Mod: hostSource, Phase: true})
	l.bySystem = make([]windows, len(l.systems))
}

// begin switches timing on, and forgets what handlers have taken between ticks.
func (l *lagWatch) begin(g *game.Game) {
	l.follow(g)
	g.World.Profile(true)
}

func (l *lagWatch) note(g *game.Game, took time.Duration) {
	if l.filling == windowTicks {
		l.turn()
	}
	l.filling++
	next, byMod := 0, map[string]Usage{}
	add := func(c ecs.Cost) {
		mod, tick := l.systems[next].Mod, Usage{MeanMs: milliseconds(c.Time), Fuel: float64(c.Fuel), CommandBytes: float64(c.CommandBytes)}
		l.bySystem[next].add(tick)
		sum := windows{filling: byMod[mod]}
		sum.add(tick)
		next, byMod[mod] = next+1, sum.filling
	}
	timed := g.World.TakeCosts(add)
	add(ecs.Cost{Time: took - timed})
	cost := TickCost{Tick: g.World.Now(), Ms: milliseconds(took), ByMod: make(map[string]float64, len(byMod))}
	for mod, tick := range byMod {
		l.byMod[mod].add(tick)
		cost.ByMod[mod] = tick.MeanMs
	}
	l.history = append(last(l.history, plottedTicks-1), cost)
}

func (l *lagWatch) turn() {
	for i := range l.bySystem {
		l.bySystem[i] = windows{earlier: l.bySystem[i].filling}
	}
	for _, w := range l.byMod {
		*w = windows{earlier: w.filling}
	}
	l.filling, l.earlier = 0, l.filling
}

func (l *lagWatch) meanOfLast(ticks int) (mean float64) {
	recent := last(l.history, ticks)
	for _, tick := range recent {
		mean += tick.Ms / float64(len(recent))
	}
	return mean
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (in *Inspector) lagReport(struct{}) (lag Lag, err error) {
	err = in.read(func(g *game.Game) error {
		l, limits := &in.lag, g.Config.Limits
		l.renew(g)
		lag = Lag{BudgetMs: 1000 / float64(g.World.TickRate()), Ticks: l.filling + l.earlier, History: l.history, Systems: slices.Clone(l.systems)}
		lag.Limits.Fuel, lag.Limits.MemoryBytes, lag.Limits.StorageBytes = limits.Fuel, limits.MemoryBytes, limits.StorageBytes
		for i := range lag.Systems {
			lag.Systems[i].Usage = l.bySystem[i].over(lag.Ticks)
		}
		stored := g.World.StoredBytes()
		for _, mod := range g.Runtime.Mods() {
			cost := ModCost{Mod: mod.ID, MemoryBytes: int64(mod.MemoryBytes()), StorageBytes: stored[mod.ID], Quarantined: mod.Quarantined()}
			if w := l.byMod[mod.ID]; w != nil {
				cost.Usage = w.over(lag.Ticks)
			}
			lag.Mods = append(lag.Mods, cost)
		}
		lag.Mods = append(lag.Mods, ModCost{Mod: hostSource, Usage: l.byMod[hostSource].over(lag.Ticks)})
		return nil
	})
	return lag, err
}
