package inspector

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/operator"
)

// control makes a call of something that the host does.
func control[Request any](in *Inspector, do func(*Host, Request) (message string, err error)) call {
	return typed(func(request Request) (outcome operator.Outcome, err error) {
		h := in.host.Load()
		if h == nil {
			return outcome, errNoWorld
		}
		outcome.Message, err = do(h, request)
		return outcome, err
	})
}

// change makes a call of one of package operator's changes, and logs each that takes effect.
func change[Request any](in *Inspector, do func(*game.Game, Request) (operator.Outcome, error)) call {
	return typed(func(request Request) (outcome operator.Outcome, err error) {
		h := in.host.Load()
		if h == nil {
			return outcome, errNoWorld
		}
		closed := h.Change(func() { outcome, err = do(h.Game, request) })
		if err = cmp.Or(closed, err); err == nil {
			h.Logger.Info("the operator changed the world", "what", outcome.Message)
		}
		return outcome, err
	})
}

func pause(h *Host, _ struct{}) (message string, err error) {
	if !h.Paused.Swap(true) {
		h.Logger.Warn("the operator has paused the world")
	}
	err = h.Read(func() { message = fmt.Sprintf("paused at tick %d", h.Game.World.Now()) })
	return message, err
}

func resume(h *Host, _ struct{}) (string, error) {
	if h.Paused.Swap(false) {
		h.Logger.Info("the operator has resumed the world")
	}
	return "running", nil
}

// Steps asks for so many ticks, or for one if that is 0.
type Steps struct{ Ticks int }

const maxSteps = 10_000

// step pauses the world, and runs the ticks at full speed. Resuming cuts it short.
func step(h *Host, r Steps) (message string, err error) {
	if r.Ticks < 0 || r.Ticks > maxSteps {
		return "", fmt.Errorf("a step is from 1 to %d ticks", maxSteps)
	}
	message, err = pause(h, struct{}{})
	for left := max(r.Ticks, 1); left > 0 && err == nil && h.Paused.Load(); left-- {
		err = h.Change(func() {
			h.Step()
			message = fmt.Sprintf("paused at tick %d", h.Game.World.Now())
		})
	}
	return message, err
}

func reload(h *Host, _ struct{}) (string, error) { return "reloaded all of the mods", h.Reload() }

func save(h *Host, _ struct{}) (string, error) {
	saved, err := h.Save()
	return fmt.Sprintf("saved tick %d in %v", saved.Tick, saved.Took.Round(time.Millisecond)), err
}

// CommandLine is a text command, as the host's terminal takes it.
type CommandLine struct{ Line string }

func command(h *Host, r CommandLine) (string, error) {
	replies, err := h.Command(r.Line)
	return strings.Join(replies, "\n"), err
}
