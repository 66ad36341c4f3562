package host

import (
	"errors"
	"time"

	"github.com/modhost/modhost/internal/problem"
)

// Reload loads the mods directory again, and swaps it in between two ticks. All
// state stays: components migrate by field name, and effects keep their time.
// If anything fails to load or migrate, the old mods keep running and the error,
// a [Problems] where files are at fault, says why.
//
// Call it from another goroutine than [Host.Run] or [Host.Step], and they carry on
// while mods compile; other use of the world meanwhile belongs in [Host.Between].
// It must not be called from a system.
func (h *Host) Reload() error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	if h.closed {
		return errors.New("the host is closed")
	}
	var problems problem.List
	var paused time.Duration
	err := h.game.Reload(func(work func()) {
		h.Between(func() {
			began := time.Now()
			work()
			paused += time.Since(began)
		})
	}, &problems)
	if err == nil {
		err = h.report(&problems)
	}
	if err == nil {
		h.logger.Info("reloaded", "mods", len(h.game.Mods), "pause", paused.Round(time.Microsecond))
	}
	return err
}
