package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/modhost/modhost/internal/problem"
)

// Exit statuses.
const (
	statusFailed      = 1
	statusWrongCall   = 2
	statusInterrupted = 130
)

var (
	// errFailed gives exit status 1 to a command whose result already says why.
	errFailed      = errors.New("failed")
	errInterrupted = errors.New("interrupted")
)

// wrongCall is an error that gives exit status 2. Any other gives 1.
type wrongCall struct{ error }

func wrongCallf(format string, args ...any) error { return wrongCall{fmt.Errorf(format, args...)} }

// console is a command's way to its user.
type console struct {
	// out takes the result as text. With --json, it discards it.
	out *output
	// log writes to standard error.
	log *slog.Logger
	// stdout and stderr keep clear of progress, as out and log do.
	stdout, stderr io.Writer
	progress       *progress

	json, jsonLog bool
	stop          atomic.Pointer[context.CancelFunc]
	mu            sync.Mutex // guards result, and lets only one goroutine exit
	// result is what --json prints.
	result any
}

func newConsole(json bool) *console {
	p := newProgress(os.Stderr)
	c := &console{stdout: p.above(os.Stdout), stderr: p.above(os.Stderr), progress: p, json: json}
	c.out, c.log = &output{to: c.stdout}, slog.New(newLogHandler(c.stderr, showsColor(os.Stderr)))
	if json {
		c.out.to = io.Discard
	}
	return c
}

// output keeps the first error, so that commands need not check each line that they print.
type output struct {
	to     io.Writer
	failed atomic.Pointer[error]
}

func (o *output) Write(text []byte) (int, error) {
	n, err := o.to.Write(text)
	if err != nil && !errors.Is(err, syscall.EPIPE) { // a reader may leave early
		o.failed.CompareAndSwap(nil, new(fmt.Errorf("cannot print the result: %w", err)))
	}
	return n, err
}

// setResult gives the object that --json prints. A command that sets none
// gets one with the list Errors, made from the error that it returns.
func (c *console) setResult(result any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.result = result
}

// printed is the result of a command that prints its JSON itself.
type printed struct{}

// untilSignal returns a context that ends on SIGINT or SIGTERM. A command that
// calls it has until a second signal to return; any other is ended by the first.
func (c *console) untilSignal() context.Context {
	ctx, stop := context.WithCancel(context.Background())
	c.stop.Store(&stop)
	return ctx
}

// askToStop ends the context of untilSignal, and reports whether there is one.
func (c *console) askToStop() bool {
	stop := c.stop.Load()
	if stop != nil {
		(*stop)()
	}
	return stop != nil
}

// signalEcho is how soon a repeated signal is the same request: programs such as timeout send to both a process and its group.
const signalEcho = 250 * time.Millisecond

func (c *console) watchSignals() {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		first, when := <-signals, time.Now()
		if c.askToStop() {
			for <-signals == first && time.Since(when) < signalEcho {
			}
		}
		c.exit(errInterrupted)
	}()
}

// exit prints the outcome of a command, and ends the process.
func (c *console) exit(err error) {
	c.mu.Lock()
	c.progress.end()
	if failed := c.out.failed.Load(); failed != nil && err == nil {
		err = *failed
	}
	problems := problemsOf(err)
	for _, p := range problems {
		c.printPlainly(slog.LevelError, describe(p))
	}
	if c.json && c.result != (printed{}) {
		if c.result == nil {
			c.result = struct{ Errors []problem.Problem }{problems}
		}
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(c.result); err != nil {
			fmt.Fprintln(os.Stderr, "modhost: cannot print the result:", err)
			os.Exit(statusFailed)
		}
	}
	os.Exit(statusOf(err))
}

// problemsOf lists what err has to tell. The result is never nil.
func problemsOf(err error) []problem.Problem {
	if !errors.As(err, new(problem.Error)) && errors.Is(err, errFailed) {
		err = nil
	}
	return problem.Of(err)
}

func describe(p problem.Problem) string {
	p.File = cmp.Or(p.File, "modhost")
	return p.String()
}

func statusOf(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.As(err, new(wrongCall)):
		return statusWrongCall
	case errors.Is(err, errInterrupted):
		return statusInterrupted
	}
	return statusFailed
}
