package scenario

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/conformance"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

// stage is the world in which one scenario plays.
type stage struct {
	*game.Game
	mod *pack.Mod

	entities map[string]ecs.Entity
	// names keeps the name of an entity that has gone, too.
	names map[ecs.Entity]string
	// fates tells why a named entity lacks an effect.
	fates map[instance]string
	heard
	clients

	// pause, if set, is told of each tick and step, and stopped says that it has had enough.
	pause   conformance.Pause
	stopped bool

	step step
	// mistakes are in how the step is written, and failures in what the world did.
	mistakes problem.List
	decoder  *jsonc.Decoder
	failures []string
}

type instance struct {
	on     ecs.Entity
	effect schema.Asset
}

// play runs a scenario up to its first failing step. It returns the failure, or "", and the last lines that mods logged.
func (sc *scenario) play(dir string, options game.Options, pause conformance.Pause) (failure string, log []string) {
	s := &stage{pause: pause, heard: heard{events: map[string][]event{}, read: map[ecs.Entity][]string{}}, entities: map[string]ecs.Entity{}, names: map[ecs.Entity]string{}, fates: map[instance]string{}}
	if sc.Seed != nil {
		options.Seed = *sc.Seed
	}
	if sc.TickRate != nil {
		options.TickRate = *sc.TickRate
	}
	options.Logger, options.OnFault = slog.New(logHandler{heard: &s.heard}), s.hearFault
	options.AfterMods = func(g *game.Game) error {
		s.Game, s.mod = g, modAt(dir, g.Mods)
		return s.listen(sc.steps)
	}
	g, err := load(dir, options)
	if err != nil {
		return err.Error(), nil
	}
	s.enter(g)
	defer func() { s.Close() }()
	if pause == nil { // a replay compares only worlds, and its restarts would cut clients off
		s.watch(sc.steps)
	}
	s.pauseHere()
	s.playSteps(sc.steps)
	return strings.Join(s.failures, "\n"), s.tail
}

// enter makes the stage use a game that has just been loaded.
func (s *stage) enter(g *game.Game) {
	s.Game, s.decoder = g, g.Assets.Decoder(s.mod)
	s.decoder.Problems, s.decoder.Unknown, s.decoder.Entity = &s.mistakes, jsonc.RejectUnknown, s.lookUp
	g.Online.Chat.OnMessage = s.hearChat
}

func load(dir string, options game.Options) (*game.Game, error) {
	g, err := game.LoadSound(dir, options)
	if errors.As(err, new(problem.Error)) {
		return nil, fmt.Errorf("the mods do not load:\n%w", err)
	}
	return g, err
}

// playSteps goes in rounds: some actions, then the expectations that follow them.
func (s *stage) playSteps(steps []step) {
	for len(steps) > 0 && !s.over() {
		actions := prefix(steps, func(s step) bool { return !s.isExpectation() })
		expectations := prefix(steps[len(actions):], func(s step) bool {
			_, onlyNames := s.doer.(*find)
			return s.isExpectation() || onlyNames
		})
		s.allowFaults(expectations)
		round := len(actions) + len(expectations)
		for _, next := range steps[:round] {
			if !s.over() {
				s.playStep(next)
			}
		}
		s.forget()
		s.forgetTold()
		steps = steps[round:]
	}
}

func prefix(steps []step, belongs func(step) bool) []step {
	if end := slices.IndexFunc(steps, func(s step) bool { return !belongs(s) }); end >= 0 {
		return steps[:end]
	}
	return steps
}

func (s *stage) playStep(next step) {
	s.step = next
	s.Runtime.RenewBudgets() // handlers get a whole budget for each step
	if next.number == 1 {
		s.refuse(s.Land.LoadSpawn()) // a mod's generator would otherwise wait for the first tick
		s.Runtime.RenewBudgets()
	}
	next.do(s)
	s.Living.Settle()
	if s.mistakes.Failed() {
		s.failures = nil // they would only follow from the mistake
	}
	for _, p := range s.mistakes.Errors() {
		s.fail(problem.Place{File: p.File, Line: p.Line}, p.Message)
	}
	if !next.isExpectation() {
		s.pauseHere()
	}
}

