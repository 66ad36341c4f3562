package ecs_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

func (f *fixture) image() []byte {
	var im ecs.Image
	f.Capture(&im)
	var out bytes.Buffer
	_, err := im.WriteTo(&out)
	f.must(err)
	return out.Bytes()
}

func (f *fixture) tryRestore(data []byte, options ecs.RestoreOptions) ([]ecs.Change, error) {
	im, err := ecs.ParseImage(slices.Clone(data))
	if err != nil {
		return nil, err
	}
	return f.Restore(im, options)
}

func (f *fixture) restore(data []byte) string {
	changes, err := f.tryRestore(data, ecs.RestoreOptions{})
	f.must(err)
	f.must(f.Check())
	return fmt.Sprint(changes)
}

// busy is a world that uses all that an image must keep, and writes down what its systems see.
type busy struct {
	*fixture
	seen []string
}

// newBusy defines its types in an order that depends on shuffle, as a reload or an upgrade would leave them.
func newBusy(t interface{ Fatal(...any) }, seed, shuffle uint64) *busy {
	b := &busy{fixture: newFixture(t, ecs.Options{Workers: 1})}
	w, names := b.World, []string{"a", "b", "c", "d"}
	rand.New(rand.NewPCG(shuffle, 0)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	components := map[string]ecs.Component[number]{}
	for _, name := range names {
		components[name] = ecs.NewComponent[number](w, name)
	}
	slices.Sort(names)
	ring, total := ecs.NewEvent[number](w, "ring"), ecs.NewResource[number](w, "total")
	owner := b.owner("mod", ecs.Limits{Entities: 30, Archetypes: 9, Bytes: 3000})
	pair, all := w.Bundle(components["a"].Value(number{}), components["b"].Value(number{})), w.Query(ecs.Any())
	w.SpawnBundle(pair, ecs.ReasonSpawn)
	all.Count()
	note := func(s ecs.System) {
		s.Owner, s.Run = owner, func(t *ecs.Tick) {
			for c := range t.Chunks {
				b.seen = append(b.seen, fmt.Sprint(s.Name, t.Now(), t.Delivery(), c.Entities()))
			}
		}
		b.add(s)
	}
	for i, name := range names {
		note(ecs.System{Name: "observe " + name, On: ecs.Observe(components[name])})
		note(ecs.System{Name: "changed " + name, Changed: []ecs.Typed{components[name]}, Every: 1 + 2*i})
	}
	note(ecs.System{Name: "rung", On: ecs.OwnOutcome(ring)})
	b.add(ecs.System{Name: "once", On: ecs.Startup(), Run: func(*ecs.Tick) { b.seen = append(b.seen, "once") }},
		ecs.System{Name: "fails once", On: ecs.Startup(), Run: func(t *ecs.Tick) { t.Fail(errOnPurpose) }},
		ecs.System{Name: "play", Owner: owner, Uses: columns(ecs.Write(total)), Run: func(t *ecs.Tick) {
			random, entities := rand.New(rand.NewPCG(seed, t.Now())), []ecs.Entity{t.Spawn(pair, ecs.ReasonSpawn)}
			for c := range all.Chunks {
				entities = append(entities, c.Entities()...)
			}
			total.In(t).N += int32(len(entities))
			for range 6 {
				e, c := entities[random.IntN(len(entities))], components[names[random.IntN(len(names))]]
				switch random.IntN(6) {
				case 0:
					t.Despawn(e, ecs.ReasonRemove)
				case 1:
					t.Remove(e, c)
				case 2:
					ring.SendAfter(t, random.Uint32N(9), e, number{1})
				case 3:
					t.Clone(e, ecs.ReasonSpawn)
				default:
					c.Put(t, e, number{random.Int32N(2)})
				}
			}
		}})
	b.must(w.Start())
	return b
}

func (b *busy) story(ticks int) []string {
	b.seen, b.faults = nil, nil
	b.step(ticks)
	for _, f := range b.faults {
		b.seen = append(b.seen, fmt.Sprint(f.System, f.Tick, f.Err))
	}
	for index := range ecs.Entity(20) {
		b.seen = append(b.seen, b.WhyGone(1<<32|index).Error())
	}
	return append(b.seen, fmt.Sprint(b.Hash()))
}

func TestARestoredWorldDoesWhatTheOriginalDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		original := newBusy(t, seed, 0)
		var restored *busy
		for from := original; len(original.seen) == 0 || rapid.Bool().Draw(t, "again"); from = restored {
			restored = newBusy(t, seed, rapid.Uint64().Draw(t, "shuffle"))
			original.Settle()
			saved := from.image()
			if changes := restored.restore(saved); changes != "[]" || !bytes.Equal(restored.image(), saved) {
				t.Fatalf("restoring changed %s, and the image to\n%s\nfrom\n%s", changes, restored.image(), saved)
			}
			ticks := rapid.IntRange(0, 25).Draw(t, "ticks")
			if want, got := original.story(ticks), restored.story(ticks); !slices.Equal(got, want) {
				t.Fatalf("the restored world saw\n%q\nand the original\n%q", got, want)
			}
		}
	})
}

