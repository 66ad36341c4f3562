package shelf_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/shelf"
	"github.com/modhost/modhost/schema"
)

type pet struct {
	Master ecs.Entity
	Name   schema.Text[[8]byte]
	Tame   bool
	Weight float32
}

func TestLeavingIsNoDeathAndKeepsOnlyWhatIsSaved(t *testing.T) {
	var (
		cache   ecs.Component[struct{ N int32 }]
		pointer ecs.Component[struct{ S string }]
		reasons []ecs.Reason
	)
	f := newFixture(t, func(f *fixture) {
		cache, pointer = ecs.NewComponent[struct{ N int32 }](f.World, "Cache", ecs.Unsaved), ecs.NewComponent[struct{ S string }](f.World, "Pointer")
		f.must(f.AddSystem(ecs.System{Name: "observe", On: ecs.Observe(cache), Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				reasons = append(reasons, chunk.Reasons()...)
			}
		}}))
		for _, event := range []string{"EffectRemoved", "Died"} {
			f.must(f.AddSystem(ecs.System{Name: event, On: ecs.Handle(f.Type(event)), Run: func(*ecs.Tick) { t.Errorf("%s was sent", event) }}))
		}
	}).startEffects()
	e := f.poisoned(ecs.Nobody, cache.Value(struct{ N int32 }{7}), pointer.Value(struct{ S string }{"seven"}))
	f.shelf.Put("key", e)
	if f.step(2); f.Alive(e) || f.WhyGone(e).Reason != ecs.ReasonUnload || !f.shelf.Has("key") {
		t.Errorf("it has not left: %v", f.WhyGone(e))
	}
	for range 5000 {
		f.must(f.Despawn(f.Spawn()))
	}
	if gone := f.WhyGone(e); gone.Recent || gone.Reason != ecs.ReasonUnload {
		t.Errorf("much later: %v", gone)
	}
	f.take("key")
	f.step(1)
	n, errN := cache.Of(f.World, e)
	s, errS := pointer.Of(f.World, e)
	if n.N != 0 || s.S != "" || errors.Join(errN, errS) != nil || !slices.Equal(reasons, []ecs.Reason{ecs.ReasonSpawn, ecs.ReasonUnload, ecs.ReasonLoad}) {
		t.Errorf("it came back with %v and %v, after %v: %v", n, s, reasons, errors.Join(errN, errS))
	}
}

func TestTheShelfIsNoWayRoundALimit(t *testing.T) {
	for want, limits := range map[string]ecs.Limits{
		"Entities": {Entities: 3, Archetypes: 9, Bytes: 1 << 20}, "StorageBytes": {Entities: 9, Archetypes: 9, Bytes: 3 * 24},
	} {
		var pets *ecs.Query
		f := newFixture(t, func(f *fixture) {
			owner, err := f.NewOwner("mod", limits, nil)
			f.must(err)
			layout, _ := schema.Of("Pet", pet{})
			typ, err := f.Define(ecs.TypeSpec{Schema: layout, Owner: owner})
			f.must(err)
			bundle := f.Bundle(typ.ValueBytes(nil))
			f.must(f.AddSystem(ecs.System{Name: "breed", Owner: owner, Run: func(t *ecs.Tick) { t.Spawn(bundle, ecs.ReasonSpawn) }}))
			pets = f.Query(ecs.Has(typ))
		}).startEffects()
		for range 6 {
			f.step(1)
			for chunk := range pets.Chunks {
				f.shelf.Put("key", slices.Clone(chunk.Entities())...)
			}
		}
		if f.shelf.Len() != 3 {
			t.Errorf("under the limit %s, the mod made %d entities", want, f.shelf.Len())
		}
	}
}

