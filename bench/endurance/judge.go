package main

import (
	"errors"
	"fmt"
	"io"
	"time"
)

// A gauge is flat if its level in the last fifth of the run is above that in the second fifth by no
// more than a share of it, some slack, and what the world must keep for each player who was new since.
type gauge struct {
	title, metric string
	// Slack and perAccount are in the unit.
	unit, share, slack, perAccount float64
}

const (
	kib = 1 << 10
	mib = 1 << 20
)

var gauges = []gauge{
	{"heap MiB", "go_gc_heap_live_bytes", mib, 0.05, 2, 1.0 / kib},
	{"resident MiB", "process_resident_memory_bytes", mib, 0.10, 0, 2.0 / kib},
	{"goroutines", "go_goroutines", 1, 0.10, 5, 0},
	{"files", "process_open_fds", 1, 0.10, 5, 0},
	{"tick ms", "tick_seconds", 1e-3, 0.25, 0, 0},
	{"entities", "entities", 1, 0.10, 0, 0},
	{"players", "players", 1, 0.10, 3, 0},
	{"save KiB", "save_bytes", kib, 0.10, 0, 4},
}

// An activity must happen in each of those fifths at least half as often as the options plan.
type activity struct {
	title, metric string
	every         func(options) time.Duration
}

func joinEvery(o options) time.Duration { return o.Stay / time.Duration(max(o.Bots, 1)) }

var activities = []activity{
	{"joins", "joins_total", joinEvery},
	{"accounts", "accounts", func(o options) time.Duration { return 2 * newcomerEvery * joinEvery(o) }},
	{"reloads", "reloads_total", func(o options) time.Duration { return o.Reload }},
	{"saves", "save_seconds_count", func(o options) time.Duration { return o.Save }},
	{"faults", "mod_faults_total", func(o options) time.Duration { return o.Reload }},
}

// judge prints each bound, and returns all that is wrong.
func judge(samples []sample, o options, out io.Writer) (wrong error) {
	fail := func(format string, args ...any) { wrong = errors.Join(wrong, fmt.Errorf(format, args...)) }
	fifth := len(samples) / 5
	early, late := samples[fifth:2*fifth], samples[len(samples)-fifth:]
	newcomers := level(late, "accounts") - level(early, "accounts")
	fmt.Fprintf(out, "\n%-12s  %12s  %10s  %7s\n", "", "second fifth", "last fifth", "at most")
	for _, g := range gauges {
		was, is := level(early, g.metric)/g.unit, level(late, g.metric)/g.unit
		most := was*(1+g.share) + g.slack + newcomers*g.perAccount
		fmt.Fprintf(out, "%-12s  %12.4g  %10.4g  %7.4g\n", g.title, was, is, most)
		if was == 0 || is == 0 {
			fail("%s is missing, or 0", g.metric)
		} else if is > most {
			fail("%s grew from %.4g to %.4g", g.title, was, is)
		}
	}
	for _, part := range [][]sample{early, late} {
		for _, a := range activities {
			count, planned := part[fifth-1][a.metric]-part[0][a.metric], float64(o.For/5)/float64(a.every(o))
			if count < planned/2 {
				fail("a fifth of the run had %.0f %s, where %.1f were planned", count, a.title, planned)
			}
		}
		if most := levels(part, "mod_quarantined"); len(most) == 0 || most[len(most)-1] != 1 {
			fail("in a fifth of the run, it was not just the faulting mod that was quarantined")
		}
	}
	for _, metric := range []string{"reload_failures_total", "save_failures_total"} {
		if count := late[fifth-1][metric]; count > 0 {
			fail("%s is %.0f", metric, count)
		}
	}
	return wrong
}