func (s *stage) pauseHere() {
	s.serveClients()
	if s.pause == nil || s.over() {
		return
	}
	before := s.Game
	if g := s.pause(before, s.step.number); g == nil {
		s.Game, s.stopped = before, true
	} else if g != before {
		s.enter(g)
	}
}

func (s *stage) over() bool { return s.failed() || s.stopped }

func (s *stage) failed() bool { return len(s.failures) > 0 }

// at returns where the present step has this path of keys.
func (s *stage) at(path ...string) problem.Place { return s.step.node.Nearest(path...).Place }

func (s *stage) fail(at problem.Place, message string) {
	p := problem.Problem{File: at.File, Line: at.Line, Message: fmt.Sprintf("step %d: %s", s.step.number, message)}
	s.failures = append(s.failures, p.String())
}

// explain adds to the latest failure.
func (s *stage) explain(text string) {
	if text != "" {
		s.failures = append(s.failures, indent(text))
	}
}

// refuse records err, if there is one, as a mistake at this path of the step.
func (s *stage) refuse(err error, path ...string) bool {
	if err != nil {
		s.mistakes.Errorf(s.at(path...), "%v", err)
	}
	return err != nil
}

// sound reports whether everything that the step has named so far exists.
func (s *stage) sound() bool { return !s.mistakes.Failed() }

func (s *stage) lookUp(name string) (ecs.Entity, error) {
	e, known := s.entities[name]
	if known {
		return e, nil
	}
	advice := s.mistakes.Hint(name, maps.Keys(s.entities))
	if advice == "" {
		advice = "; name it in an earlier Spawn or Find"
	}
	return e, fmt.Errorf("unknown entity %q%s", name, advice)
}

// entity returns the entity with this name, which may have gone. No name is nobody.
func (s *stage) entity(name string, path ...string) ecs.Entity {
	if name == "" {
		return ecs.Nobody
	}
	e, err := s.lookUp(name)
	s.refuse(err, path...)
	return e
}

// present fails the step, with the reason, if the entity has gone.
func (s *stage) present(e ecs.Entity) bool {
	if !s.World.Alive(e) {
		s.fail(s.at(), fmt.Sprintf("%s has gone: %v", s.names[e], s.World.WhyGone(e)))
	}
	return s.World.Alive(e)
}

// checkFree allows a name to be used again only once its entity has gone.
func (s *stage) checkFree(name string) {
	if s.World.Alive(s.entities[name]) {
		s.refuse(fmt.Errorf("there is an entity named %q already; choose another name", name))
	}
}

func (s *stage) christen(e ecs.Entity, name string) { s.entities[name], s.names[e] = e, name }

// nameOf returns nil for nobody, and the handle of an entity that has no name.
func (s *stage) nameOf(e ecs.Entity) any {
	if e == ecs.Nobody {
		return nil
	}
	if name, named := s.names[e]; named {
		return name
	}
	return e.String()
}

func (s *stage) asset(kind, id string, path ...string) schema.Asset {
	asset, err := s.Assets.Resolve(kind, id)
	s.refuse(err, path...)
	return asset
}

// respell returns the id that a key of a map stands for, since keys match in any letter case.
func (s *stage) respell(kind, key string) string {
	if assets := s.Assets.Kind(kind); assets.Get(key) == nil {
		for _, id := range assets.IDs() {
			if strings.EqualFold(id, key) {
				return id
			}
		}
	}
	return key
}

// typ returns nil after recording a mistake.
func (s *stage) typ(role ecs.Role, name string, path ...string) *ecs.Type {
	typ, err := s.FindType(name, role, s.mod)
	s.refuse(err, path...)
	return typ
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
