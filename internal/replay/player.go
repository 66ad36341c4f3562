package replay

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/problem"
)

// Stage is how a replay's world must be opened.
type Stage struct {
	Settings
	Dir, StartFrom string
	// Quiet is for the passes that explain a difference. They should log and report nothing.
	Quiet    bool
	OnLanded func(system string)
}

// Opener loads a world, and says how to close it.
type Opener func(Stage) (*game.Game, func(), error)

// player is one pass through a recording.
type player struct {
	*recording
	cast
	*game.Game
	overruns *guest.Overruns
	modsDir  string
}

// moment is the start of a recording, the end of one of its ticks, or its end. Returning false ends the pass.
type moment func(g *game.Game, recorded *outcome) (goOn bool)

func (r *recording) play(c cast, openWorld Opener, stage Stage, at moment) (err error) {
	p := &player{recording: r, cast: c, modsDir: filepath.Join(r.dir, "mods")}
	file, err := open(r.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := p.install(r.loads[0]); err != nil {
		return err
	}
	stage.Settings, stage.Dir, stage.StartFrom = r.begin.Settings, p.modsDir, r.blob(startBlob)
	var closeWorld func()
	if p.Game, closeWorld, err = openWorld(stage); err != nil {
		return p.relocate(err, r.loads[0])
	}
	defer closeWorld()
	p.Online.Desk, p.overruns = nil, p.Runtime.ImposeOverruns()
	for done, latest := 0, &r.begin.State; at(p.Game, latest) && done < r.outcomes; done++ {
		if latest, err = p.advance(file); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) advance(file *reader) (*outcome, error) {
	steps, last, err := nextTick(file)
	if err != nil {
		return nil, p.at(err)
	}
	next := cmp.Or(last.End, last.Tick)
	p.overruns.Impose(next.Overruns)
	unreadable := func(cause error) { err = cmp.Or(err, p.at(cause)) }
	for i := 0; i < len(steps) && err == nil; i++ {
		if s := steps[i]; s.Reload != nil {
			err = p.reload(s.Reload)
		} else if s.Input != nil {
			p.RepeatInput(s.Input.Kind, s.raw, s.Input.AtStart, unreadable)
		}
	}
	if err == nil && last.End == nil {
		p.Step()
	}
	if err == nil && next.Tick != p.World.Now() {
		err = p.at(errDamaged)
	}
	return next, err
}

func (p *player) at(err error) error {
	return fmt.Errorf("%s, at tick %d: %w", p.path, p.World.Now(), err)
}

func (p *player) reload(l *load) error {
	if slices.ContainsFunc(l.Mods, func(v modVersion) bool { return !p.whole[v.Blob] }) {
		return p.at(errDamaged)
	}
	var problems problem.List
	err := p.install(l)
	if err == nil {
		err = p.Reload(game.AtOnce, &problems)
	}
	if problems.Failed() {
		problems.Errorf(problem.Place{File: p.path}, "its reload after tick %d fails with these mods", p.World.Now())
	}
	return p.relocate(cmp.Or(err, problems.Err()), l)
}

// install makes the mods directory hold a load. The cast has chosen its mods, so every one is enabled.
func (p *player) install(l *load) error {
	err := errors.Join(os.RemoveAll(p.modsDir), os.Mkdir(p.modsDir, 0o700))
	ids := []string{}
	for _, mod := range p.mods(l) {
		ids = append(ids, mod.ID)
		err = cmp.Or(err, copyFile(p.blob(mod.Blob), p.installed(mod)))
	}
	config := map[string]json.RawMessage{}
	maps.Copy(config, l.Config)
	config["Enable"], _ = json.Marshal(ids) // strings always marshal
	delete(config, "Disable")
	text, unwritable := json.MarshalIndent(config, "", "\t")
	return cmp.Or(err, unwritable, os.WriteFile(filepath.Join(p.modsDir, game.ConfigName), text, 0o600))
}

func (p *player) installed(mod modVersion) string { return filepath.Join(p.modsDir, mod.Blob+".zip") }

func copyFile(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	data, err := os.ReadFile(from)
	return cmp.Or(err, os.WriteFile(to, data, 0o600))
}

// relocate makes an error speak of the user's files, and not of their temporary copies.
func (p *player) relocate(err error, l *load) error {
	if err == nil {
		return nil
	}
	var pairs []string
	for _, mod := range p.mods(l) {
		pairs = append(pairs, p.installed(mod), cmp.Or(p.dirs[mod.Blob], p.path+": "+mod.ID))
	}
	places := strings.NewReplacer(append(pairs, p.blob(startBlob), p.path, p.modsDir, p.path)...)
	list, ok := errors.AsType[problem.Error](err)
	if !ok {
		return errors.New(places.Replace(err.Error()))
	}
	for i := range list {
		list[i].File, list[i].Message = places.Replace(list[i].File), places.Replace(list[i].Message)
	}
	return list
}
