package inspector

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// linesPerSource is kept of each mod and of the host, so that one that talks much drowns out no other.
	linesPerSource = 500
	maxLineBytes   = 4096
	// hostSource stands for the host where a mod's id would.
	hostSource = "host"
)

// LogLine is one line of the log. Its attributes follow its message in Text.
type LogLine struct {
	Number              uint64
	Time                time.Time
	Level, Source, Text string
}

type logBook struct {
	lock     sync.Mutex
	count    uint64
	bySource map[string][]LogLine
}

func (b *logBook) add(line LogLine) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if b.bySource == nil {
		b.bySource = map[string][]LogLine{}
	}
	b.count++
	line.Number = b.count
	b.bySource[line.Source] = append(last(b.bySource[line.Source], linesPerSource-1), line)
}

func last[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// LogRequest asks for the lines that have a Number above After, of one source or, for "", of all.
type LogRequest struct {
	Source string
	After  uint64
}

// Logs are the latest lines that were asked for, oldest first, and the sources that have any.
type Logs struct {
	Lines   []LogLine
	Sources []string
}

func (b *logBook) read(r LogRequest) (logs Logs, err error) {
	// Lines are never overwritten, so the tick need not wait while they are merged.
	b.lock.Lock()
	bySource := maps.Clone(b.bySource)
	b.lock.Unlock()
	for source, lines := range bySource {
		for _, line := range lines {
			if line.Number > r.After && (r.Source == "" || r.Source == source) {
				logs.Lines = append(logs.Lines, line)
			}
		}
	}
	slices.SortFunc(logs.Lines, func(a, b LogLine) int { return cmp.Compare(a.Number, b.Number) })
	return Logs{last(logs.Lines, linesPerSource), slices.Sorted(maps.Keys(bySource))}, nil
}

// Tee returns a logger that writes to both this one and the inspector.
func (in *Inspector) Tee(logger *slog.Logger) *slog.Logger {
	return slog.New(slog.NewMultiHandler(logger.Handler(), logHandler{book: &in.logs, source: hostSource}))
}

// logHandler takes the source from a logger's attribute "mod", which no line's own text or attributes can set.
type logHandler struct {
	book          *logBook
	source, attrs string
}

func (logHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }

func (h logHandler) WithGroup(string) slog.Handler { return h }

func (h logHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	for _, attr := range attrs {
		if attr.Key == "mod" {
			h.source = attr.Value.String()
		} else {
			h.attrs += spell(attr)
		}
	}
	return h
}

func (h logHandler) Handle(_ context.Context, r slog.Record) error {
	text := r.Message + h.attrs
	for attr := range r.Attrs {
		text += spell(attr)
	}
	if len(text) > maxLineBytes {
		text = strings.ToValidUTF8(text[:maxLineBytes], "") + "…"
	}
	h.book.add(LogLine{Time: r.Time, Level: r.Level.String(), Source: h.source, Text: text})
	return nil
}

func spell(attr slog.Attr) string {
	if value := attr.Value.String(); strings.ContainsAny(value, " =\"\n") {
		return fmt.Sprintf(" %s=%q", attr.Key, value)
	}
	return " " + attr.String()
}
