package host

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/replay"
)

type (
	// Replayed tells of a replay. Its fields are From, Tick, Hash, Mods, Difference and Unfinished.
	Replayed = replay.Result
	// Difference is where a replay parts from its recording. Its fields are Tick, Earliest, Parts, Value and RecordedFaults.
	Difference = replay.Difference
)

// Record writes all that [Replay] needs to a new file, from now until [Host.StopRecording] or [Host.Close]: the world,
// the mods, and every input, reload and fault. Changes that the program makes between ticks must go through [AddInput].
// If the disk fails, the recording stops with an error in the log, and the world runs on.
// It must not be called from a system or [Host.Between].
func (h *Host) Record(file string) (err error) {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	switch {
	case h.closed.Load():
		return errClosed
	case h.recorder != nil:
		return errors.New("the world is already being recorded")
	}
	if h.recorder, err = replay.Record(h.game, file, h.logger, h.whileSound); err == nil {
		h.logger.Info("recording", "file", file)
	}
	return err
}

// StopRecording ends the recording, if there is one. The error says why it is not whole.
func (h *Host) StopRecording() error {
	h.reloading.Lock()
	defer h.reloading.Unlock()
	return h.stopRecording()
}

func (h *Host) stopRecording() error {
	recorder := h.recorder
	if h.recorder = nil; recorder == nil {
		return nil
	}
	return recorder.Close(h.whileSound)
}

// AddInput names a way in which the program changes the world from outside the tick, so that recordings hold it.
// Call it from [Options.Setup], and call the result between ticks in place of apply. A value must come back from
// JSON as it was. What apply does may depend only on the value and the world.
func AddInput[T any](h *Host, name string, apply func(T) error) func(T) error {
	return game.AddOwnInput(h.game, name, apply)
}

// ReplayOptions configure [Replay].
type ReplayOptions struct {
	// Options must have the Setup and Link of the recorded host. They are called again for each pass that explains
	// a difference. The recording decides the seed, and the configuration unless there is a ConfigFile. Nothing is saved.
	Options
	// KeepGoing runs on past the first difference, with the recorded inputs.
	KeepGoing bool
	// Progress, if set, hears after each tick how much of the recording has been run.
	Progress func(done, total uint64)
}

// Replay runs a recording again at full speed, and finds the first tick that differs. Dir is a mods directory, or one mod,
// to try in place of what was recorded. With "", the mods in the recording run.
func Replay(ctx context.Context, file, dir string, options ReplayOptions) (*Replayed, error) {
	return replay.Run(ctx, file, replay.Options{
		Dir: dir, KeepGoing: options.KeepGoing, Progress: options.Progress, Logger: cmp.Or(options.Logger, slog.Default()),
		Open: func(stage replay.Stage) (*game.Game, func(), error) {
			o := options.Options
			o.Save, o.StartFrom, o.BatchRows, o.DropRemovedFields = "", stage.StartFrom, stage.BatchRows, stage.DropRemovedFields
			if o.onLanded = stage.OnLanded; stage.Quiet {
				o.Logger, o.OnFault, o.FaultDir = slog.New(slog.DiscardHandler), nil, ""
			}
			h, err := Open(stage.Dir, o)
			if err != nil {
				return nil, nil, err
			}
			return h.game, h.Close, nil
		},
	})
}

func (h *Host) keepFaults(dir string) {
	if dir != "" {
		h.keeper = replay.NewKeeper(dir, h.logger)
		h.game.Runtime.SetKeeper(h.keeper)
	}
}
