package host

import (
	"context"
	"time"
)

const (
	// maxBacklog is how many late ticks are made up for. Beyond it the time is let
	// go, so that an overloaded world slows down instead of falling ever further behind.
	maxBacklog     = 3
	statusInterval = 10 * time.Second
)

// Run steps the world at its tick rate until ctx is done, and returns between
// ticks. Meanwhile mods have a wall-clock deadline as well as fuel, and a status
// line is logged every ten seconds.
func (h *Host) Run(ctx context.Context) {
	period := h.beginServing()
	due := time.Now()
	status := newStatus(h, due)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		began := time.Now()
		h.ticking.Lock()
		h.game.Step()
		ended := time.Now()
		due = due.Add(period)
		skipped := max(0, int(ended.Sub(due)/period)-maxBacklog)
		due = due.Add(time.Duration(skipped) * period)
		status.add(ended.Sub(began), skipped)
		if ended.Sub(status.since) >= statusInterval {
			status.log(ended)
			status = newStatus(h, ended)
		}
		h.ticking.Unlock()
		timer.Reset(time.Until(due))
		select {
		case <-ctx.Done():
		case <-timer.C:
		}
	}
	h.endServing()
}

func (h *Host) beginServing() (period time.Duration) {
	h.ticking.Lock()
	defer h.ticking.Unlock()
	config := h.game.Config
	h.game.Runtime.SetDeadline(config.Limits.Deadline())
	h.logger.Info("running", "mods", len(h.game.Mods), "rate", config.TickRate)
	return time.Second / time.Duration(config.TickRate)
}

func (h *Host) endServing() {
	h.ticking.Lock()
	defer h.ticking.Unlock()
	h.game.Runtime.SetDeadline(0)
	h.logger.Info("stopped", "tick", h.World().Now())
}
