package host

import (
	"context"
	"slices"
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
	h.game.Runtime.SetDeadline(h.game.Config.Limits.Deadline())
	defer h.game.Runtime.SetDeadline(0)
	rate := h.game.Config.TickRate
	h.logger.Info("running", "mods", len(h.game.Mods), "rate", rate)

	period := time.Second / time.Duration(rate)
	due := time.Now()
	status := newStatus(h, due)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		began := time.Now()
		h.Step()
		ended := time.Now()
		due = due.Add(period)
		skipped := max(0, int(ended.Sub(due)/period)-maxBacklog)
		due = due.Add(time.Duration(skipped) * period)
		status.add(ended.Sub(began), skipped)
		if ended.Sub(status.since) >= statusInterval {
			status.log(ended)
			status = newStatus(h, ended)
		}
		timer.Reset(time.Until(due))
		select {
		case <-ctx.Done():
		case <-timer.C:
		}
	}
	h.logger.Info("stopped", "tick", h.World().Now())
}

// status gathers one status line.
type status struct {
	host           *Host
	since          time.Time
	ticks, skipped int
	total, longest time.Duration
	byMod          []time.Duration
	earlierFaults  int
}

func newStatus(h *Host, now time.Time) *status {
	return &status{host: h, since: now, byMod: make([]time.Duration, len(h.game.Runtime.Mods())), earlierFaults: h.faults.total}
}

func (s *status) add(took time.Duration, skipped int) {
	s.ticks, s.skipped, s.total, s.longest = s.ticks+1, s.skipped+skipped, s.total+took, max(s.longest, took)
	for i, mod := range s.host.game.Runtime.Mods() {
		s.byMod[i] += mod.Elapsed()
	}
}

func (s *status) log(now time.Time) {
	h := s.host
	fields := []any{
		"tick", h.World().Now(), "rate", int(float64(s.ticks)/now.Sub(s.since).Seconds() + 0.5),
		"mean", (s.total / time.Duration(s.ticks)).Round(time.Microsecond), "max", s.longest.Round(time.Microsecond),
		"entities", h.World().Len(), "effects", h.Effects().Counts().Instances,
	}
	if faults := h.faults.total - s.earlierFaults; faults > 0 {
		fields = append(fields, "faults", faults)
	}
	if s.skipped == 0 {
		h.logger.Info("status", fields...)
		return
	}
	fields = append(fields, "skipped", s.skipped)
	if len(s.byMod) > 0 {
		slowest := slices.Index(s.byMod, slices.Max(s.byMod))
		fields = append(fields, "slowest", h.game.Runtime.Mods()[slowest].ID, "its_mean", (s.byMod[slowest] / time.Duration(s.ticks)).Round(time.Microsecond))
	}
	h.logger.Warn("cannot keep up", fields...)
}
