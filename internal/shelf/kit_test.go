package shelf_test

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/living"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/shelf"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// fixture is a world with effects and a shelf.
type fixture struct {
	*ecs.World
	t      failer
	living *living.Binding
	shelf  *shelf.Shelf
}

var (
	roomy = ecs.Limits{Entities: 1 << 20, Archetypes: 1 << 10, Bytes: 1 << 30}
	venom = schema.AssetOf("Venom")
)

const venomTicks = 3000

// newFixture lets declare add types and systems.
func newFixture(t failer, declare func(*fixture)) *fixture {
	f := &fixture{World: ecs.NewWorld(ecs.Options{Workers: 1}), t: t}
	f.must(guest.DefineBuiltins(f.World))
	var err error
	f.living, err = living.New(f.World, living.Config{})
	f.must(err)
	f.must(f.AddPhase("Effects", f.living.Step))
	f.shelf = shelf.New(f.World, f.living)
	declare(f)
	f.must(f.Start())
	return f
}

func (f *fixture) startEffects() *fixture {
	catalog, _ := effects.NewCatalog(effects.Definitions{Effects: map[string]effects.Definition{"Venom": {Duration: venomTicks / 30}}}, tags.NewRegistry())
	f.must(f.living.Start(catalog, living.Limits{Entries: 1 << 20}))
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatalf("%v", err)
	}
}

func (f *fixture) step(ticks int) {
	for range ticks {
		f.living.Settle()
		f.living.Engine.BeginTick()
		f.Step()
	}
}

func (f *fixture) hash() uint64 { return f.Hash() + f.living.Engine.Hash() + f.shelf.Hash() }

func (f *fixture) poisoned(caster ecs.Entity, values ...ecs.Value) ecs.Entity {
	e := f.Spawn(append(values, f.living.Living.Value(abi.Living{}))...)
	_, err := f.living.Engine.Apply(effects.Application{Target: e, Effect: venom, Caster: caster})
	f.must(err)
	return e
}

func (f *fixture) take(key string) []ecs.Entity {
	f.t.Helper()
	entities, err := f.shelf.Take(key)
	f.must(err)
	return entities
}

// file is a save: the world and its effects whole, and the shelf by its changes.
type file struct {
	image    []byte
	segments [][]byte
	shelf    save.Memory
}

// capture returns what ends the save.
func (f *fixture) capture(into *file) (end func(commit bool)) {
	var image ecs.Image
	var next file
	var encoded bytes.Buffer
	f.Capture(&image)
	_, err := image.WriteTo(&encoded)
	snapshot, failure := f.living.Engine.Snapshot()
	f.must(errors.Join(err, failure))
	c := f.shelf.Capture()
	return func(commit bool) {
		f.must(snapshot.Encode(func(segment []byte) error {
			next.segments = append(next.segments, bytes.Clone(segment))
			return nil
		}))
		if commit {
			into.image, into.segments = encoded.Bytes(), next.segments
			f.must(c.Write(into.shelf))
		}
		c.Done(commit)
	}
}

// resume takes the place of startEffects.
func (f *fixture) resume(from *file) error {
	image, err := ecs.ParseImage(bytes.Clone(from.image))
	f.must(err)
	if _, err := f.Restore(image, ecs.RestoreOptions{}); err != nil {
		return err
	}
	f.must(f.startEffects().living.Resume(func(load func([]byte) error) (err error) {
		for _, segment := range from.segments {
			err = errors.Join(err, load(segment))
		}
		return err
	}))
	return f.shelf.Load(from.shelf)
}

func putNumber(field []byte, n int) { copy(field, binary.LittleEndian.AppendUint64(nil, uint64(n))) }
