package netsync_test

import (
	"fmt"
	"log"
	"log/slog"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
)

// A host runs the replicator. Ada sees the entity that is near, and her outbox has the packets that say so.
func Example() {
	h, err := host.Open("../examples/data", host.Options{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		log.Fatal(err)
	}
	defer h.Close()
	near := h.World().Spawn(h.Position.Value(abi.Position{X: 5}))
	far := h.World().Spawn(h.Position.Value(abi.Position{X: 5000}))
	session := h.Connect(host.Identity{ID: "ada", Name: "Ada"}, wire.Raw, false)
	var mirror client.Mirror
	for range 60 { // terrain is sent first, and then entities
		h.Step()
		if err := session.Outbox.Drain(mirror.Apply); err != nil {
			log.Fatal(err)
		}
	}

	ada, _ := h.FindPlayer("Ada")
	viewer := h.Sync().Viewer(ada.Entity)
	fmt.Println(viewer.Sees(near), viewer.Sees(far))

	for _, e := range mirror.Entities() {
		at, _ := client.Get[abi.Position](e, "Position")
		if e != mirror.Self() {
			fmt.Println("her client has an entity at", at)
		}
	}
	// Output:
	// true false
	// her client has an entity at {5 0 0}
}
