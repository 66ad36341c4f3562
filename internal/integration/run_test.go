package integration_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
)

// serve runs a world at 10 ticks a second on a simulated clock, and returns when each tick began.
func serve(t *testing.T, length time.Duration, cost func(tick uint64) time.Duration) (began []time.Duration, log string) {
	dir := writeMods(t, `{"TickRate": 10}`, honest)
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		s := open(t, dir, host.Options{Setup: func(h *host.Host) error {
			return h.World().AddSystem(ecs.System{Name: "work", Run: func(t *ecs.Tick) {
				began = append(began, time.Since(start))
				time.Sleep(cost(t.Now()))
			}})
		}})
		ctx, stop := context.WithTimeout(t.Context(), length)
		defer stop()
		s.Run(ctx)
		log = s.log.String()
	})
	return began, log
}

func TestRunKeepsItsRateWithoutDrift(t *testing.T) {
	began, log := serve(t, 10550*time.Millisecond, func(tick uint64) time.Duration { return time.Duration(tick%7) * 9 * time.Millisecond })
	for i, at := range began {
		if at != time.Duration(i)*100*time.Millisecond {
			t.Fatalf("tick %d began at %v", i+1, at)
		}
	}
	if len(began) != 106 || strings.Count(log, "msg=status tick=101 rate=10 ") != 1 || !strings.Contains(log, "msg=stopped tick=106") {
		t.Errorf("after %d ticks, the log is\n%s", len(began), log)
	}
}

func TestRunMakesUpForAShortStallButLetsALongOneGo(t *testing.T) {
	for stall, want := range map[time.Duration]int{350 * time.Millisecond: 110, 5050 * time.Millisecond: 110 - 46} {
		began, log := serve(t, 10950*time.Millisecond, func(tick uint64) time.Duration {
			if tick == 5 {
				return stall
			}
			return 0
		})
		if len(began) != want || strings.Contains(log, "skipped=46") != (want < 110) {
			t.Errorf("a stall of %v left %d ticks, and the log is\n%s", stall, len(began), log)
		}
	}
}

func TestAnOverloadedWorldSlowsDownAndRecoversAtOnce(t *testing.T) {
	began, log := serve(t, 20*time.Second, func(tick uint64) time.Duration {
		if tick <= 60 {
			return 250 * time.Millisecond
		}
		return 0
	})
	if rushed := began[65] - began[60]; rushed == 0 || !strings.Contains(log, `msg="cannot keep up" tick=40 rate=4`) {
		t.Errorf("five ticks after the overload took %v, and the log is\n%s", rushed, log)
	}
}
