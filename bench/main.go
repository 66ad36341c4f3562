// Command bench times modhost beside its peers, in one run:
//
//	go run -C bench . [--json] [WORKLOAD…]
//
// Each workload has a file. Its subjects do the same work, and must agree on
// the result before they are timed, in turns. Ours go through the public API
// and a whole tick, with default settings.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

var workloads = []workload{
	move, moveDisturbed, small, churn, churnScattered, spawn, spawnPut, lookup, tablesSmall, tablesLarge, tablesUpdate, changed, serial, events, spatial,
	effectsDue, effectsIdle, apply, conditions, stats, tagged, workers, workersSmall,
	syncTime, syncBytes, join, crowd, abuse, transfer, transferRate,
	terrainGenerate, terrainEdit, terrainRegion, terrainRay, walk, unloadWatch,
	inspectorTick, inspectorAPI,
	memory, effectsMemory, start, assets, reload, savePause, saveWhole, load, record,
}

// onRequest are too slow to run unless they are named.
var onRequest = []workload{crowdLarge}

type options struct {
	Workloads  []string       `arg:"" optional:"" enum:"${workloads}" help:"Any of ${workloads}. Default: all but crowd-large."`
	JSON       bool           `help:"Print one object a line, not a table."`
	Size       uint           `help:"Entities, in place of each workload's own number."`
	Archetypes uint           `default:"1" help:"Spread our entities over this many archetypes, where the workload allows."`
	Subjects   *regexp.Regexp `placeholder:"REGEX" help:"Run only the subjects that match."`
	Rounds     uint           `default:"25" help:"Samples behind each median. Slow workloads take fewer."`
	Chart      string         `type:"path" help:"Draw the last workload here, as SVG."`
	CPUProfile string         `name:"cpuprofile" type:"path" help:"Write a CPU profile here. Timed work has the labels workload and subject."`
}

func main() {
	var names []string
	for _, w := range slices.Concat(workloads, onRequest) {
		names = append(names, w.name)
	}
	var o options
	cli := kong.Parse(&o, kong.Vars{"workloads": strings.Join(names, ", ")})
	cli.FatalIfErrorf(run(o, os.Stdout, os.Stderr))
}

func run(o options, out, notes io.Writer) error {
	if o.CPUProfile != "" {
		file, err := os.Create(o.CPUProfile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	var all []figure
	asked := slices.DeleteFunc(slices.Clone(onRequest), func(w workload) bool { return !slices.Contains(o.Workloads, w.name) })
	for _, w := range slices.Concat(workloads, asked) {
		if w = o.narrow(w); len(w.subjects) == 0 {
			continue
		}
		figures, err := measure(w, max(1, int(o.Archetypes)), max(1, int(o.Rounds)))
		if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
		all = append(all, figures...)
	}
	if o.Chart != "" {
		var svg bytes.Buffer
		if err := errors.Join(drawChart(all, &svg), os.WriteFile(o.Chart, svg.Bytes(), 0o644)); err != nil {
			return err
		}
	}
	if o.JSON {
		return printJSON(all, out, notes)
	}
	return printTable(all, out)
}

// narrow keeps the subjects that were asked for, and the one that defines P.
func (o options) narrow(w workload) workload {
	chosen := len(o.Workloads) == 0 || slices.Contains(o.Workloads, w.name)
	w.subjects = slices.DeleteFunc(slices.Clone(w.subjects), func(s subject) bool {
		asked := chosen && (o.Subjects == nil || o.Subjects.MatchString(s.name))
		return !asked && !definesP(w.name, s.name)
	})
	if chosen && o.Size > 0 {
		w.size = int(o.Size)
	}
	return w
}
