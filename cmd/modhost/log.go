package main

import (
	"context"
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/lmittmann/tint"
	"golang.org/x/term"
)

func newLogger(to *os.File) *slog.Logger {
	color := term.IsTerminal(int(to.Fd())) && os.Getenv("NO_COLOR") == "" && runtime.GOOS != "windows"
	return slog.New(modPrefix{Handler: tint.NewTextHandler(to, &tint.Options{TimeFormat: time.TimeOnly, NoColor: !color})})
}

// modPrefix puts a logger's attribute "mod" before the message, so that no line
// of a mod's can pass for the host's or for another mod's.
type modPrefix struct {
	slog.Handler
	prefix string
}

func (h modPrefix) WithAttrs(attrs []slog.Attr) slog.Handler {
	for _, attr := range attrs {
		if attr.Key == "mod" {
			h.prefix = "[" + attr.Value.String() + "] "
		} else {
			h.Handler = h.Handler.WithAttrs([]slog.Attr{attr})
		}
	}
	return h
}

func (h modPrefix) Handle(ctx context.Context, r slog.Record) error {
	r.Message = h.prefix + r.Message
	return h.Handler.Handle(ctx, r)
}
