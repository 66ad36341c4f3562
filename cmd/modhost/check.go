package main

import (
	"fmt"

	"github.com/modhost/modhost/internal/check"
	"github.com/modhost/modhost/internal/game"
)

type checkCommand struct{ worldFlags }

func (k *checkCommand) Run(c *console) error {
	options, err := k.gameOptions(c)
	if err != nil {
		return err
	}
	c.begin("loading")
	report, err := check.Run(k.Dir, options)
	if err != nil {
		return wrongCall{err}
	}
	c.setResult(report)
	fmt.Fprint(c.out, report)
	if len(report.Errors) > 0 {
		return errFailed
	}
	return nil
}

// gameOptions is [worldFlags.options] for the commands that look inside a world.
func (f *worldFlags) gameOptions(c *console) (game.Options, error) {
	o, err := f.options(c)
	return game.Options{Engine: o.Engine, Logger: o.Logger, Seed: o.Seed, Workers: o.Workers, ConfigFile: o.ConfigFile, CacheDir: o.CacheDir}, err
}
