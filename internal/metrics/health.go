package metrics

import (
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// stalledAfter is far longer than mods' default deadlines let a tick take.
const stalledAfter = 10 * time.Second

// Health knows whether a world's loop is alive, and whether its saves work. It is safe for concurrent use.
type Health struct {
	lock sync.Mutex
	// beat is zero while no loop is meant to run.
	beat         time.Time
	savesFailing atomic.Bool
}

// Beat says that the loop has come round.
func (h *Health) Beat() { h.setBeat(time.Now()) }

// Stopped says that the loop has ended, as it was told to.
func (h *Health) Stopped() { h.setBeat(time.Time{}) }

func (h *Health) setBeat(at time.Time) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.beat = at
}

// SavesFailing reports whether the last save failed.
func (h *Health) SavesFailing() bool { return h.savesFailing.Load() }

// ServeHealth fails only for a stalled tick. Whatever checks health is apt to
// restart a process that fails, which would lose a world that cannot be saved.
func (h *Health) ServeHealth(w http.ResponseWriter, _ *http.Request) {
	h.lock.Lock()
	beat := h.beat
	h.lock.Unlock()
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	state := "ok\n"
	if silent := time.Since(beat); !beat.IsZero() && silent > stalledAfter {
		w.WriteHeader(http.StatusServiceUnavailable)
		state = fmt.Sprintf("stalled: no tick has ended for %v\n", silent.Round(time.Second))
	}
	if h.SavesFailing() {
		state += "warning: saves are failing; the log says why\n"
	}
	_, _ = io.WriteString(w, state)
}
