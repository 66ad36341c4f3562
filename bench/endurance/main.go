// Command endurance serves the shipped game as an operator would, while bots come and go, mods are
// rebuilt and reloaded, and one mod keeps faulting. It exits with 1 if anything grows:
//
//	go run -C bench ./endurance [--for 30m]
//
// It needs Linux, where /metrics has the resident memory and the open files.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	For    time.Duration `default:"30m" help:"How long to run."`
	Engine string        `default:"wasmtime" enum:"wasmtime,wazero" help:"What runs the mods."`
	Bots   uint          `default:"30" help:"How many play at once."`
	Stay   time.Duration `default:"15s" help:"How long a bot plays, on average, before another takes its place."`
	Reload time.Duration `default:"30s" help:"The time between changes to a mod."`
	Save   time.Duration `default:"10s" help:"The time between saves."`
}

const (
	rows          = 10
	samplesPerRow = 30
)

func main() {
	var o options
	cli := kong.Parse(&o)
	if min(o.For, o.Stay, o.Reload, o.Save) <= 0 {
		cli.Fatalf("every time must be above 0")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("", "modhost-endurance-")
	cli.FatalIfErrorf(err)
	if err := run(ctx, o, &server{dir: dir}); err != nil {
		cli.Fatalf("%v\nthe server's log and save are in %s", err, dir)
	}
	cli.FatalIfErrorf(os.RemoveAll(dir))
}

func run(ctx context.Context, o options, s *server) error {
	fmt.Fprintln(os.Stderr, "building modhost and the game")
	if err := s.install(ctx, o); err != nil {
		return err
	}
	if err := s.start(ctx, o); err != nil {
		return err
	}
	samples, err := exercise(ctx, o, s)
	if err = errors.Join(err, s.stop()); err != nil {
		return err
	}
	if err := errors.Join(judge(samples, o, os.Stdout), s.checkSave(ctx, samples[len(samples)-1])); err != nil {
		return err
	}
	fmt.Println("flat, and the save opens")
	return nil
}

// exercise returns the samples of the whole run, or what cut it short.
func exercise(ctx context.Context, o options, s *server) (samples []sample, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	var working sync.WaitGroup
	defer working.Wait()
	defer fail(nil)
	for seat := range o.Bots {
		working.Go(func() { fail(keepVisiting(ctx, "ws://"+s.address, seat, o.Stay)) })
	}
	working.Go(func() { fail(s.keepReloading(ctx, o.Reload)) })

	printHeading(os.Stdout)
	for began := time.Now(); len(samples) < rows*samplesPerRow; {
		due := o.For * time.Duration(len(samples)+1) / (rows * samplesPerRow)
		if !sleep(ctx, due-time.Since(began)) {
			return nil, context.Cause(ctx)
		}
		now, err := scrape(ctx, s.address)
		if err != nil {
			return nil, err
		}
		if samples = append(samples, now); len(samples)%samplesPerRow == 0 {
			printRow(os.Stdout, due, samples[len(samples)-samplesPerRow:])
		}
	}
	return samples, nil
}

// sleep reports whether the time passed before ctx was done.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}
