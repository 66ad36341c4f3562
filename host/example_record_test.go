package host_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"os"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
)

func recordAndReplay(mods, file string) (*host.Replayed, error) {
	options := host.Options{Logger: slog.New(slog.DiscardHandler)}
	var spawn func(abi.Position) error
	options.Setup = func(h *host.Host) error {
		spawn = host.AddInput(h, "Spawn", func(at abi.Position) error {
			h.World().Spawn(h.Position.Value(at))
			return nil
		})
		return nil
	}
	h, err := host.Open(mods, options)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	err = errors.Join(h.Record(file), spawn(abi.Position{Y: 64}))
	h.Step()
	if err = errors.Join(err, h.StopRecording()); err != nil {
		return nil, err
	}
	return host.Replay(context.Background(), file, mods, host.ReplayOptions{Options: options})
}

func ExampleReplay() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if replayed, err := recordAndReplay(dir, dir+"/run.replay"); err != nil {
		fmt.Println(err)
	} else {
		fmt.Println("tick", replayed.Tick, "difference", replayed.Difference)
	}
	// Output: tick 1 difference <nil>
}
