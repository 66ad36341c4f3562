package ecs

import (
	"sync"
	"sync/atomic"
	"time"
)

// workers shares numbered jobs among goroutines that last for one call, so a world has nothing to close.
type workers struct {
	jobs int
	run  func(int)
	next atomic.Int64
	busy atomic.Int64
	done sync.WaitGroup
	// help is kept because starting a goroutine on a stored func allocates nothing.
	help func()
}

func (ws *workers) init() {
	ws.help = func() {
		defer ws.done.Done()
		ws.work()
	}
}

// each runs every job on up to count goroutines, the caller's among them, and returns their total time.
func (ws *workers) each(count, jobs int, run func(int)) time.Duration {
	ws.jobs, ws.run = jobs, run
	ws.next.Store(0)
	ws.busy.Store(0)
	for range min(count, jobs) - 1 {
		ws.done.Add(1)
		go ws.help()
	}
	ws.work()
	ws.done.Wait()
	return time.Duration(ws.busy.Load())
}

// epoch lets work read only the monotonic clock.
var epoch = time.Now()

func (ws *workers) work() {
	began := time.Since(epoch)
	for i := int(ws.next.Add(1)) - 1; i < ws.jobs; i = int(ws.next.Add(1)) - 1 {
		ws.run(i)
	}
	ws.busy.Add(int64(time.Since(epoch) - began))
}

// Workers returns how many goroutines the world may use at once.
func (w *World) Workers() int { return w.options.Workers }

// Share runs each numbered job on one of the world's workers, and waits. Call it outside systems.
func (w *World) Share(jobs int, run func(job int)) { w.workers.each(w.options.Workers, jobs, run) }
