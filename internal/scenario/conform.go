package scenario

import (
	"fmt"
	"slices"

	"github.com/modhost/modhost/internal/conformance"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/pack"
)

// conform adds the results of a Wasm mod's conformance checks, which play all of its scenarios.
func (r *Report) conform(mod *pack.Mod, scenarios []*scenario, options Options) {
	subject := conformance.Subject{
		Mod: mod, Options: options.Game, Engines: options.Engines,
		Load: func(options game.Options) (*game.Game, error) { return load(mod.Dir, options) },
	}
	for _, s := range scenarios {
		if !s.problems.Failed() {
			subject.Scripts = append(subject.Scripts, s.script(mod))
		}
	}
	chosen := slices.DeleteFunc(subject.Checks(), func(name string) bool { return !options.chooses(name) })
	r.Skipped += len(subject.Checks()) - len(chosen)
	if len(chosen) == 0 {
		return
	}
	results, usage := subject.Check(chosen)
	for _, result := range results {
		r.add(Result{Mod: mod.ID, Test: result.Check, File: mod.Path(mod.Manifest.Wasm), Seconds: result.Took.Seconds(), Message: result.Message})
	}
	if usage != nil {
		r.Budgets = append(r.Budgets, *usage)
	}
}

func (sc *scenario) script(mod *pack.Mod) conformance.Script {
	return conformance.Script{Name: fmt.Sprintf("the scenario %q", sc.Name), Play: func(options game.Options, pause conformance.Pause) string {
		failure, _ := sc.play(mod.Dir, options, pause)
		return failure
	}}
}
