package main

import (
	"io"
	"strings"
	"testing"
	"time"
)

// steady returns the samples, a second apart, of a healthy run, each as change leaves it.
func steady(change func(second float64, s sample)) (samples []sample) {
	for second := range 300 {
		at := float64(second)
		s := sample{
			"go_gc_heap_live_bytes": 40 * mib, "process_resident_memory_bytes": 200 * mib, "go_goroutines": 100, "process_open_fds": 40,
			"tick_seconds_count": 30 * at, "tick_seconds_sum": 0.03 * at, "entities": 230, "players": 30, "save_bytes": (100 + at/5) * kib,
			"joins_total": 2 * at, "accounts": at / 5, "reloads_total": at / 30, "save_seconds_count": at / 10, "mod_faults_total": at / 6, "mod_quarantined": 1,
		}
		change(at, s)
		samples = append(samples, s)
	}
	return samples
}

func TestJudge(t *testing.T) {
	o := options{For: 300 * time.Second, Bots: 30, Stay: 15 * time.Second, Reload: 30 * time.Second, Save: 10 * time.Second}
	cases := map[string]func(second float64, s sample){
		"": func(second float64, s sample) { // warming up, and spikes
			if s["process_resident_memory_bytes"] *= min(1, second/50); second > 250 && int(second)%5 == 0 {
				s["go_gc_heap_live_bytes"] *= 3
			}
		},
		"tick ms grew":                func(second float64, s sample) { s["tick_seconds_sum"] *= 1 + second/500 },
		"process_open_fds is missing": func(_ float64, s sample) { delete(s, "process_open_fds") },
		"was quarantined":             func(_ float64, s sample) { s["mod_quarantined"] = 0 },
		"save_failures_total is 1":    func(_ float64, s sample) { s["save_failures_total"] = 1 },
	}
	for _, g := range gauges {
		if g.metric != "tick_seconds" {
			cases[g.title+" grew"] = func(second float64, s sample) { s[g.metric] *= 1 + second/150 }
		}
	}
	for _, a := range activities {
		cases["had 0 "+a.title] = func(second float64, s sample) { s[a.metric] *= min(1, 200/max(second, 1)) }
	}
	for want, change := range cases {
		err := judge(steady(change), o, io.Discard)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("want the verdict %q, got %v", want, err)
		}
	}
}
