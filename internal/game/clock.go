package game

import (
	"fmt"
	"strconv"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
)

// A world's clock starts on a Monday that is past, so that the real time is always ahead of it.
var (
	clockStart = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
	clockEnd   = time.Date(10_000, time.January, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
)

// clock is the wall clock as mods see it. A tick for which it has not been fed moves it on by a tick's length.
type clock struct {
	// elapsed is in milliseconds since clockStart.
	elapsed int64
	fed     bool
}

// FeedClock gives the next tick its time, in Unix milliseconds. A time that is behind the world's holds the clock still.
var FeedClock = DefineInput("Clock", func(g *Game, millis int64) error {
	*g.clock = clock{max(min(millis, clockEnd), g.Now().UnixMilli()) - clockStart, true}
	return nil
})

// Now returns the wall-clock time of the tick in progress, or of the last one.
func (g *Game) Now() time.Time { return time.UnixMilli(clockStart + g.clock.elapsed).UTC() }

// SetClock moves the clock at once, for a test.
func (g *Game) SetClock(to time.Time) error {
	if to.Before(g.Now()) || to.UnixMilli() > clockEnd {
		return fmt.Errorf("the clock is at %s, and only goes forward, up to the year 9999", g.Now().Format(time.RFC3339Nano))
	}
	g.clock.elapsed = to.UnixMilli() - clockStart
	return nil
}

func (g *Game) millisIn(ticks uint64) int64 { return int64(ticks * 1000 / uint64(g.World.TickRate())) }

func (g *Game) advanceClock() {
	c, ticks := g.clock, g.World.Now()
	if !c.fed {
		c.elapsed = min(c.elapsed+g.millisIn(ticks+1)-g.millisIn(ticks), clockEnd-clockStart)
	}
	c.fed = false
}

func (g *Game) serveClock() {
	guest.HandleOne(g.Runtime, func(_ *guest.Call, _ *abi.WallClock, keys []struct{}, counts []uint32, rows []int64) error {
		return guest.Each(keys, counts, rows, func(struct{}) (int64, bool) { return g.Now().UnixMilli(), true })
	})
}

const clockKey = "millis"

func clockPart() Part {
	return Part{
		Name: "clock",
		Capture: func(g *Game) save.Capture {
			text := strconv.AppendInt(nil, g.Now().UnixMilli(), 10)
			return save.Capture{Write: func(w save.Writer) error { return w.Put(clockKey, text) }}
		},
		Load: func(g *Game, r save.Reader) error {
			at, saved, err := readClock(r)
			if err != nil || !saved {
				g.clock.elapsed = g.millisIn(g.World.Now())
				return err
			}
			return g.SetClock(at)
		},
		Export: func(r save.Reader, _ func(schema.Asset) string, emit func(any) error) error {
			at, saved, err := readClock(r)
			if err != nil || !saved {
				return err
			}
			return emit(struct{ Millis int64 }{at.UnixMilli()})
		},
	}
}

func readClock(r save.Reader) (at time.Time, saved bool, err error) {
	text, err := r.Get(clockKey)
	if err != nil || text == nil {
		return at, false, err
	}
	millis, err := strconv.ParseInt(string(text), 10, 64)
	return time.UnixMilli(millis), true, err
}
