package main

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const (
	// A wait shorter than drawAfter shows nothing.
	drawAfter   = 500 * time.Millisecond
	redrawEvery = 100 * time.Millisecond
	logEvery    = 5 * time.Second
)

// progress says what a command is waiting for: on a terminal, in a last line that is redrawn; elsewhere, in the log now and then.
type progress struct {
	// terminal is nil if nothing is to be drawn. Whatever else writes to it must go through [progress.above].
	terminal    io.Writer
	width       func() int
	done, total atomic.Uint64

	mu    sync.Mutex
	doing string
	// ended is closed when the wait ends. It is nil while there is none.
	ended chan struct{}
	// drawn is the width of the line that shows. midLine says that other output has yet to end its own.
	drawn   int
	midLine bool
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func newProgress(to *os.File) *progress {
	if !isTerminal(to) || os.Getenv("TERM") == "dumb" {
		return &progress{}
	}
	return &progress{terminal: to, width: func() int {
		if width, _, err := term.GetSize(int(to.Fd())); err == nil && width > 0 {
			return width
		}
		return 80
	}}
}

// begin starts a wait, or names the next part of the one that is under way. The end of the command ends it.
func (c *console) begin(doing string) {
	p := c.progress
	p.mu.Lock()
	defer p.mu.Unlock()
	p.doing = doing
	p.count(0, 0)
	if p.ended == nil {
		p.ended = make(chan struct{})
		go p.report(c.log, p.ended)
	}
}

// count is cheap enough for every tick.
func (p *progress) count(done, total uint64) {
	p.done.Store(done)
	p.total.Store(total)
}

func (p *progress) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.erase(); p.ended != nil {
		close(p.ended)
		p.ended = nil
	}
}

func (p *progress) report(log *slog.Logger, ended chan struct{}) {
	began, pause, every := time.Now(), logEvery, logEvery
	if p.terminal != nil {
		pause, every = drawAfter, redrawEvery
	}
	for ; ; pause = every {
		select {
		case <-ended:
			return
		case <-time.After(pause):
		}
		p.mu.Lock()
		if p.ended == ended {
			p.show(log, time.Since(began).Truncate(time.Second))
		}
		p.mu.Unlock()
	}
}

func (p *progress) show(log *slog.Logger, took time.Duration) {
	done, total := p.done.Load(), p.total.Load()
	switch {
	case p.terminal == nil && total == 0:
		log.Info("still "+printable(p.doing), "took", took)
	case p.terminal == nil:
		log.Info("still "+printable(p.doing), "done", done, "of", total, "took", took)
	case !p.midLine:
		p.draw(fmt.Sprintf("%s%s, %s", p.doing, when(total > 0, fmt.Sprintf(": %d of %d", done, total)), took))
	}
}

// draw uses no escape codes, which not every console of Windows reads.
func (p *progress) draw(line string) {
	// In ASCII a byte takes one column. The rest of the line is kept for the "^C" that a terminal echoes.
	line = strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, line)
	room := max(p.width()-len("^C "), 1)
	p.drawn = min(max(p.drawn, len(line)), room)
	fmt.Fprintf(p.terminal, "\r%-*.*s", p.drawn, room, line)
}

func (p *progress) erase() {
	if p.drawn > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.drawn+len("^C"), "")
		p.drawn = 0
	}
}

// above returns a writer to file that first takes the line of progress out of the way.
func (p *progress) above(file *os.File) io.Writer {
	switch info, err := file.Stat(); {
	case p.terminal == nil || err != nil || info.Mode().IsRegular():
		return file
	case isTerminal(file):
		return aboveProgress{p, file}
	}
	return pipeAboveProgress{p, file}
}

// pipeAboveProgress is for a pipe, whose reader may print to the terminal. It may also stall, so the write holds no lock.
type pipeAboveProgress aboveProgress

func (a pipeAboveProgress) Write(text []byte) (int, error) {
	a.mu.Lock()
	a.erase()
	a.mu.Unlock()
	return a.to.Write(text)
}

type aboveProgress struct {
	*progress
	to io.Writer
}

func (a aboveProgress) Write(text []byte) (int, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.erase(); len(text) > 0 {
		a.midLine = text[len(text)-1] != '\n'
	}
	return a.to.Write(text)
}
