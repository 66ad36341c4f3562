package host_test

import (
	"fmt"
	"log"
	"log/slog"
	"os"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
)

func play(mods, folder string) error {
	h, err := host.Open(mods, host.Options{Save: folder, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if !h.Resumed() {
		h.World().Spawn(h.Position.Value(abi.Position{Y: 64}))
	}
	h.Step()
	fmt.Println("tick", h.World().Now(), "entities", h.World().Len())
	return h.SaveAndClose()
}

func ExampleHost_SaveAndClose() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for range 2 {
		if err := play(dir, dir+"/world"); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// tick 1 entities 1
	// tick 2 entities 1
}
