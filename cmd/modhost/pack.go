package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/scenario"
)

type packCommand struct {
	Mod string `arg:"" help:"A mod's folder. It is built, and its dependencies lie beside it."`
}

func (p *packCommand) Run(c *console) error {
	options, err := loadOptions(c, p.Mod)
	if err != nil {
		return err
	}
	c.warnOfStaleWasm(p.Mod)
	c.begin("loading")
	var problems problem.List
	g, err := game.Load(p.Mod, options, &problems)
	if err != nil {
		return wrongCall{err}
	}
	defer g.Close()
	mod, err := pack.Named(p.Mod, g.Mods)
	if err != nil {
		return wrongCall{err}
	}
	scenario.Check(mod, &problems)
	for _, warning := range problems.Warnings() {
		c.log.Warn(warning.String())
	}
	if problems.Failed() {
		return problems.Err()
	}
	release, err := mod.WriteZip(g.Assets)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(p.Mod, "..", release.Zip)); err == nil {
		c.log.Warn("the zip lies beside the mod's folder; move it away before loading that directory, which has the mod twice")
	}
	c.setResult(release)
	fmt.Fprintf(c.out, "Wrote %s, with %d files.\n", release.Zip, len(release.Files))
	return nil
}
