package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/modbuild"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/watch"
)

type devCommand struct{ worldFlags }

func (d *devCommand) Run(c *console) error {
	options, err := d.options(c)
	if err != nil {
		return err
	}
	ctx := c.untilSignal()
	watcher, err := watch.New()
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := watcher.Add(d.Dir); err != nil {
		return err
	}
	if d.Config != "" {
		if err := watcher.Add(d.Config); err != nil {
			return err
		}
	}
	loop := devLoop{console: c, dir: d.Dir, options: options, watcher: watcher}
	defer loop.stopWorld()
	for err == nil {
		loop.restart(ctx)
		err = loop.awaitChange(ctx)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

type devLoop struct {
	*console
	dir      string
	options  host.Options
	watcher  *watch.Watcher
	products modbuild.Products
	// endWorld is nil while no world runs.
	endWorld func()
}

// restart replaces the world, but only with one that has built and loaded.
func (l *devLoop) restart(ctx context.Context) {
	h, err := l.buildAndLoad(ctx)
	if err == nil {
		l.stopWorld()
		l.log.Info("watching for changes; press Ctrl-C to stop")
		l.startWorld(ctx, h)
		return
	}
	if ctx.Err() != nil {
		return
	}
	for _, p := range problemsOf(err) {
		l.log.Error(describe(p))
	}
	if l.endWorld != nil {
		l.log.Warn("the old world keeps running; waiting for a fix")
	} else {
		l.log.Warn("no world is running; waiting for a fix")
	}
}

func (l *devLoop) buildAndLoad(ctx context.Context) (*host.Host, error) {
	var problems problem.List
	mods, err := modbuild.Find(l.dir, &problems)
	// Dependencies of one mod, and linked mods, lie outside the folder.
	for _, m := range mods {
		err = errors.Join(err, l.watcher.Add(m.Dir))
	}
	if err != nil {
		return nil, err
	}
	began := time.Now()
	build(ctx, l.console, mods, &problems)
	l.products.Built(mods, began)
	if err := errors.Join(ctx.Err(), problems.Err()); err != nil {
		return nil, err
	}
	l.log.Info("loading", "engine", l.options.Engine.Name())
	return host.Open(l.dir, l.options)
}

func (l *devLoop) awaitChange(ctx context.Context) error {
	for {
		changed, err := l.watcher.Wait(ctx)
		if err != nil {
			return err
		}
		if changed = slices.DeleteFunc(l.products.Without(changed), isOurLog); len(changed) > 0 {
			fields := []any{"file", changed[0]}
			if len(changed) > 1 {
				fields = append(fields, "others", len(changed)-1)
			}
			l.log.Info("changed", fields...)
			return nil
		}
	}
}

// isOurLog reports whether standard error is redirected to the file.
func isOurLog(file string) bool {
	info, err := os.Stat(file)
	log, logErr := os.Stderr.Stat()
	return err == nil && logErr == nil && os.SameFile(info, log)
}

func (l *devLoop) startWorld(ctx context.Context, h *host.Host) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		defer h.Close()
		h.Run(ctx)
	}()
	l.endWorld = func() { cancel(); <-stopped }
}

func (l *devLoop) stopWorld() {
	if l.endWorld != nil {
		l.endWorld()
		l.endWorld = nil
	}
}
