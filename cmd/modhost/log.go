package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/lmittmann/tint"
)

func showsColor(file *os.File) bool {
	return isTerminal(file) && os.Getenv("NO_COLOR") == "" && runtime.GOOS != "windows"
}

// logAsJSON comes before anything is logged. A mod's lines have its id under "mod".
func (c *console) logAsJSON() {
	c.log, c.jsonLog = slog.New(slog.NewJSONHandler(os.Stderr, nil)), true
	c.progress.terminal = nil
}

// printPlainly writes to standard error with no time or level, unless every line there must be JSON.
func (c *console) printPlainly(level slog.Level, text string) {
	if c.jsonLog {
		c.log.Log(context.Background(), level, text)
	} else {
		fmt.Fprintln(c.stderr, text)
	}
}

func newLogHandler(to io.Writer, color bool) slog.Handler {
	return modPrefix{Handler: tint.NewTextHandler(to, &tint.Options{TimeFormat: time.TimeOnly, NoColor: !color, ReplaceAttr: asText})}
}

// In an attribute, tint passes escapes on or drops them with what follows, turns
// the text \x1b into an escape, and drops all that follows U+FFFD.
var harmless = strings.NewReplacer("\x1b", "␛", `\x1b`, `\x1B`, "\uFFFD", "?")

// asText keeps a file's name or a Build setting from steering the terminal, or hiding a part of itself.
func asText(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key != slog.MessageKey && attr.Value.Kind() == slog.KindString {
		attr.Value = slog.StringValue(harmless.Replace(strings.ToValidUTF8(attr.Value.String(), "?")))
	}
	return attr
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
			h.prefix = "[" + strings.ReplaceAll(attr.Value.String(), "]", `\]`) + "] "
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
