package main

import (
	"runtime"

	"github.com/modhost/modhost/sdk/go/mod"
)

// Habits switches on the ways in which this mod behaves badly.
type Habits struct{ Misuse, Litter bool }

type Undeclared struct{}

func init() {
	mod.Settings[Habits]("Habits")
	mod.Task("misuse", misuse, mod.Reads[Habits](), mod.Reads[Tally]())
	mod.Task("litter", litter, mod.Reads[Habits]())
}

func misuse(t *mod.Tick) {
	if !mod.ReadResource[Habits](t).Misuse {
		return
	}
	switch t.Number {
	case 1:
		mod.Put(t, mod.Nobody, Undeclared{})
	case 2:
		mod.Send(t, mod.Nobody, Undeclared{})
	case 3:
		mod.WriteResource[Tally](t).Rows++
	case 4:
		mod.ReadResource[Own](t)
	case 5:
		mod.Count(t, mod.Has[Own]())
	case 6:
		t.Cancel(0)
	case 7:
		mod.Get[Energy](t, mod.Nobody)
	}
}

var heap [64][]*int

// litter is wasteful but innocent: it makes 384 KB of garbage a tick, most of it in a goroutine.
func litter(t *mod.Tick) {
	if !mod.ReadResource[Habits](t).Litter {
		return
	}
	done := make(chan bool)
	go func() {
		for i := range 32 {
			heap[(int(t.Number)+i)%len(heap)] = make([]*int, 1024)
		}
		done <- true
	}()
	<-done
	heap[0] = make([]*int, 1<<14)
	if t.Number == 300 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		mod.Logf("litter: collected often %v", stats.NumGC > 10)
	}
}
