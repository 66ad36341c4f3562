package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/modbuild"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/watch"
)

type devCommand struct {
	worldFlags
	listenFlags
	recordFlags
}

func (d *devCommand) Run(c *console) error {
	if err := d.checkRecord(); err != nil {
		return err
	}
	options, err := d.options(c)
	if err != nil {
		return err
	}
	options.DropRemovedFields, options.PublicMetrics, options.Inspector = true, d.PublicMetrics, host.NewInspector()
	door, err := d.listen()
	if err != nil {
		return err
	}
	defer door.shut()
	door.showSecret = true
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
	loop := devLoop{console: c, recordFlags: d.recordFlags, dir: d.Dir, options: options, watcher: watcher, door: door}
	running, stop := context.WithCancelCause(ctx)
	loop.stop = stop
	var serving sync.WaitGroup
	for err == nil {
		loop.update(running, &serving)
		err = loop.awaitChange(running)
	}
	stop(err)
	loop.stopWaiting()
	if serving.Wait(); loop.host != nil {
		loop.host.Close()
	}
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(running)
}

type devLoop struct {
	*console
	recordFlags
	dir      string
	options  host.Options
	watcher  *watch.Watcher
	door     *door
	stop     context.CancelCauseFunc
	products modbuild.Products
	// host is nil until the mods first load.
	host *host.Host
	// endWait is set while the inspector is served without a world.
	endWait func()
}

// update builds the mods and then starts the world, or reloads the one that is running.
func (l *devLoop) update(ctx context.Context, serving *sync.WaitGroup) {
	output, err := l.build(ctx)
	l.begin("loading")
	defer l.progress.end()
	switch {
	case err != nil:
	case l.host != nil:
		err = l.host.Reload()
	default:
		l.log.Info("loading", "engine", l.options.Engine.Name())
		if l.host, err = host.Open(l.dir, l.options); err == nil && ctx.Err() == nil {
			if err := l.record(l.host); err != nil {
				l.stop(err)
				return
			}
			l.stopWaiting()
			l.log.Info("watching for changes; press Ctrl-C to stop")
			serving.Go(func() { l.stop(l.door.serve(ctx, l.console, l.host)) })
		}
	}
	if err == nil || ctx.Err() != nil {
		return
	}
	if l.options.Inspector.Loaded(err, output); l.host != nil {
		l.logProblems(err, "the old mods keep running; waiting for a fix")
		return
	}
	if l.endWait == nil {
		l.endWait = l.door.serveWithoutWorld(l.console, l.options.Inspector)
	}
	l.logProblems(err, "no world is running; waiting for a fix")
}

func (l *devLoop) stopWaiting() {
	if l.endWait != nil {
		l.endWait()
		l.endWait = nil
	}
}

// build also returns what the compilers that failed printed.
func (l *devLoop) build(ctx context.Context) (output string, err error) {
	var problems problem.List
	mods, err := pack.List(l.dir, &problems)
	// Dependencies of one mod, and linked mods, lie outside the folder.
	for _, m := range mods {
		err = errors.Join(err, l.watcher.Add(m.Dir))
	}
	if err != nil {
		return "", err
	}
	began := time.Now()
	for _, result := range build(ctx, l.console, mods, &problems) {
		if result.Failed {
			output += result.Output
		}
	}
	l.products.Built(mods, began)
	return output, errors.Join(ctx.Err(), problems.Err())
}

func (l *devLoop) awaitChange(ctx context.Context) error {
	for {
		changed, err := l.watcher.Wait(ctx)
		if err != nil {
			return err
		}
		if changed = slices.DeleteFunc(l.products.Without(changed), l.isOurs); len(changed) > 0 {
			fields := []any{"file", changed[0]}
			if len(changed) > 1 {
				fields = append(fields, "others", len(changed)-1)
			}
			l.log.Info("changed", fields...)
			return nil
		}
	}
}

// isOurs reports whether the file is the recording, or standard error is redirected to it.
func (l *devLoop) isOurs(file string) bool {
	info, err := os.Stat(file)
	log, logErr := os.Stderr.Stat()
	recording, recordingErr := os.Stat(l.Record)
	return err == nil && (logErr == nil && os.SameFile(info, log) || recordingErr == nil && os.SameFile(info, recording))
}
