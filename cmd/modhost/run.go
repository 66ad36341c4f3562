package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/modhost/modhost/host"
)

type runCommand struct {
	worldFlags
	listenFlags
	recordFlags
	clusterFlags
	Save string `placeholder:"PATH" default:"world" help:"The folder in which the world is saved, and from which it is resumed. The default is world."`
}

func (r *runCommand) Run(c *console) error {
	if err := cmp.Or(r.checkRecord(), r.checkCluster()); err != nil {
		return err
	}
	if r.Save == "" {
		return wrongCallf("--save needs a folder; for a world that is not saved, use `modhost dev`")
	}
	requests := make(chan os.Signal, 1)
	signal.Notify(requests, syscall.SIGHUP)
	// A server should outlive whatever reads its log.
	signal.Ignore(syscall.SIGPIPE)
	door, err := r.listen()
	if err != nil {
		return err
	}
	defer door.shut()
	options, err := r.options(c)
	if err != nil {
		return err
	}
	options.Save, options.FaultDir, options.PublicMetrics = r.Save, filepath.Join(r.Save, "faults"), r.PublicMetrics
	c.begin("loading")
	options.RandomSeed = r.Seed == nil
	if len(r.World) > 0 {
		return r.runWorlds(c, door, options, requests)
	}
	h, err := host.Open(r.Dir, options)
	if err != nil {
		return err
	}
	defer h.Close()
	// Until now a signal has ended the command at once, and so has not fixed a new world's seed by saving it.
	ctx, stop := context.WithCancel(c.untilSignal())
	defer stop()
	if err := r.record(h); err != nil {
		return err
	}
	var reloading sync.WaitGroup
	reloading.Go(func() { reloadOnRequest(ctx, c, requests, h) })
	err = door.serve(ctx, c, h)
	stop()
	c.begin("saving")
	reloading.Wait()
	c.setResult(summarize(h))
	return errors.Join(err, h.SaveAndClose())
}

func reloadOnRequest(ctx context.Context, c *console, requests <-chan os.Signal, hosts ...*host.Host) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-requests:
			c.log.Info("reloading")
			for _, h := range hosts {
				if err := h.Reload(); err != nil {
					c.logProblems(err, "the old mods keep running")
				}
			}
		}
	}
}

func (c *console) logProblems(err error, consequence string) {
	for _, p := range problemsOf(err) {
		c.log.Error(describe(p))
	}
	c.log.Warn(consequence)
}
