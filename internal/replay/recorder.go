package replay

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/jsonc"
)

// faultsPerTick bounds those that are recorded only to be shown.
const faultsPerTick = 16

// Recorder writes a recording. It is a [game.Witness].
type Recorder struct {
	game *game.Game
	out  *spool

	overruns *guest.Overruns
	faults   []guest.Fault
	summer
	latest, spare sums
	// written holds the blobs that the file has.
	written map[string]bool
}

// Record starts a recording of a world, from a copy of it, in a new file. No reload may be under way.
func Record(g *game.Game, path string, logger *slog.Logger, betweenTicks func(func())) (*Recorder, error) {
	file, err := create(path, recordingKind)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("cannot record to %s: %w; remove it, or name another", path, fs.ErrExist)
	} else if err != nil {
		return nil, fmt.Errorf("cannot record to %s: %w", path, jsonc.Cause(err))
	}
	r := &Recorder{game: g, out: newSpool(file, path, logger), latest: sums{}, spare: sums{}, written: map[string]bool{}}
	if err := r.begin(path, betweenTicks); err != nil {
		betweenTicks(r.detach)
		_ = r.out.close() // the file is of no use
		return nil, errors.Join(fmt.Errorf("cannot record to %s: %w", path, err), os.Remove(path))
	}
	return r, nil
}

func (r *Recorder) begin(path string, betweenTicks func(func())) error {
	first, err := r.describeLoad(r.game)
	if err != nil {
		return err
	}
	// A world may be too large for the folder of temporary files, which is often in memory.
	dir, err := os.MkdirTemp(filepath.Dir(path), ".recording-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	copied, settings := filepath.Join(dir, startBlob), Settings{r.game.Options().BatchRows, r.game.Options().DropRemovedFields}
	_, err = r.game.Saves.Copy(func(work func()) {
		betweenTicks(func() {
			// The first work is the capture, and nothing may come between that and the recording.
			if work(); r.overruns == nil {
				r.overruns = r.game.Runtime.NoteOverruns()
				r.game.SetWitness(r)
				r.out.add(entry{Begin: &begin{settings, *first, *r.outcome(r.strides())}}, nil)
			}
		})
	}, copied)
	if err != nil {
		return err
	}
	start, err := os.Open(copied)
	if err != nil {
		return err
	}
	defer start.Close()
	if err := r.out.addBlob(startBlob, start); err != nil {
		return err
	}
	return r.out.allow(r.game.Config.RecordingBytes)
}

// describeLoad writes the mods that the file does not have yet.
func (r *Recorder) describeLoad(g *game.Game) (*load, error) {
	l, config := &load{Folders: g.Assets.Folders()}, g.Config
	config.Network.Hosts, config.Network.Origins = nil, nil
	text, err := json.Marshal(config)
	if err == nil {
		err = json.Unmarshal(text, &l.Config)
	}
	if err != nil {
		return nil, err
	}
	for _, mod := range g.Mods {
		zip, err := mod.Snapshot(l.Folders)
		if err != nil {
			return nil, err
		}
		if !g.StillHasItsCode(mod) {
			return nil, fmt.Errorf("the Wasm of %s has changed since it was loaded; reload it, and record again", mod.ID)
		}
		name := blobName(zip)
		if !r.written[name] {
			if err := r.out.addBlob(name, bytes.NewReader(zip)); err != nil {
				return nil, err
			}
		}
		r.written[name], l.Mods = true, append(l.Mods, modVersion{mod.ID, mod.Version.Original(), name})
	}
	return l, nil
}

func blobName(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Input implements [game.Witness].
func (r *Recorder) Input(kind string, value any, atStart bool) {
	if r.out.failed() {
		return
	}
	data, err := json.Marshal(value)
	if err != nil {
		r.out.fail(fmt.Errorf("an input of kind %s: %w", kind, err))
	}
	r.out.add(entry{Input: &input{kind, atStart}}, data)
}

// Fault implements [game.Witness].
func (r *Recorder) Fault(f guest.Fault) {
	if f.File = ""; len(r.faults) < faultsPerTick {
		r.faults = append(r.faults, f)
	}
}

// Loaded implements [game.Witness].
func (r *Recorder) Loaded(next *game.Game) (adopted func()) {
	l, err := r.describeLoad(next)
	return func() {
		if err != nil {
			r.out.fail(err)
		}
		r.out.add(entry{Reload: l}, nil)
	}
}

// Stepped implements [game.Witness].
func (r *Recorder) Stepped() {
	if r.out.failed() {
		r.game.Runtime.IgnoreOverruns()
		return
	}
	r.out.add(entry{Tick: r.outcome(r.strides())}, nil)
}

// strides cover the whole world on every tick, whatever that costs, unless it runs against the clock.
func (r *Recorder) strides() strides {
	if !r.game.Runtime.Served() {
		return strides{}
	}
	return affordableStrides(r.game)
}

func (r *Recorder) outcome(by strides) *outcome {
	now := r.take(r.game, by, r.spare)
	o := &outcome{Tick: r.game.World.Now(), Overruns: r.overruns.Take(), Faults: r.faults, Strides: by, Sums: now.changesFrom(r.latest)}
	r.latest, r.spare, r.faults = now, r.latest, nil
	return o
}

func (r *Recorder) detach() {
	r.game.SetWitness(nil)
	r.game.Runtime.IgnoreOverruns()
}

// Close ends the recording. The error says why it is not whole. If betweenTicks does not run its function, the file has no end.
func (r *Recorder) Close(betweenTicks func(func())) error {
	betweenTicks(func() {
		end := r.outcome(strides{})
		end.Hash = r.game.Hash()
		r.out.add(entry{End: end}, nil)
		r.detach()
	})
	return r.out.close()
}
