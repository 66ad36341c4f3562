package host

import (
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/modhost/modhost/internal/problem"
)

// Reload loads the mods directory again, and swaps it in between two ticks. All
// state stays: components migrate by field name, and effects keep their time.
// If anything fails to load or migrate, the old mods keep running and the error,
// a [Problems] where files are at fault, says why. A world with a save is
// saved and backed up first, if any mod has come, gone or changed its version, code, effects, stats or blocks.
//
// Call it from another goroutine than [Host.Run] or [Host.Step], and they carry on
// while mods compile; other use of the world meanwhile belongs in [Host.Between].
// It must not be called from a system. During [Host.Run], it ends with a garbage collection.
func (h *Host) Reload() error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	if h.closed.Load() {
		return errClosed
	}
	defer h.returnMemory()
	var problems problem.List
	var paused time.Duration
	before := h.modVersions()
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
	h.inspector.Loaded(err, "")
	h.metrics.Reloaded(err)
	if err == nil {
		fields, after := []any{"mods", len(h.game.Mods), "pause", paused.Round(time.Microsecond)}, h.modVersions()
		fields = appendMissing(appendMissing(fields, "gone", before, after), "new", after, before)
		h.logMigrations()
		h.logger.Info("reloaded", fields...)
	}
	return err
}

// returnMemory hands the garbage of loading back to the system. Ticks allocate so little that a served world would hold it for minutes.
func (h *Host) returnMemory() {
	var served bool
	if h.whileSound(func() { served = h.game.Runtime.Served() }); served {
		debug.FreeOSMemory()
	}
}

func (h *Host) modVersions() (versions []string) {
	for _, mod := range h.game.Mods {
		versions = append(versions, mod.String())
	}
	return versions
}

// appendMissing adds a log field that lists those of these that are not among others, if there are any.
func appendMissing(fields []any, key string, these, others []string) []any {
	missing := slices.DeleteFunc(slices.Clone(these), func(mod string) bool { return slices.Contains(others, mod) })
	if len(missing) == 0 {
		return fields
	}
	return append(fields, key, strings.Join(missing, ", "))
}
