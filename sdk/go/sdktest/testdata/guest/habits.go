package main

import "github.com/modhost/modhost/sdk/go/mod"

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

// litter is wasteful but innocent. It does so little besides making garbage that the
// runtime soon stops making it help the collector. At first it uses a goroutine too.
func litter(t *mod.Tick) {
	if !mod.ReadResource[Habits](t).Litter {
		return
	}
	for i := range 32 {
		heap[(int(t.Number)+i)%len(heap)] = make([]*int, 1024)
	}
	if t.Number <= 50 {
		numbers := make(chan uint64)
		go func() { numbers <- t.Number }()
		mod.Logf("goroutine: %d", <-numbers)
	}
}
