package shelf_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/schema"
)

// field keeps its id through renames. Wandered says that its default has changed, after which a needless refusal is allowed.
type field struct {
	id, initial int
	name        string
	kind        schema.Kind
	wandered    bool
}

// mod has one component and one event, with the same fields.
type mod struct {
	absent       bool
	name, former string
	fields       []field
	renames      map[string]string
	discards     []string
}

func (m mod) row(values map[int]int) []byte {
	row := make([]byte, 8*len(m.fields))
	for i, f := range m.fields {
		value, set := values[f.id]
		if !set {
			value = f.initial
		}
		putNumber(row[8*i:][:f.kind.Size()], value)
	}
	return row
}

// declare also has a system send, a little later, each event that is in outbox.
func (s *simulation) declare(w *ecs.World, m mod) {
	if m.absent {
		return
	}
	owner, err := w.NewOwner("mod", roomy, nil)
	s.must(err)
	var event *ecs.Type
	for role, suffix := range []string{ecs.RoleComponent: "", ecs.RoleEvent: "Event"} {
		layout := &schema.Schema{Name: m.name + suffix, Size: 8 * len(m.fields), Default: m.row(nil)}
		for i, f := range m.fields {
			layout.Fields = append(layout.Fields, schema.Field{Name: f.name, Kind: f.kind, Offset: 8 * i, Count: 1})
		}
		s.must(layout.Check())
		event, err = w.Define(ecs.TypeSpec{Schema: layout, Role: ecs.Role(role), Owner: owner, Former: m.former + suffix, Renames: m.renames, Discards: m.discards})
		s.must(err)
	}
	s.must(w.AddSystem(ecs.System{Name: "send", Owner: owner, Run: func(t *ecs.Tick) {
		for _, e := range s.outbox {
			t.SendBytes(e, event, m.row(s.entities[e].values), uint32(s.entities[e].alarm))
		}
	}}))
}

type entity struct {
	values    map[int]int
	caster    ecs.Entity
	venomLeft int
	// alarm is the ticks until its delayed event, which has its values, or 0.
	alarm int
}

// state is the model.
type state struct {
	mod      mod
	entities map[ecs.Entity]entity
	keys     map[string][]ecs.Entity
	// hash is set in a copy that was saved.
	hash uint64
}

func (s state) clone() state {
	s.entities, s.keys = maps.Clone(s.entities), maps.Clone(s.keys)
	for e, was := range s.entities {
		was.values = maps.Clone(was.values)
		s.entities[e] = was
	}
	return s
}

func (s state) present() []ecs.Entity {
	shelved := slices.Concat(slices.Collect(maps.Values(s.keys))...)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.entities)), func(e ecs.Entity) bool { return slices.Contains(shelved, e) })
}

type simulation struct {
	*fixture
	state
	file    *file
	saved   *state
	endSave func(commit bool)
	outbox  []ecs.Entity
	ids     int
}

var (
	integers = []schema.Kind{schema.KindInt8, schema.KindInt16, schema.KindInt32, schema.KindInt64}
	anyKey   = rapid.SampledFrom([]string{"a", "b#1", "", "parcel/"})
	small    = rapid.IntRange(0, 2)
)

// evolve draws the mod's next version, and returns the fields whose values it cannot keep.
func (s *simulation) evolve(t *rapid.T) (next mod, lost []field) {
	next = mod{name: s.mod.name, fields: slices.Clone(s.mod.fields), renames: map[string]string{}}
	s.ids++
	fresh := field{id: s.ids, name: fmt.Sprint("f", s.ids), kind: rapid.SampledFrom(integers).Draw(t, "kind"), initial: small.Draw(t, "default")}
	change := rapid.SampledFrom([]string{"add", "add", "remove", "rename", "retype", "default", "reverse", "rename type", "leave", "none"}).Draw(t, "change")
	switch {
	case change == "leave":
		next.absent = true
	case change == "rename type":
		next.name, next.former = fmt.Sprint("T", s.ids), s.mod.name
	case change == "add" || len(next.fields) == 0:
		next.fields = append(next.fields, fresh)
	default:
		i := rapid.IntRange(0, len(next.fields)-1).Draw(t, "field")
		switch f := &next.fields[i]; change {
		case "remove":
			lost = append(lost, *f)
			next.fields = slices.Delete(next.fields, i, i+1)
		case "rename":
			next.renames[fresh.name], f.name = f.name, fresh.name
		case "retype":
			if fresh.kind.Size() < f.kind.Size() {
				lost, f.id, f.wandered = append(lost, *f), fresh.id, false
			}
			f.kind = fresh.kind
		case "default":
			f.initial, f.wandered = fresh.initial, true
		case "reverse":
			slices.Reverse(next.fields)
		}
	}
	if len(lost) > 0 && rapid.Bool().Draw(t, "declared") {
		next.discards, lost = []string{lost[0].name}, nil
	}
	return next, lost
}