// savedPets has two entities under "key" in a save, and none of their bytes in memory.
func savedPets(t failer) (f *fixture, saved save.Memory, parcelKey string) {
	var pets ecs.Component[pet]
	var feed ecs.Event[abi.Position]
	var hungry ecs.Entity
	f = newFixture(t, func(f *fixture) {
		pets, feed = ecs.NewComponent[pet](f.World, "Pet"), ecs.NewEvent[abi.Position](f.World, "Feed")
		f.must(f.AddSystem(ecs.System{Name: "feed", On: ecs.Startup(), Run: func(t *ecs.Tick) { feed.SendAfter(t, 9, hungry, abi.Position{X: 1}) }}))
	}).startEffects()
	to := &file{shelf: save.Memory{}}
	f.must(f.shelf.Load(to.shelf))
	master := f.Spawn()
	hungry = f.poisoned(master, pets.Value(pet{master, schema.TextOf[[8]byte]("Rex"), true, 2.5}))
	f.step(1)
	f.shelf.Put("key", master, hungry)
	f.capture(to)(true)
	keys, _ := to.shelf.Keys("parcel/")
	return f, to.shelf, keys[0]
}

func TestASavedParcelStandsAlone(t *testing.T) {
	_, saved, key := savedPets(t)
	entities, err := shelf.ReadParcel(saved[key])
	if err != nil || len(entities) != 2 {
		t.Fatal(entities, err)
	}
	master, rex := entities[0], entities[1]
	want := pet{master.Entity, schema.TextOf[[8]byte]("Rex"), true, 2.5}
	if got := rex.Values[1]; got.Schema.Name != "Pet" || !got.Schema.Equal(got.Row, schema.Bytes(&want)) || rex.Values[2].Ticks != 9 ||
		master.Stats != nil || rex.Stats.Effects[0].Caster != master.Entity {
		t.Errorf("it holds %+v", entities)
	}
}

func TestADamagedParcelIsNeverReplaced(t *testing.T) {
	f, saved, key := savedPets(t)
	good := saved[key]
	saved[key] = good[:len(good)-1]
	if _, err := f.shelf.Take("key"); err == nil || !strings.Contains(err.Error(), `"key"`) || f.Len() != 0 {
		t.Fatalf("%d entities came back: %v", f.Len(), err)
	}
	f.shelf.Put("key", f.Spawn())
	if f.capture(&file{shelf: saved})(true); !bytes.Equal(saved[key], good[:len(good)-1]) {
		t.Error("it was saved over")
	}
	if saved[key] = good; len(f.take("key")) != 3 {
		t.Error("they did not all return once it was mended")
	}
	delete(saved, key)
	if newFixture(t, func(*fixture) {}).shelf.Load(saved) == nil {
		t.Error("a save that lacks a parcel was loaded")
	}
}

// recorder notes which keys a capture changes.
type recorder struct{ keys []string }

func (r *recorder) Put(key string, _ []byte) error { return r.Delete(key) }

func (r *recorder) Delete(key string) error {
	r.keys = append(r.keys, key)
	return nil
}

func TestASaveWritesOnlyWhatChanged(t *testing.T) {
	f, _, _ := savedPets(t)
	f.shelf.Put("brief", f.Spawn())
	f.take("brief")
	f.shelf.Put("new", f.Spawn())
	var written recorder
	if f.must(f.shelf.Capture().Write(&written)); !slices.Equal(written.keys, []string{"parcel/new#3", "totals"}) {
		t.Errorf("it wrote %q", written.keys)
	}
}

func FuzzParcel(f *testing.F) {
	_, saved, key := savedPets(f)
	line, data, _ := bytes.Cut(saved[key], []byte{'\n'})
	f.Add(line, data)
	f.Add(line, slices.Concat(data, data))
	f.Fuzz(func(t *testing.T, line, data []byte) {
		w, saved, key := savedPets(t)
		saved[key] = slices.Concat(line, []byte{'\n'}, data)
		_, _ = shelf.ReadParcel(saved[key])
		before := w.hash()
		entities, err := w.shelf.Take("key")
		if len(entities) != w.Len() || err != nil && (w.hash() != before || !w.shelf.Has("key")) {
			t.Errorf("a failure changed the world: %v", err)
		}
		w.step(10)
		w.must(w.Check())
		w.shelf.Put("again", entities...)
		w.take("again")
	})
}
