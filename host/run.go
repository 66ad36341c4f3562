package host

import (
	"context"
	"sync"
	"time"

	"github.com/modhost/modhost/internal/game"
)

const (
	// maxBacklog is how many late ticks are made up for. Beyond it the time is let
	// go, so that an overloaded world slows down instead of falling ever further behind.
	maxBacklog     = 3
	statusInterval = 10 * time.Second
)

// Step runs one tick at once: input, systems, effects, and then updates to clients.
// Only fuel bounds mods here, so the result does not depend on the clock.
func (h *Host) Step() { h.Between(h.step) }

func (h *Host) step() { h.inspector.Measure(h.game, h.game.Step) }

// Run steps the world at its tick rate until ctx is done, and returns between
// ticks. Meanwhile mods have a wall-clock deadline as well as fuel, a status line is logged
// every ten seconds, and a world with [Options.Save] is saved every SaveSeconds, and when rights change.
// It keeps /metrics and /healthz up to date, and runs no tick while the inspector has paused it.
func (h *Host) Run(ctx context.Context) {
	h.Between(func() {
		h.game.Runtime.SetDeadline(h.game.Config.Limits.Deadline())
		h.logger.Info("running", "mods", len(h.game.Mods), "rate", h.world.TickRate())
	})
	defer h.Between(func() {
		h.game.Runtime.SetDeadline(0)
		h.logger.Info("stopped", "tick", h.world.Now())
	})
	ctx, stop := context.WithCancel(ctx)
	var saving sync.WaitGroup
	defer saving.Wait()
	defer stop()
	l := &loop{host: h, period: time.Second / time.Duration(h.world.TickRate()), saveNow: make(chan struct{}, 1)}
	saving.Go(func() { h.keepSaving(ctx, l.saveNow) })
	l.run(ctx)
}

// loop keeps ticks to real time.
type loop struct {
	host   *Host
	period time.Duration
	// due is when the next tick should begin.
	due     time.Time
	status  *status
	saveNow chan struct{}
}

func (l *loop) run(ctx context.Context) {
	h := l.host
	defer h.metrics.Stopped()
	l.due = time.Now()
	l.status = newStatus(h, l.due)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		h.metrics.Beat()
		h.Between(l.turn)
		timer.Reset(time.Until(l.due))
		select {
		case <-ctx.Done():
		case <-timer.C:
		}
	}
}

func (l *loop) turn() {
	if l.host.paused.Load() {
		l.idle()
	} else {
		l.tick()
	}
	l.host.noticeRights(l.saveNow)
}

func (l *loop) tick() {
	h, began := l.host, time.Now()
	_ = game.FeedClock.Apply(h.game, began.UnixMilli()) // any time will do
	h.step()
	ended := time.Now()
	l.due = l.due.Add(l.period)
	skipped := max(0, int(ended.Sub(l.due)/l.period)-maxBacklog)
	l.due = l.due.Add(time.Duration(skipped) * l.period)
	l.status.add(ended.Sub(began), skipped)
	h.metrics.Ticked(h.game, ended.Sub(began), skipped)
	if ended.Sub(l.status.since) >= statusInterval {
		l.status.log(ended)
		l.status = newStatus(h, ended)
	}
}

// idle takes the place of a tick while the world is paused.
func (l *loop) idle() {
	h := l.host
	h.online.Desk.Idle()
	h.metrics.Refresh(h.game, true)
	now := time.Now()
	l.due, l.status = now.Add(l.period), newStatus(h, now)
}
