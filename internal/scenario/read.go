// Package scenario runs the tests in mods' tests folders, each in a fresh world.
// docs/testing.md describes the files.
//
//   - [Run] finds and runs them, and returns a [Report].
//   - [Check] reads a mod's scenarios without running them.
//   - [Schema] describes the files to editors.
package scenario

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

// Limits on one scenario.
const (
	MaxSteps = 50_000
	maxTicks = 10_000_000
)

const folder = "tests"

type file struct {
	Name     string        `doc:"What the test shows. Default: the file's name."`
	Seed     *uint64       `doc:"Decides all randomness. Default: that of --seed."`
	TickRate *int          `doc:"Ticks in a second. Default: 30."`
	Steps    []*jsonc.Node `doc:"What happens, and what is expected, in order."`
}

// scenario is one file, as far as it could be read.
type scenario struct {
	file
	// path is as the user would type it, and stem is the bare file name.
	path, stem string
	steps      []step
	problems   problem.List
}

// step is an action or an expectation, and where it was written.
type step struct {
	doer
	node   *jsonc.Node
	number int
}

// Check records what is wrong with the form of a mod's scenarios, and returns how many it has.
func Check(mod *pack.Mod, problems *problem.List) int {
	scenarios := readAll(mod, problems)
	for _, s := range scenarios {
		problems.Merge(&s.problems)
	}
	return len(scenarios)
}

// readAll reads a mod's scenarios. Only the problems of the folder itself go in problems.
func readAll(mod *pack.Mod, problems *problem.List) (scenarios []*scenario) {
	list := func(dir string) []fs.DirEntry {
		entries, err := fs.ReadDir(mod.FS, dir)
		if err != nil {
			problems.Errorf(problem.Place{File: mod.Path(dir)}, "cannot read the folder: %v", jsonc.Cause(err))
		}
		return entries
	}
	for _, dir := range list(".") {
		if !strings.EqualFold(dir.Name(), folder) || dir.Type().IsRegular() {
			continue
		}
		for _, entry := range list(dir.Name()) {
			switch name, lower := path.Join(dir.Name(), entry.Name()), strings.ToLower(entry.Name()); {
			case strings.HasPrefix(lower, "."):
			case strings.HasSuffix(lower, ".json"):
				scenarios = append(scenarios, read(mod.FS, name, mod.Path(name)))
			case strings.Contains(lower, ".json"):
				problems.Warnf(problem.Place{File: mod.Path(name)}, "not run, since its name does not end in .json")
			case entry.IsDir():
				problems.Warnf(problem.Place{File: mod.Path(name)}, "folders inside %s are not searched for scenarios", folder)
			}
		}
	}
	return scenarios
}

func read(fsys fs.FS, name, shown string) *scenario {
	s := &scenario{path: shown, stem: strings.TrimSuffix(path.Base(name), path.Ext(name))}
	if tree := jsonc.ReadFile(fsys, name, shown, &s.problems); tree != nil {
		s.decode(tree)
	}
	s.Name = cmp.Or(s.Name, s.stem)
	return s
}

func (s *scenario) decode(tree *jsonc.Node) {
	decoder := &jsonc.Decoder{Problems: &s.problems}
	decoder.Decode(tree, &s.file)
	if rate := s.TickRate; rate != nil && (*rate < 1 || *rate > effects.MaxTickRate) {
		s.problems.Errorf(tree.Nearest("TickRate").Place, "TickRate must be from 1 to %d", effects.MaxTickRate)
	}
	if len(s.Steps) > MaxSteps {
		s.problems.Errorf(tree.Nearest("Steps").Place, "a scenario has at most %d steps; split it", MaxSteps)
		return
	}
	var ticks int64
	for i, node := range s.Steps {
		var found problem.List
		next := step{decodeStep(node, &found), node, i + 1}
		if t, ok := next.doer.(*tick); ok && ticks <= maxTicks {
			if ticks += int64(t.Tick); ticks > maxTicks {
				found.Errorf(node.Place, "a scenario runs at most %d ticks in all; lower TickRate to cover more time", maxTicks)
			}
		}
		for _, p := range found.Errors() {
			s.problems.Errorf(problem.Place{File: p.File, Line: p.Line}, "step %d: %s", next.number, p.Message)
		}
		s.steps = append(s.steps, next)
	}
	if !s.problems.Failed() && !slices.ContainsFunc(s.steps, step.canFail) {
		s.problems.Errorf(tree.Nearest("Steps").Place,
			`the test expects nothing; add a step such as {"Expect": "hero", "Stats": {"Health": 100}}`)
	}
}

func (s step) isExpectation() bool {
	_, ok := s.doer.(expectation)
	return ok
}

func (s step) canFail() bool {
	e, ok := s.doer.(expectation)
	return ok && e.expectsSomething()
}

// decodeStep returns nil if it cannot tell what kind of step the node is.
func decodeStep(node *jsonc.Node, problems *problem.List) doer {
	if node.Kind != jsonc.Object || len(node.Children) == 0 {
		problems.Errorf(node.Place, `a step must be an object such as {"Tick": 30}`)
		return nil
	}
	var found []kind
	for _, k := range kinds {
		if node.Get(k.verb()) != nil {
			found = append(found, k)
		}
	}
	if len(found) > 1 {
		problems.Errorf(node.Place, "it has both %s and %s; make them two steps", found[0].verb(), found[1].verb())
		return nil
	}
	if len(found) == 0 {
		reportUnknownStep(node, problems)
		return nil
	}
	k, decoded := found[0], found[0].create()
	if (&jsonc.Decoder{Problems: problems}).Decode(node, decoded) {
		for _, key := range k.required {
			if value := node.Get(key); value == nil || value.Kind == jsonc.Null || value.Kind == jsonc.String && value.Text == "" {
				problems.Errorf(node.Place, "%s needs a value for %q", k.verb(), key)
			}
		}
	}
	return decoded
}

func reportUnknownStep(node *jsonc.Node, problems *problem.List) {
	var verbs []string
	for _, k := range kinds {
		verbs = append(verbs, k.verb())
	}
	// No step has more keys than this, so a longer search would only cost time.
	const mostKeys = 16
	for _, member := range node.Children[:min(len(node.Children), mostKeys)] {
		if hint := problems.Hint(member.Key, slices.Values(verbs)); hint != "" {
			problems.Errorf(member.Place, "unknown step %q%s", member.Key, hint)
			return
		}
	}
	problems.Errorf(node.Place, "unknown step %.100q; a step has one of the keys %s", node.Children[0].Key, strings.Join(verbs, ", "))
}
