package scenario

import (
	"log/slog"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modhost/modhost/internal/conformance"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/sandbox"
)

// Options configure [Run].
type Options struct {
	// Game is how each world is made. Its Logger gets warnings about the folders, and
	// its hooks are not used. A scenario's own Seed and TickRate come first.
	Game game.Options
	// Only, if set, chooses the tests whose Name or bare file name it matches.
	Only *regexp.Regexp
	// Engines are those on which Wasm mods must agree. With none, there are no conformance checks.
	Engines []sandbox.Engine
	// Progress, if set, is called before each mod is tested.
	Progress func(mod string, done, total int)
}

// Run runs the scenarios and conformance checks of dir, which is one mod or a mods directory. The error is for a dir that is no folder.
func Run(dir string, options Options) (*Report, error) {
	var folders problem.List
	mods, err := modsToTest(dir, &folders)
	if err != nil {
		return nil, err
	}
	report := &Report{Failures: []Failure{}, Tests: []Result{}, Budgets: []conformance.Usage{}}
	for i, mod := range mods {
		if options.Progress != nil {
			options.Progress(mod.ID, i, len(mods))
		}
		report.test(mod, options, &folders)
	}
	for _, warning := range folders.Warnings() {
		options.Game.Logger.Warn(warning.String())
	}
	return report, nil
}

// keepingCode returns options with which the many worlds of one mod's tests share compiled code, until free.
func (o Options) keepingCode() (_ Options, free func()) {
	var frees []func()
	keep := func(engine sandbox.Engine) sandbox.Engine {
		kept, free := sandbox.Keep(engine)
		frees = append(frees, free)
		return kept
	}
	o.Game.Engine, o.Engines = keep(o.Game.Engine), slices.Clone(o.Engines)
	for i, engine := range o.Engines {
		o.Engines[i] = keep(engine)
	}
	return o, func() {
		for _, free := range frees {
			free()
		}
	}
}

func (o Options) chooses(names ...string) bool {
	return o.Only == nil || slices.ContainsFunc(names, o.Only.MatchString)
}

// test adds a mod's results. The problems of its tests folder go in folders.
func (r *Report) test(mod *pack.Mod, options Options, folders *problem.List) {
	options, free := options.keepingCode()
	defer free()
	var own problem.List
	all := readAll(mod, &own)
	folders.Merge(&own)
	scenarios := slices.DeleteFunc(slices.Clone(all), func(s *scenario) bool { return !options.chooses(s.Name, s.stem) })
	r.Skipped += len(all) - len(scenarios)
	// Loading is the first of a Wasm mod's conformance checks.
	conforms := mod.Manifest.Wasm != "" && len(options.Engines) > 0
	err := own.Err()
	if err == nil && (len(scenarios) > 0 || !conforms && options.Only == nil && !mod.Manifest.DisabledByDefault) {
		err = tryLoad(mod, options.Game)
	}
	if err != nil && len(scenarios) == 0 {
		r.add(Result{Mod: mod.ID, Test: mod.ID + " loads", File: mod.Dir, Message: err.Error()})
	}
	r.add(runAll(mod, scenarios, options.Game, err)...)
	if conforms {
		r.conform(mod, all, options)
	}
}

// modsToTest returns the mod that dir is, or else each that it holds, enabled or not.
func modsToTest(dir string, problems *problem.List) ([]*pack.Mod, error) {
	var found problem.List
	mods, err := pack.List(dir, &found)
	if mod := modAt(dir, mods); mod != nil {
		return []*pack.Mod{mod}, nil
	}
	if len(mods) == 0 {
		problems.Merge(&found) // it says why
	}
	slices.SortFunc(mods, func(a, b *pack.Mod) int { return strings.Compare(a.Dir, b.Dir) })
	return mods, err
}

// modAt returns the mod whose folder is dir, or nil.
func modAt(dir string, mods []*pack.Mod) *pack.Mod {
	if i := slices.IndexFunc(mods, func(m *pack.Mod) bool { return m.Dir == filepath.Clean(dir) }); i >= 0 {
		return mods[i]
	}
	return nil
}

// tryLoad also fills the cache of compiled code, which the tests then share.
func tryLoad(mod *pack.Mod, options game.Options) error {
	options.Logger = slog.New(slog.DiscardHandler)
	g, err := load(mod.Dir, options)
	if err == nil {
		g.Close()
	}
	return err
}

// runAll runs a mod's scenarios side by side. If the mod does not load, each fails with that error.
func runAll(mod *pack.Mod, scenarios []*scenario, options game.Options, loadErr error) []Result {
	results := make([]Result, len(scenarios))
	var running sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, s := range scenarios {
		result := &results[i]
		*result = Result{Mod: mod.ID, Test: s.Name, File: s.path}
		switch {
		case loadErr != nil:
			result.Message = s.path + ": " + loadErr.Error()
		case s.problems.Failed():
			result.Message = s.problems.Err().Error()
		default:
			cores <- struct{}{}
			running.Go(func() {
				began := time.Now()
				result.Message, result.Log = s.play(mod.Dir, options, nil)
				result.Seconds = time.Since(began).Seconds()
				<-cores
			})
		}
	}
	running.Wait()
	return results
}
