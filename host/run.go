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

// Run steps the world at its tick rate until ctx is done, and returns between
// ticks. Meanwhile mods have a wall-clock deadline as well as fuel, a status line is logged
// every ten seconds, and a world with [Options.Save] is saved every SaveSeconds, and when rights change.
// It keeps /metrics and /healthz up to date, and runs no tick while the inspector has paused it.
func (h *Host) Run(ctx context.Context) {
	period := time.Second / time.Duration(h.world.TickRate())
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
	urgent := make(chan struct{}, 1)
	saving.Go(func() { h.keepSaving(ctx, urgent) })
	due := time.Now()
	status := newStatus(h, due)
	tick := func() {
		began := time.Now()
		_ = game.FeedClock.Apply(h.game, began.UnixMilli()) // any time will do
		h.step()
		ended := time.Now()
		due = due.Add(period)
		skipped := max(0, int(ended.Sub(due)/period)-maxBacklog)
		due = due.Add(time.Duration(skipped) * period)
		status.add(ended.Sub(began), skipped)
		h.metrics.Ticked(h.game, ended.Sub(began), skipped)
		if ended.Sub(status.since) >= statusInterval {
			status.log(ended)
			status = newStatus(h, ended)
		}
	}
	turn := func() {
		defer h.noticeRights(urgent)
		if !h.paused.Load() {
			tick()
			return
		}
		h.online.Desk.Idle()
		h.metrics.Refresh(h.game, true)
		now := time.Now()
		due, status = now.Add(period), newStatus(h, now)
	}
	defer h.metrics.Stopped()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		h.metrics.Beat()
		h.Between(turn)
		timer.Reset(time.Until(due))
		select {
		case <-ctx.Done():
		case <-timer.C:
		}
	}
}
