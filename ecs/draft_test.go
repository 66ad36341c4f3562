package ecs_test

import (
	"errors"
	"testing"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// version declares one owner's types and systems in a world or a draft.
type version func(w *ecs.World, o *ecs.Owner)

func (f *fixture) declare(w *ecs.World, limits ecs.Limits, v version) {
	o, err := w.NewOwner("mod", limits, nil)
	f.must(err)
	v(w, o)
	f.must(w.Start())
}

func (f *fixture) reload(limits ecs.Limits, v version) error {
	d := f.Draft()
	f.declare(d, limits, v)
	return f.Adopt(d)
}

func (f *fixture) starting(run func(*ecs.Tick)) version {
	return func(w *ecs.World, o *ecs.Owner) {
		f.must(w.AddSystem(ecs.System{Name: "init", Owner: o, On: ecs.Startup(), Run: run}))
	}
}

func defining[T any](f *fixture, former string, names ...string) version {
	return func(w *ecs.World, o *ecs.Owner) {
		for _, name := range names {
			layout, err := schema.Of(name, *new(T))
			f.must(err)
			_, err = w.Define(ecs.TypeSpec{Schema: layout, Owner: o, Former: former})
			f.must(err)
		}
	}
}

func TestAStartupSystemLandsOnceWhateverReloadsHappen(t *testing.T) {
	w, runs := newFixture(t, ecs.Options{}), 0
	w.declare(w.World, roomy, w.starting(func(t *ecs.Tick) { t.Fail(errOnPurpose) }))
	w.step(2)
	mended := w.starting(func(*ecs.Tick) { runs++ })
	w.must(w.reload(roomy, mended))
	d := w.Draft()
	w.step(1) // it runs while the next draft is being filled in
	w.declare(d, roomy, mended)
	w.must(w.Adopt(d))
	if w.step(2); runs != 1 || len(w.faults) != 1 {
		t.Errorf("it ran %d times, after %d faults", runs, len(w.faults))
	}
}

func TestARenameWinsOverADroppedTypeOfThatName(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	w.declare(w.World, roomy, defining[number](w, "", "Mana", "Energy"))
	e := w.Spawn(w.Type("Mana").ValueBytes([]byte{7, 0, 0, 0}))
	w.must(w.reload(roomy, defining[number](w, "", "Mana")))
	for range 2 {
		w.must(w.reload(roomy, defining[number](w, "Mana", "Energy")))
		if value, ok := w.Bytes(e, w.Type("Energy")); !ok || value[0] != 7 {
			t.Errorf("Energy is %v", value)
		}
	}
}

func TestARenamedTypeHasItsDataAfterARollback(t *testing.T) {
	w := newFixture(t, ecs.Options{})
	renamed := defining[number](w, "Mana", "Energy")
	w.declare(w.World, roomy, renamed)
	e := w.Spawn(w.Type("Energy").ValueBytes([]byte{7, 0, 0, 0}))
	w.must(w.reload(roomy, defining[number](w, "", "Mana")))
	var image ecs.Image
	w.Capture(&image)
	w.must(w.reload(roomy, renamed))
	restarted := newFixture(t, ecs.Options{})
	restarted.declare(restarted.World, roomy, renamed)
	_, err := restarted.Restore(&image, ecs.RestoreOptions{})
	w.must(err)
	for _, w := range []*fixture{w, restarted} {
		if value, ok := w.Bytes(e, w.Type("Energy")); !ok || value[0] != 7 {
			t.Errorf("Energy is %v", value)
		}
	}
}

func TestAMigrationCannotPassTheStorageLimit(t *testing.T) {
	w, limits := newFixture(t, ecs.Options{}), ecs.Limits{Bytes: 10 << 10}
	w.declare(w.World, limits, defining[number](w, "", "C"))
	for range 11 {
		w.Spawn(w.Type("C").ValueBytes(nil))
	}
	if err := w.reload(limits, defining[kilobyte](w, "", "C")); !errors.Is(err, ecs.ErrStorage) || w.Type("C").Schema().Size != 4 {
		t.Errorf("got %v", err)
	}
}

func TestAChangedQueryCarriesOnAfterAReload(t *testing.T) {
	w := newFixture(t, ecs.Options{BatchRows: 2})
	c, seen := ecs.NewComponent[number](w.World, "c"), 0
	watching := func(d *ecs.World, o *ecs.Owner) {
		w.must(d.AddSystem(ecs.System{Name: "watch", Owner: o, Changed: []ecs.Typed{c}, Run: func(t *ecs.Tick) {
			for batch := range t.Batches {
				seen += batch.Rows
			}
		}}))
	}
	w.declare(w.World, roomy, watching)
	for range 5 {
		w.Spawn(c.Value(number{}))
	}
	w.step(1)
	w.must(w.reload(roomy, watching))
	w.Spawn(c.Value(number{}))
	if w.step(2); seen != 5+1 {
		t.Errorf("it saw %d rows", seen)
	}
}
