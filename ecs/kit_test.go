package ecs_test

import (
	"errors"
	"testing"

	"github.com/modhost/modhost/ecs"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
)

type (
	number struct{ N int32 }
	marker struct{}
	link   struct{ To schema.Entity }
)

var errOnPurpose = errors.New("failed on purpose")

// fixture is a world that keeps its faults.
type fixture struct {
	*ecs.World
	t      interface{ Fatal(...any) }
	faults []ecs.Fault
}

func newFixture(t interface{ Fatal(...any) }, options ecs.Options) *fixture {
	f := &fixture{t: t}
	options.OnFault = func(fault ecs.Fault) { f.faults = append(f.faults, fault) }
	f.World = ecs.NewWorld(options)
	return f
}

func (f *fixture) must(err error) {
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) add(systems ...ecs.System) {
	for _, s := range systems {
		f.must(f.AddSystem(s))
	}
}

func (f *fixture) step(ticks int) {
	for range ticks {
		f.Step()
		f.must(f.Check())
	}
}

var roomy = ecs.Limits{Entities: 1e6, Archetypes: 1000, Bytes: 1 << 30}

func (f *fixture) owner(name string, limits ecs.Limits) *ecs.Owner {
	o, err := f.NewOwner(name, limits, nil)
	f.must(err)
	return o
}

func valueOf[T any](t *testing.T, w *fixture, c ecs.Component[T], e ecs.Entity) T {
	t.Helper()
	value, err := c.Of(w.World, e)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func nothing(*ecs.Tick) {}

func columns(access ...ecs.Access) []ecs.Access { return access }
