package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/bindgen"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/problem"
)

type genCommand struct {
	Mod  string `arg:"" help:"A mod's folder. Its dependencies lie beside it, and are built."`
	Lang string `placeholder:"LANGUAGE" predictor:"bindings" help:"One of ${bindings}. The default is the manifest's Build."`
}

func (g *genCommand) Run(c *console) error {
	options, err := loadOptions(c, g.Mod)
	if err != nil {
		return err
	}
	c.begin("loading")
	var problems problem.List
	mod, dependencies, err := bindgen.Load(g.Mod, options, &problems)
	if err != nil {
		return wrongCall{err}
	}
	if problems.Failed() {
		return problems.Err()
	}
	lang := strings.ToLower(strings.TrimSpace(cmp.Or(g.Lang, mod.Manifest.Build)))
	if !slices.Contains(bindgen.Languages(), lang) {
		return wrongCallf("name the mod's language with --lang: one of %s", strings.Join(bindgen.Languages(), ", "))
	}
	for _, id := range mod.Absent {
		c.log.Warn("no bindings for an optional dependency, since it is not beside the mod", "id", id)
	}
	if len(dependencies) == 0 {
		c.log.Info("nothing to write: the mod depends on none that has code")
		c.setResult(bindgen.Result{Files: []string{}, Use: []string{}, Omitted: []string{}})
		return nil
	}
	result, err := bindgen.Write(g.Mod, lang, dependencies)
	if err != nil {
		return err
	}
	for _, omission := range result.Omitted {
		c.log.Warn(omission)
	}
	c.setResult(result)
	fmt.Fprintf(c.out, "Wrote %s. In the mod's code:\n\n  %s\n", strings.Join(result.Files, ", "), strings.Join(result.Use, "\n  "))
	return nil
}

// loadOptions are for the commands that load the mod in a folder only to look at it.
func loadOptions(c *console, dir string) (game.Options, error) {
	if err := checkFolder(dir); err != nil {
		return game.Options{}, err
	}
	return (&worldFlags{Dir: dir}).gameOptions(c)
}
