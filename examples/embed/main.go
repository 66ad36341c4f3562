// Embed runs a mods directory inside a Go program, beside a native system, until Ctrl+C.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: embed MODS-DIRECTORY")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := serve(ctx, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, mods string) error {
	h, err := host.Open(mods, host.Options{Setup: addGravity})
	if err != nil {
		return err
	}
	defer h.Close()
	h.Run(ctx)
	return nil
}

// Mass is a native component. Mods see it as "host/Mass".
type Mass struct{ Kilograms float32 }

func addGravity(h *host.Host) error {
	mass := ecs.NewComponent[Mass](h.World(), "Mass")
	return h.World().AddSystem(ecs.System{
		Name:    "gravity",
		Columns: []ecs.Access{ecs.Write(h.Velocity)},
		Filter:  ecs.Has(mass),
		Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				velocity := h.Velocity.Write(chunk)
				for i := range velocity {
					velocity[i].Y -= float32(9.81 * t.Delta())
				}
			}
		},
	})
}
