package host

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// status gathers one status line.
type status struct {
	host           *Host
	since          time.Time
	ticks, skipped int
	total, longest time.Duration
	byMod          map[string]time.Duration
	earlierFaults  int
}

func newStatus(h *Host, now time.Time) *status {
	return &status{host: h, since: now, byMod: map[string]time.Duration{}, earlierFaults: h.faults.total}
}

func (s *status) add(took time.Duration, skipped int) {
	s.ticks, s.skipped, s.total, s.longest = s.ticks+1, s.skipped+skipped, s.total+took, max(s.longest, took)
	for _, mod := range s.host.game.Runtime.Mods() {
		s.byMod[mod.ID] += mod.Elapsed()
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
		slowest := slices.MaxFunc(slices.Sorted(maps.Keys(s.byMod)), func(a, b string) int { return cmp.Compare(s.byMod[a], s.byMod[b]) })
		fields = append(fields, "slowest", slowest, "its_mean", (s.byMod[slowest] / time.Duration(s.ticks)).Round(time.Microsecond))
	}
	h.logger.Warn("cannot keep up", fields...)
}
