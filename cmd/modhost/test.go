package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/scenario"
)

type testCommand struct {
	worldFlags
	Only  *regexp.Regexp `name:"run" placeholder:"REGEX" help:"Run only the tests whose name or file name matches."`
	JUnit string         `name:"junit" placeholder:"FILE" help:"Also write the results to this file, as JUnit XML."`
}

func (t *testCommand) Run(c *console) error {
	options, err := t.gameOptions(c)
	if err != nil {
		return err
	}
	engines, err := enginesToCompare("")
	if err != nil {
		return err
	}
	c.warnOfStaleWasm(t.Dir)
	report, err := scenario.Run(t.Dir, scenario.Options{Game: options, Only: t.Only, Engines: engines, Progress: func(mod string, done, total int) {
		c.begin("testing " + mod)
		c.progress.count(uint64(done), uint64(total))
	}})
	if err != nil {
		return wrongCall{err}
	}
	c.setResult(report)
	fmt.Fprint(c.out, report)
	if c.json && len(report.Tests) == 0 {
		c.log.Warn(report.Totals())
	}
	if t.JUnit != "" {
		if err := writeJUnit(t.JUnit, report); err != nil {
			return wrongCallf("--junit: cannot write %s: %w", t.JUnit, jsonc.Cause(err))
		}
	}
	if report.Failed > 0 {
		return errFailed
	}
	return nil
}

func writeJUnit(path string, report *scenario.Report) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(report.WriteJUnit(file), file.Close())
}
