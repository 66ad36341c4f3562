package main

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/modhost/modhost/internal/modbuild"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

type buildCommand struct {
	Dir string `arg:"" help:"A mods directory, or one mod."`
}

func (b *buildCommand) Run(c *console) error {
	if err := checkFolder(b.Dir); err != nil {
		return err
	}
	ctx := c.untilSignal()
	var problems problem.List
	mods, err := pack.List(b.Dir, &problems)
	if err != nil {
		return wrongCall{err}
	}
	for _, warning := range problems.Warnings() {
		c.log.Warn(warning.String())
	}
	results := build(ctx, c, mods, &problems)
	if ctx.Err() != nil {
		return errInterrupted
	}
	if len(results) == 0 && !problems.Failed() {
		c.log.Info("nothing to build: no mod has a Build setting")
	}
	c.setResult(struct {
		Mods   []modbuild.Result
		Errors []problem.Problem
	}{results, problems.Errors()})
	return problems.Err()
}

// build builds mods, and shows its progress and what the compilers print.
func build(ctx context.Context, c *console, mods []*pack.Mod, problems *problem.List) []modbuild.Result {
	c.begin("building")
	defer c.progress.end()
	return modbuild.Build(ctx, mods, modbuild.Progress{
		Started: func(m *pack.Mod) { c.log.Info("building", "id", m.ID, "in", m.Dir, "with", m.Manifest.Build) },
		Finished: func(r modbuild.Result) {
			took := r.Took.Round(10 * time.Millisecond)
			switch {
			case r.Failed:
				c.log.Error("failed", "id", r.Mod)
			case r.Changed:
				c.log.Info("built", "file", r.Wasm, "size", fmt.Sprintf("%dKiB", (r.Bytes+1023)/1024), "took", took)
			default:
				c.log.Info("unchanged", "file", r.Wasm, "took", took)
			}
			if r.Output != "" {
				c.printPlainly(slog.LevelInfo, strings.TrimRight(r.Output, "\n"))
			}
		},
	}, problems)
}

// warnOfStaleWasm is for commands that never build, and would pass or ship old code.
func (c *console) warnOfStaleWasm(dir string) {
	mods, _ := pack.List(dir, &problem.List{}) // the command reports these itself
	for _, m := range mods {
		if source := modbuild.NewerSource(m); source != "" {
			c.log.Warn("the Wasm is older than its source; run `modhost build` first", "file", source)
		}
	}
}