// judge checks the outcome of a change of mods, and follows it if it was allowed.
func (s *simulation) judge(t *rapid.T, next mod, lost []field, err error) bool {
	must, may := false, false
	for _, f := range lost {
		for _, e := range s.entities {
			must = must || e.values[f.id] != f.initial
			may = must || f.wandered
		}
	}
	if err == nil && must || err != nil && !may {
		t.Fatalf("dropping %+v gave: %v", lost, err)
	}
	if err != nil {
		return false
	}
	s.mod = next
	for _, e := range s.entities {
		for _, f := range next.fields {
			if _, had := e.values[f.id]; !had {
				e.values[f.id] = f.initial
			}
		}
	}
	return true
}

func (s *simulation) reload(t *rapid.T) {
	next, lost := s.evolve(t)
	draft := s.Draft()
	s.declare(draft, next)
	s.must(draft.Start())
	s.judge(t, next, lost, s.Adopt(draft))
}

// crash goes back to the last save, with mods that may have changed.
func (s *simulation) crash(t *rapid.T) {
	if s.saved == nil {
		t.Skip()
	}
	s.state, s.endSave = s.saved.clone(), nil
	start := func(m mod) error {
		s.fixture = newFixture(t, func(f *fixture) { s.declare(f.World, m) })
		return s.resume(s.file)
	}
	if next, lost := s.evolve(t); rapid.Bool().Draw(t, "upgrade") && s.judge(t, next, lost, start(next)) {
		return
	}
	if s.must(start(s.mod)); s.fixture.hash() != s.state.hash {
		t.Fatalf("the hash is not that of the save")
	}
}

func (s *simulation) saveStep(t *rapid.T) {
	before := s.fixture.hash()
	if s.endSave == nil {
		then, end := s.clone(), s.capture(s.file)
		then.hash = before
		s.endSave = func(commit bool) {
			if end(commit); commit {
				s.saved = &then
			}
		}
		if rapid.Bool().Draw(t, "slow") {
			return
		}
	}
	s.endSave(small.Draw(t, "outcome") > 0)
	if s.endSave = nil; s.fixture.hash() != before {
		t.Fatalf("saving changed the hash")
	}
}

func (s *simulation) spawn(t *rapid.T) {
	if s.mod.absent {
		t.Skip()
	}
	made := entity{values: map[int]int{}, venomLeft: venomTicks, caster: rapid.SampledFrom(append(s.present(), ecs.Nobody)).Draw(t, "caster")}
	for _, f := range s.mod.fields {
		made.values[f.id] = rapid.SampledFrom([]int{f.initial, f.initial, 1, -100}).Draw(t, "value")
	}
	e := s.poisoned(made.caster, s.Type(s.mod.name).ValueBytes(s.mod.row(made.values)))
	if _, taken := s.entities[e]; taken {
		t.Fatalf("two entities have the handle %v", e)
	}
	if s.entities[e] = made; rapid.Bool().Draw(t, "alarm") {
		made.alarm = 1 + rapid.IntRange(1, 5).Draw(t, "delay")
		s.entities[e], s.outbox = entity{made.values, made.caster, made.venomLeft, made.alarm - 1}, []ecs.Entity{e}
		s.step(1)
		s.entities[e], s.outbox = made, nil
		s.age()
	}
}

