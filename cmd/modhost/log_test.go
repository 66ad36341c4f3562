package main

import (
	"log/slog"
	"strings"
	"testing"
)

func TestUsersTextStaysTextInLogs(t *testing.T) {
	for _, color := range []bool{false, true} {
		var out strings.Builder
		log := slog.New(newLogHandler(&out, color))
		log.Info("building", "with", "make\x1b[8m \\x1b[8m \uFFFD \xff; hidden\r\nforged")
		log.With("mod", "a:b] c").Info("hello")
		got := out.String()
		if strings.Contains(got, "\x1b[8m") || strings.Contains(got, "\r") || strings.Count(got, "\n") != 2 ||
			!strings.Contains(got, "hidden") || !strings.Contains(got, ` [a:b\] c] hello`) {
			t.Errorf("with color %v, the log is %q", color, got)
		}
	}
}
