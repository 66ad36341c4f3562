package ecs_test

import (
	"fmt"
	"log"

	"github.com/modhost/modhost/ecs"
)

func Example() {
	type Fuse struct{ Seconds float32 }
	type Blast struct{ Power float32 }

	w := ecs.NewWorld(ecs.Options{TickRate: 4})
	fuse := ecs.NewComponent[Fuse](w, "Fuse")
	blast := ecs.NewEvent[Blast](w, "Blast")

	burn := ecs.System{
		Name:    "burn",
		Columns: []ecs.Access{ecs.Write(fuse)},
		Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				fuses := fuse.Write(chunk)
				for i, e := range chunk.Entities() {
					if fuses[i].Seconds -= t.Delta(); fuses[i].Seconds <= 0 {
						blast.Send(t, ecs.Nobody, Blast{Power: 3})
						t.Despawn(e, ecs.ReasonRemove)
					}
				}
			}
		},
	}
	report := ecs.System{
		Name: "report",
		On:   ecs.Handle(blast),
		Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				fmt.Println("tick", t.Now(), blast.In(chunk))
			}
		},
	}
	for _, s := range []ecs.System{burn, report} {
		if err := w.AddSystem(s); err != nil {
			log.Fatal(err)
		}
	}

	bomb := w.Spawn(fuse.Value(Fuse{Seconds: 1}))
	for range 5 {
		w.Step()
	}
	_, err := fuse.Of(w, bomb)
	fmt.Println(err)
	// Output:
	// tick 4 [{3}]
	// entity 0v1 was removed on tick 4 by system "burn", with reason Remove
}
