package main

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// screen returns what a terminal shows of the output.
func screen(output string) string {
	var lines []string
	for line := range strings.SplitSeq(output, "\n") {
		shown := ""
		for part := range strings.SplitSeq(line, "\r") {
			shown = part + shown[min(len(part), len(shown)):]
		}
		lines = append(lines, strings.TrimRight(shown, " "))
	}
	return strings.Join(lines, "\n")
}

func TestProgressKeepsOutOfTheWayOfOtherOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal bytes.Buffer
		p := &progress{terminal: &terminal, width: func() int { return 40 }}
		c, out := &console{progress: p}, aboveProgress{p, &terminal}
		expect := func(after time.Duration, want string) {
			t.Helper()
			time.Sleep(after)
			synctest.Wait()
			p.mu.Lock()
			defer p.mu.Unlock()
			if got := screen(terminal.String()); got != want {
				t.Errorf("the screen shows %q, want %q", got, want)
			}
		}
		c.begin("running ticks")
		p.count(3, 10)
		expect(drawAfter/2, "")
		expect(time.Second, "running ticks: 3 of 10, 1s")
		_, _ = out.Write([]byte("half"))
		expect(time.Second, "half")
		_, _ = out.Write([]byte(" a line\n"))
		c.begin("testing \x1b[2J\n" + strings.Repeat("x", 99))
		expect(time.Second, "half a line\ntesting ?[2J?"+strings.Repeat("x", 24))
		c.begin("saving")
		expect(time.Second, "half a line\nsaving, 4s")
		_, _ = pipeAboveProgress(out).Write([]byte("piped\n"))
		expect(time.Second, "half a line\npiped\nsaving, 5s")
		p.end()
		expect(time.Second, "half a line\npiped\n")
	})
}

func TestWithoutATerminalProgressIsLoggedNowAndThen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		c := &console{progress: &progress{}, log: slog.New(slog.NewJSONHandler(&log, nil))}
		c.begin("running ticks")
		c.progress.count(3, 10)
		time.Sleep(2*logEvery + time.Second)
		c.progress.end()
		time.Sleep(2 * logEvery)
		if got := log.String(); strings.Count(got, `"msg":"still running ticks","done":3,"of":10,`) != 2 || strings.Contains(got, "\r") {
			t.Errorf("the log has:\n%s", got)
		}
	})
}