func (s *simulation) age() {
	for _, e := range s.present() {
		aged := s.entities[e]
		if aged.venomLeft--; !s.mod.absent {
			aged.alarm = max(0, aged.alarm-1)
		}
		s.entities[e] = aged
	}
}

func (s *simulation) some(t *rapid.T) []ecs.Entity {
	return slices.DeleteFunc(s.present(), func(ecs.Entity) bool { return rapid.Bool().Draw(t, "spared") })
}

func (s *simulation) check(t *rapid.T) {
	s.must(s.Check())
	present, alarms := s.present(), map[ecs.Entity]ecs.Delayed{}
	if s.Len() != len(present) || s.shelf.Len() != len(s.entities)-len(present) || !slices.Equal(s.shelf.Keys(), slices.Sorted(maps.Keys(s.keys))) {
		t.Fatalf("%d entities are in the world and %d under %q; want %v and %v", s.Len(), s.shelf.Len(), s.shelf.Keys(), present, s.keys)
	}
	for d := range s.Delayed {
		alarms[d.To] = d
	}
	for _, e := range present {
		want := s.entities[e]
		caster := want.caster
		if !slices.Contains(present, caster) {
			caster = ecs.Nobody
		}
		if in, _ := s.living.Engine.Instance(e, venom); int(in.TicksLeft) != want.venomLeft || in.Caster != caster {
			t.Fatalf("entity %v has %+v, want %+v", e, in, want)
		}
		row, _ := s.Row(e)
		typ := row.Types()[slices.IndexFunc(row.Types(), func(typ *ecs.Type) bool { return typ.Name() == s.mod.name })]
		if got, _ := s.Bytes(e, typ); !typ.Schema().Equal(got, s.mod.row(want.values)) {
			t.Fatalf("entity %v has %v, want %v in %+v", e, got, want.values, s.mod.fields)
		}
		d, waiting := alarms[e]
		if waiting != (want.alarm > 0) || waiting && (int(d.Due-s.Now()) != want.alarm || !d.Event.Schema().Equal(d.Value, s.mod.row(want.values))) {
			t.Fatalf("at tick %d entity %v waits for %+v, want %+v", s.Now(), e, d, want)
		}
	}
}

func TestShelvedEntitiesFollowTheModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := &simulation{file: &file{shelf: save.Memory{}}, fixture: &fixture{t: t}, ids: 1}
		s.state = state{mod: mod{name: "T", fields: []field{{id: 1, name: "f1", kind: schema.KindInt16}}}, entities: map[ecs.Entity]entity{}, keys: map[string][]ecs.Entity{}}
		s.fixture = newFixture(t, func(f *fixture) { s.declare(f.World, s.mod) }).startEffects()
		s.must(s.shelf.Load(s.file.shelf))
		actions := map[string]func(*rapid.T){
			"spawn": s.spawn, "reload": s.reload, "save": s.saveStep, "crash": s.crash, "": s.check,
			"tick": func(*rapid.T) {
				s.step(1)
				s.age()
			},
			"put": func(t *rapid.T) {
				key, entities := anyKey.Draw(t, "key"), s.some(t)
				if s.shelf.Put(key, slices.Concat(entities, entities)...); len(entities) > 0 {
					s.keys[key] = slices.Concat(s.keys[key], entities)
				}
			},
			"take": func(t *rapid.T) {
				key := anyKey.Draw(t, "key")
				if got := s.take(key); !slices.Equal(got, s.keys[key]) {
					t.Fatalf("took %v, want %v", got, s.keys[key])
				}
				delete(s.keys, key)
			},
			"despawn": func(t *rapid.T) {
				for _, e := range s.some(t) {
					if s.entities[e].alarm == 0 {
						s.must(s.Despawn(e))
						delete(s.entities, e)
					}
				}
			},
		}
		for range 2 {
			t.Repeat(actions)
		}
		for key := range s.keys {
			s.take(key)
		}
		clear(s.keys)
		s.check(t)
		if s.shelf.Hash() != 0 || s.living.Withdrawn != 0 {
			t.Fatalf("an empty shelf has the hash %x, and %d entries", s.shelf.Hash(), s.living.Withdrawn)
		}
	})
}