func busyImage(t testing.TB, ticks int) []byte {
	b := newBusy(t, 1, 0)
	b.step(ticks)
	b.Pack(b.SpawnedBy("")[:min(1, len(b.SpawnedBy("")))], func(*ecs.Packing) {})
	b.Pack(b.SpawnedBy("mod")[:min(ticks, 2)], func(*ecs.Packing) {})
	return b.image()
}

// checkHarmless demands that an image is refused, or gives a sound world that can be saved and restored again.
func checkHarmless(t *testing.T, data []byte) {
	if im, err := ecs.ParseImage(slices.Clone(data)); err == nil {
		for range im.Entities {
		}
	}
	b := newBusy(t, 1, 0)
	if _, err := b.tryRestore(data, ecs.RestoreOptions{}); err == nil {
		b.step(3)
		newBusy(t, 1, 0).restore(b.image())
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(busyImage(f, 0))
	f.Add(busyImage(f, 9))
	f.Fuzz(checkHarmless)
}

func TestNoOneNumberOrByteMakesAnImageHarmful(t *testing.T) {
	if testing.Short() {
		t.Skip("restores thousands of worlds")
	}
	data := busyImage(t, 9)
	index := bytes.IndexByte(data, '\n')
	for _, at := range regexp.MustCompile(`[0-9]+|false|null`).FindAllIndex(data[:index], -1) {
		for _, other := range []string{"-1", "0", "1", "2", "9", "9223372036854775807", "true", "null"} {
			checkHarmless(t, slices.Concat(data[:at[0]], []byte(other), data[at[1]:]))
		}
	}
	for at := index; at < len(data); at++ {
		flipped := slices.Clone(data)
		flipped[at] ^= 1 << (at % 3)
		checkHarmless(t, flipped)
	}
}

func TestAnImageHoldsNoPaddingNaNPayloadsOrUnsavedValues(t *testing.T) {
	type padded struct {
		Flag bool
		F    float32
	}
	type boxed struct{ Text string }
	build := func(noise byte) (*fixture, func(ecs.Entity) string) {
		w := newFixture(t, ecs.Options{})
		plain, cache, box := ecs.NewComponent[padded](w.World, "plain"), ecs.NewComponent[number](w.World, "cache", ecs.Unsaved), ecs.NewComponent[boxed](w.World, "box")
		event, kept, scratch := ecs.NewEvent[padded](w.World, "event"), ecs.NewResource[padded](w.World, "kept"), ecs.NewResource[number](w.World, "scratch", ecs.Unsaved)
		row := []byte{1, noise, noise, noise, noise, 0, 0xc0, 0x7f}
		w.add(ecs.System{Name: "send", Changed: []ecs.Typed{plain, cache}, Run: func(t *ecs.Tick) { t.SendBytes(ecs.Nobody, event.Type(), row, 9) }})
		w.Spawn(plain.Type().ValueBytes(row), cache.Value(number{int32(noise)}), box.Value(boxed{fmt.Sprint(noise)}))
		w.Set(kept.Type().ValueBytes(row))
		w.Set(scratch.Value(number{int32(noise)}))
		return w, func(e ecs.Entity) string {
			return fmt.Sprint(valueOf(t, w, plain, e), valueOf(t, w, cache, e), valueOf(t, w, box, e), scratch.Of(w.World))
		}
	}
	a, _ := build(1)
	b, _ := build(2)
	a.step(1)
	b.step(1)
	if !bytes.Equal(a.image(), b.image()) || a.Hash() != b.Hash() {
		t.Errorf("the images or hashes differ:\n%q\n%q", a.image(), b.image())
	}
	c, describe := build(3)
	c.restore(a.image())
	if got, want := describe(1<<32), fmt.Sprint(padded{true, float32(math.NaN())}, number{}, boxed{}, number{3}); got != want || c.Hash() != a.Hash() {
		t.Errorf("restored %s, want %s", got, want)
	}
}

func TestTheProgramsOwnTypesMigrateOrLieDormant(t *testing.T) {
	first := newFixture(t, ecs.Options{})
	type before struct{ HP, Junk int16 }
	e := first.Spawn(ecs.NewComponent[before](first.World, "Life").Value(before{7, 1}))
	saved := first.image()
	for range 3 {
		without := newFixture(t, ecs.Options{})
		without.restore(saved)
		if saved = without.image(); without.Hash() != first.Hash() {
			t.Fatal("a type that is not defined has lost its data")
		}
	}

	type after struct{ Added, Points float32 }
	upgrade := func(discards ...string) (*fixture, ecs.Component[after]) {
		w := newFixture(t, ecs.Options{})
		return w, ecs.NewComponent[after](w.World, "Health", func(spec *ecs.TypeSpec) {
			spec.Former, spec.Renames, spec.Discards = "Life", map[string]string{"Points": "HP"}, discards
		})
	}
	lossy, _ := upgrade()
	if _, err := lossy.tryRestore(saved, ecs.RestoreOptions{}); err == nil || !strings.Contains(err.Error(), `field "Junk" of Health is gone`) {
		t.Errorf("losing a field gave %v", err)
	}
	w, health := upgrade("Junk")
	changed, hooked := 0, ""
	w.add(ecs.System{Name: "changes", Changed: []ecs.Typed{health}, Run: func(*ecs.Tick) { changed++ }})
	w.Watch(health, func(_ ecs.Entity, reason ecs.Reason) { hooked += reason.String() })
	w.Spawn(health.Value(after{}))
	if changes := w.restore(saved); !strings.Contains(changes, `field "HP" is now "Points"`) {
		t.Errorf("the changes are %s", changes)
	}
	if w.step(2); valueOf(t, w, health, e) != (after{0, 7}) || changed != 1 || hooked != "SpawnUnloadLoad" || w.Len() != 1 {
		t.Errorf("it has %v, was changed %d times, and its hook heard %s", valueOf(t, w, health, e), changed, hooked)
	}
}

func TestPackedEntitiesOutlastRestoresAndPurges(t *testing.T) {
	define := func(w *fixture, defaults any) *ecs.Type {
		s, err := schema.OfType("mod/Thing", reflect.TypeOf(defaults))
		w.must(err)
		typ, err := w.Define(ecs.TypeSpec{Schema: s, Owner: w.owner("mod", roomy)})
		w.must(err)
		return typ
	}
	first := newFixture(t, ecs.Options{})
	thing := define(first, number{}).ValueBytes([]byte{5, 0, 0, 0})
	shelved, bare := first.Spawn(thing), first.Spawn(thing)
	shared := first.Spawn(thing, first.NonTicking.Value(struct{}{}))
	var packed []byte
	first.Pack([]ecs.Entity{shelved}, func(p *ecs.Packing) { packed = slices.Clone(p.Bytes) })
	unpack := func(w *fixture) {
		p, err := w.PackedReader().Read(packed)
		w.must(err)
		w.Unpack(p, nil)
		w.must(w.Check())
	}

	wide, wider := newFixture(t, ecs.Options{}), newFixture(t, ecs.Options{})
	define(wide, struct{ N int64 }{})
	wide.restore(first.image())
	typ := define(wider, struct{ M, N int64 }{})
	wider.restore(wide.image())
	unpack(wider)
	if got, _ := wider.Bytes(shelved, typ); !bytes.Equal(got, schema.SliceBytes([]int64{0, 5})) {
		t.Errorf("it came back as %v", got)
	}

	without, purged := newFixture(t, ecs.Options{}), newFixture(t, ecs.Options{})
	without.restore(wide.image())
	if values, entities := without.Purge("mod"); values["mod/Thing"] != 3 || entities != 1 {
		t.Errorf("purged %v and %d entities", values, entities)
	}
	typ = define(purged, number{})
	purged.restore(without.image())
	if unpack(purged); purged.Alive(bare) || !purged.Alive(shared) || !purged.Alive(shelved) || purged.Query(ecs.Has(typ)).Count() > 0 {
		t.Error("the purge left the wrong entities or components")
	}
}
