package effects_test

import (
	"encoding/json"
	"testing"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

const (
	hero schema.Entity = 1<<32 | iota
	witch
)

var id = schema.AssetOf

type failer interface {
	Helper()
	Fatal(...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newEngine(t failer, defs Definitions, config Config) *Engine {
	t.Helper()
	catalog, problems := NewCatalog(defs, tags.NewRegistry())
	if catalog == nil {
		t.Fatal(problems)
	}
	g, err := New(catalog, config)
	check(t, err)
	return g
}

// parse lays definitions written as JSON over a few stats and causes.
func parse(t failer, text string) Definitions {
	t.Helper()
	defs := Definitions{
		Stats:  map[string]StatDefinition{"Strength": {InitialValue: 10, Max: new(1000.0)}, "Luck": {}},
		Causes: map[string]CauseDefinition{"Elemental": {}, "Fire": {Inherits: "Elemental"}, "Poison": {}},
	}
	check(t, json.Unmarshal([]byte(text), &defs))
	return defs
}

// fixture is an engine with a hero and a witch in it. Its helpers act on the hero.
type fixture struct {
	*Engine
	t testing.TB
}

func newFixture(t testing.TB, defs Definitions, config Config) fixture {
	t.Helper()
	g := newEngine(t, defs, config)
	check(t, g.Spawn(hero, Spawn{}))
	check(t, g.Spawn(witch, Spawn{}))
	return fixture{g, t}
}

func withEffects(t testing.TB, effects string) fixture {
	t.Helper()
	return newFixture(t, parse(t, `{"Effects": {`+effects+`}}`), Config{})
}

func (f fixture) apply(effects ...string) (last Result) {
	f.t.Helper()
	for _, effect := range effects {
		var err error
		last, err = f.Apply(Application{Target: hero, Effect: id(effect), Caster: witch})
		check(f.t, err)
	}
	return last
}

func (f fixture) hit(cause string, amount float64) {
	f.t.Helper()
	_, err := f.Damage(Hit{Target: hero, Cause: id(cause), Amount: amount})
	check(f.t, err)
}

func (f fixture) run(ticks int) {
	for range ticks {
		f.Tick()
	}
}

func (f fixture) stat(name string) StatValue {
	f.t.Helper()
	value, err := f.Stat(hero, id(name))
	check(f.t, err)
	return value
}

func (f fixture) instance(effect string) Instance {
	in, _ := f.Instance(hero, id(effect))
	return in
}

func expect[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
