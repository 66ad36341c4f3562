package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/modhost/modhost/host"
)

// obey runs each line of standard input as a command, until ctx is done or there are no more.
// The command stop is the terminal's alone, so that no role can take the server down.
func obey(ctx context.Context, c *console, h *host.Host) {
	lines := make(chan string)
	go readLines(c, lines) // a read cannot be interrupted, so nothing waits for this
	awaitStartUp(ctx, h)
	for {
		select {
		case <-ctx.Done():
			return
		case line, more := <-lines:
			if !more {
				return
			}
			if strings.EqualFold(strings.TrimPrefix(line, "/"), "stop") {
				c.askToStop()
				continue
			}
			replies, err := h.Command(line)
			for _, reply := range replies {
				fmt.Fprintln(c.out, reply)
			}
			if err != nil {
				c.printPlainly(slog.LevelError, err.Error())
			}
		}
	}
}

// awaitStartUp lets the mods' start-up systems run before any command does.
func awaitStartUp(ctx context.Context, h *host.Host) {
	for started := false; !started && ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		h.Between(func() { started = h.World().Now() > 0 })
	}
}

func readLines(c *console, lines chan<- string) {
	defer close(lines)
	readInBackground()
	scanner := bufio.NewScanner(patientInput{})
	for scanner.Scan() {
		if line := strings.TrimSpace(scanner.Text()); line != "" {
			lines <- line
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		c.log.Warn("standard input has a line that is too long to be a command, so no more are read")
	}
}

// patientInput is standard input. While the process is a background job, it waits to be brought to the foreground.
type patientInput struct{}

func (patientInput) Read(into []byte) (int, error) {
	for {
		if n, err := os.Stdin.Read(into); !errors.Is(err, syscall.EIO) {
			return n, err
		}
		time.Sleep(time.Second)
	}
}
