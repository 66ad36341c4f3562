package host

import (
	"log/slog"
	"slices"

	"golang.org/x/time/rate"
)

// keptFaults bounds what [Host.Faults] remembers.
const keptFaults = 1000

type faultLog struct {
	logger *slog.Logger
	notify func(Fault)
	// A mod that one player's events keep faulting is never quarantined, so the log needs a limit of its own.
	limiter *rate.Limiter
	recent  []Fault
	total   int
}

func newFaultLog(logger *slog.Logger, notify func(Fault)) faultLog {
	return faultLog{logger: logger, notify: notify, limiter: rate.NewLimiter(1, 50)}
}

func (l *faultLog) record(f Fault) {
	l.total++
	if len(l.recent) == keptFaults {
		l.recent = slices.Delete(l.recent, 0, keptFaults/2)
	}
	l.recent = append(l.recent, f)
	if l.limiter.Allow() {
		l.logger.Error(f.String())
	}
	if f.Quarantined {
		l.logger.Error(f.Mod + " keeps faulting, and is quarantined: its data is kept, but its systems do not run until the next reload, or `modhost ctl lift " + f.Mod + "`")
	}
	if l.notify != nil {
		l.notify(f)
	}
}

// Faults returns the faults so far, oldest first: all of them, or at least the last 500. It is never nil.
func (h *Host) Faults() []Fault { return append([]Fault{}, h.faults.recent...) }
