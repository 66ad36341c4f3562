package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/replay"
)

// recordFlags is embedded in every command that can record.
type recordFlags struct {
	Record string `placeholder:"FILE" help:"Record the run in a new file, for the command replay."`
}

// checkRecord refuses an existing file before any world is opened.
func (f *recordFlags) checkRecord() error {
	if _, err := os.Lstat(f.Record); f.Record != "" && err == nil {
		return wrongCallf("--record: %s exists; remove it, or name another file", f.Record)
	}
	return nil
}

func (f *recordFlags) record(h *host.Host) error {
	if f.Record == "" {
		return nil
	}
	err := h.Record(f.Record)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrPermission) {
		return wrongCall{err}
	}
	return err
}

type replayCommand struct {
	File string `arg:"" help:"A recording, or a fault file."`
	Dir  string `arg:"" optional:"" help:"A mods directory, or one mod. Without it, the mods in the recording run."`
	engineFlags
	KeepGoing bool `help:"Run on past the first tick that differs."`
}

func (r *replayCommand) Run(c *console) error {
	isFault, err := replay.IsFault(r.File)
	if err != nil {
		return wrongCall{err}
	}
	if r.Dir != "" {
		err = checkFolder(r.Dir)
	} else if isFault {
		err = wrongCallf("%s is a fault file, which holds no code; name the mod too", r.File)
	}
	if err != nil {
		return err
	}
	options, err := r.options(c)
	if err != nil {
		return err
	}
	c.begin("replaying")
	if isFault {
		return r.runFault(c, options)
	}
	return r.runRecording(c, options)
}

func (r *replayCommand) runRecording(c *console, options host.Options) error {
	result, err := host.Replay(c.untilSignal(), r.File, r.Dir, host.ReplayOptions{Options: options, KeepGoing: r.KeepGoing, Progress: c.progress.count})
	if errors.Is(err, context.Canceled) {
		return errInterrupted
	} else if err != nil {
		return err
	}
	c.setResult(result)
	if result.Unfinished != "" {
		c.log.Warn("the recording has no end, so it is replayed as far as it goes", "why", result.Unfinished)
	}
	fmt.Fprintf(c.out, "From  %d\nTick  %d\nHash  %s\n", result.From, result.Tick, result.Hash)
	d := result.Difference
	switch {
	case d == nil:
		fmt.Fprintln(c.out, "The run is the same as the recording.")
		return nil
	case d.Earliest < d.Tick:
		fmt.Fprintf(c.out, "The first tick that differs is one from %d to %d:\n", d.Earliest, d.Tick)
	default:
		fmt.Fprintf(c.out, "The first tick that differs is %d:\n", d.Tick)
	}
	for _, line := range append([]string{d.Value}, d.Parts...) {
		if line != "" {
			fmt.Fprintln(c.out, "   ", visible(line))
		}
	}
	for _, f := range d.RecordedFaults {
		fmt.Fprintln(c.out, "    in the recording,", visible(f.String()))
	}
	return errFailed
}

func (r *replayCommand) runFault(c *console, options host.Options) error {
	result, err := replay.RunFault(r.File, r.Dir, options.Engine, options.CacheDir, func(line string) { c.log.Info(line) })
	if err != nil {
		return err
	}
	c.setResult(result)
	if result.Unanswered > 0 {
		c.log.Warn("the mod looked up keys that the file has no answer for, and found nothing for them", "keys", result.Unanswered)
	}
	switch {
	case result.Fault != nil:
		fmt.Fprintln(c.out, visible(result.Fault.String()))
		return errFailed
	case result.SameCode:
		fmt.Fprintln(c.out, "The fault did not recur, though this is the very Wasm that had it. It may depend on a busy machine,")
		fmt.Fprintln(c.out, "on what the mod kept in its memory, or on more data than a file holds. The fault was:")
	default:
		fmt.Fprintln(c.out, "The call now succeeds. The fault was:")
	}
	fmt.Fprintln(c.out, visible(result.Recorded.String()))
	return nil
}

// visible keeps a file's text from steering the terminal.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
