package ecs_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/ecs"
)

// The model knows an entity by a serial number, which the world holds in the
// component "id", and a component's value as one int. "ref" holds another serial.
type (
	modelEntity map[string]int
	model       map[int]modelEntity
)

func (m model) clone() model {
	c := model{}
	for id, e := range m {
		c[id] = maps.Clone(e)
	}
	return c
}

var kindNames = []string{"small", "large", "marker", "boxed", "ref"}

// kind adapts a component of any type to the model's ints.
type kind struct {
	typ      ecs.Typed
	value    func(int) ecs.Value
	put, add func(*ecs.Tick, ecs.Entity, int)
	get      func(*ecs.Tick, ecs.Entity) (int, bool)
	of       func(ecs.Entity) (int, bool)
}

func newKind[T any](w *ecs.World, name string, to func(int) T, from func(T) int) kind {
	c := ecs.NewComponent[T](w, name)
	return kind{
		typ:   c,
		value: func(n int) ecs.Value { return c.Value(to(n)) },
		put:   func(t *ecs.Tick, e ecs.Entity, n int) { c.Put(t, e, to(n)) },
		add:   func(t *ecs.Tick, e ecs.Entity, n int) { c.Add(t, e, to(n)) },
		get: func(t *ecs.Tick, e ecs.Entity) (int, bool) {
			if v := c.Get(t, e); !slices.Equal(c.GetEach(t, []ecs.Entity{e}, []*T{nil}), []*T{nil, v}) {
				panic("Get and GetEach differ")
			} else if v != nil {
				return from(*v), true
			}
			return 0, false
		},
		of: func(e ecs.Entity) (int, bool) {
			v, err := c.Of(w, e)
			return from(v), err == nil
		},
	}
}

type operation struct {
	verb, kind string
	id, value  int
}

func (m model) apply(op operation) {
	e, exists := m[op.id]
	_, has := e[op.kind]
	switch {
	case op.verb == "spawn":
		m[op.id] = modelEntity{"id": op.id}
	case op.verb == "bundle":
		m[op.id] = modelEntity{"id": op.id, "small": 7, "marker": 0}
	case op.verb == "clone" && m[op.value] != nil:
		m[op.id] = maps.Clone(m[op.value])
		m[op.id]["id"] = op.id
	case !exists:
	case op.verb == "despawn":
		delete(m, op.id)
	case op.verb == "remove":
		delete(e, op.kind)
	case op.verb == "put", op.verb == "add" && !has:
		e[op.kind] = op.value
	}
}

type script struct {
	ops  []operation
	fail bool
}

// machine runs the same random operations on a world and on the model.
type machine struct {
	*fixture
	t       *rapid.T
	kinds   map[string]kind
	bundle  *ecs.Bundle
	model   model
	handles []ecs.Entity // by serial, for those that have ever landed
	serials map[ecs.Entity]int
	scripts [3]script
	// views[i] is the model as script i should see it.
	views    [3]model
	observed map[ecs.Entity]bool
	changed  []int
	lastSeen map[int]int
}

func newMachine(t *rapid.T) *machine {
	m := &machine{t: t, model: model{}, handles: []ecs.Entity{ecs.Nobody}, serials: map[ecs.Entity]int{}, observed: map[ecs.Entity]bool{}}
	m.fixture = newFixture(t, ecs.Options{Workers: 1, BatchRows: rapid.IntRange(1, 5).Draw(t, "batch")})
	w := m.World
	plain := func(name string) kind {
		return newKind(w, name, func(n int) number { return number{int32(n)} }, func(v number) int { return int(v.N) })
	}
	type large struct{ N [9]int64 }
	type boxed struct{ Text string }
	m.kinds = map[string]kind{
		"id": plain("id"), "small": plain("small"),
		"large":  newKind(w, "large", func(n int) large { return large{[9]int64{8: int64(n)}} }, func(v large) int { return int(v.N[8]) }),
		"marker": newKind(w, "marker", func(int) marker { return marker{} }, func(marker) int { return 0 }),
		"boxed":  newKind(w, "boxed", func(n int) boxed { return boxed{fmt.Sprintf("%*s", n, "")} }, func(v boxed) int { return len(v.Text) }),
		"ref":    newKind(w, "ref", func(n int) link { return link{ecs.Entity(n)} }, func(v link) int { return int(v.To) }),
	}
	m.bundle = w.Bundle(m.kinds["small"].value(7), m.kinds["marker"].value(0))
	var uses []ecs.Access
	for _, name := range kindNames {
		uses = append(uses, ecs.Read(m.kinds[name].typ))
	}
	// Few archetypes are left to the owner, so that commits are rehearsed as well as bounded.
	owner := m.owner("mod", ecs.Limits{Entities: 1e6, Archetypes: 64, Bytes: 1 << 20})
	for i := range m.scripts {
		m.add(ecs.System{Name: fmt.Sprint("script", i), Uses: uses, Serial: i == 2, Owner: owner, Run: func(t *ecs.Tick) { m.perform(t, i) }})
	}
	m.addWatchers()
	m.must(w.Start())
	return m
}

func (m *machine) addWatchers() {
	small, id := m.kinds["small"], m.kinds["id"]
	m.add(ecs.System{Name: "observer", On: ecs.Observe(m.kinds["large"].typ), Run: func(t *ecs.Tick) {
		for c := range t.Chunks {
			for i, e := range c.Entities() {
				if added := c.Reasons()[i].Added(); added == m.observed[e] {
					m.t.Fatalf("%v: told %v twice in a row", e, c.Reasons()[i])
				} else if m.observed[e] = true; !added {
					delete(m.observed, e)
				}
			}
		}
	}}, ecs.System{Name: "changes", Group: ecs.Late, Changed: []ecs.Typed{small.typ}, Uses: columns(ecs.Read(id.typ)), Run: func(t *ecs.Tick) {
		for c := range t.Chunks {
			for _, e := range c.Entities() {
				serial, _ := id.get(t, e)
				m.changed = append(m.changed, serial)
			}
		}
	}})
}

func (m *machine) perform(t *ecs.Tick, index int) {
	handles, view := slices.Clone(m.handles), m.views[index]
	for _, op := range m.scripts[index].ops {
		k, e, value := m.kinds[op.kind], handles[op.id], op.value
		if op.kind == "ref" {
			value = int(handles[value])
		}
		switch op.verb {
		case "spawn":
			handles[op.id] = t.Spawn(nil, ecs.ReasonSpawn)
		case "bundle":
			handles[op.id] = t.Spawn(m.bundle, ecs.ReasonLoad)
		case "clone":
			handles[op.id] = t.Clone(handles[op.value], ecs.ReasonSpawn)
		case "despawn":
			t.Despawn(e, ecs.ReasonRemove)
		case "remove":
			t.Remove(e, k.typ)
		case "put":
			k.put(t, e, value)
		case "add":
			k.add(t, e, value)
		}
		if e != handles[op.id] {
			m.kinds["id"].put(t, handles[op.id], op.id)
		}
		if index == 2 {
			view.apply(op)
		}
		m.checkView(t, view, op.id, handles[op.id])
	}
	if m.scripts[index].fail {
		t.Fail(errOnPurpose)
	}
}

func (m *machine) checkView(t *ecs.Tick, view model, id int, e ecs.Entity) {
	if _, exists := view[id]; exists != t.Alive(e) {
		m.t.Fatalf("entity %d: Alive is %v inside a system", id, !exists)
	}
	for _, name := range kindNames {
		want, has := view[id][name]
		if got, ok := m.kinds[name].get(t, e); ok != has || name != "ref" && got != want {
			m.t.Fatalf("entity %d: %s reads %v %v inside a system, want %v %v", id, name, got, ok, want, has)
		}
	}
}

// draw makes an operation on one of the known serials, to which a spawn adds.
func (m *machine) draw(t *rapid.T, known *[]int, verbs ...string) operation {
	op := operation{verb: rapid.SampledFrom(verbs).Draw(t, "verb"), id: rapid.SampledFrom(*known).Draw(t, "id")}
	switch op.verb {
	case "spawn", "bundle", "clone":
		op.id, op.value = len(m.handles), op.id
		m.handles, *known = append(m.handles, ecs.Nobody), append(*known, op.id)
	case "put", "add", "remove":
		switch op.kind = rapid.SampledFrom(kindNames).Draw(t, "kind"); op.kind {
		case "ref":
			op.value = rapid.SampledFrom(*known).Draw(t, "ref")
		case "marker":
		default:
			op.value = rapid.IntRange(0, 3).Draw(t, "value")
		}
	}
	return op
}

func (m *machine) landed() []int { return append(slices.Sorted(maps.Values(m.serials)), 0) }

func (m *machine) direct(t *rapid.T) {
	known := m.landed()
	op := m.draw(t, &known, "spawn", "despawn", "put", "put", "remove")
	_, existed := m.model[op.id]
	e, k, value := m.handles[op.id], m.kinds[op.kind], op.value
	if op.kind == "ref" {
		value = int(m.handles[value])
	}
	var err error
	switch op.verb {
	case "spawn":
		m.Spawn(m.kinds["id"].value(op.id))
		existed = true
	case "despawn":
		err = m.Despawn(e)
	case "put":
		err = m.Put(e, k.value(value))
	case "remove":
		err = m.Remove(e, k.typ)
	}
	if existed != (err == nil) {
		t.Fatalf("%+v gave %v", op, err)
	}
	m.remember(op)
	m.Settle()
}

// remember applies an operation to the model. Losing "small" makes it new when it returns.
func (m *machine) remember(op operation) {
	m.model.apply(op)
	if _, has := m.model[op.id]["small"]; !has {
		delete(m.lastSeen, op.id)
	}
}

func (m *machine) tick(t *rapid.T) {
	start, failures := m.model.clone(), 0
	for i := range m.scripts {
		s, known := script{fail: rapid.IntRange(0, 4).Draw(t, "fail") == 0}, m.landed()
		for range rapid.IntRange(0, 12).Draw(t, "ops") {
			s.ops = append(s.ops, m.draw(t, &known, "spawn", "bundle", "clone", "despawn", "put", "put", "put", "add", "remove"))
		}
		m.scripts[i], m.views[i] = s, start
		if i == 2 {
			m.views[i] = m.model.clone()
		}
		if s.fail {
			failures++
			continue
		}
		for _, op := range s.ops {
			m.remember(op)
		}
	}
	m.faults, m.changed = nil, nil
	m.Step()
	if len(m.faults) != failures {
		t.Fatalf("faults are %v, want %d", m.faults, failures)
	}
	var want []int
	seen := map[int]int{}
	for id, e := range m.model {
		if value, has := e["small"]; has {
			if last, known := m.lastSeen[id]; !known || last != value {
				want = append(want, id)
			}
			seen[id] = value
		}
	}
	m.lastSeen = seen
	slices.Sort(want)
	if slices.Sort(m.changed); !slices.Equal(m.changed, want) {
		t.Fatalf("changed entities are %v, want %v", m.changed, want)
	}
}

func (m *machine) compare(t *rapid.T) {
	m.must(m.Check())
	for c := range m.Query(ecs.Any()).Chunks {
		for _, e := range c.Entities() {
			id, _ := m.kinds["id"].of(e)
			if known, reused := m.serials[e]; reused && known != id {
				t.Fatalf("handle %v was entity %d, and is now %d", e, known, id)
			}
			m.handles[id], m.serials[e] = e, id
		}
	}
	if m.Len() != len(m.model) {
		t.Fatalf("the world has %d entities, want %d", m.Len(), len(m.model))
	}
	for e, id := range m.serials {
		if _, exists := m.model[id]; exists != m.Alive(e) {
			t.Fatalf("entity %d: Alive is %v", id, !exists)
		}
		for _, name := range kindNames {
			m.compareComponent(t, id, name)
		}
		if _, has := m.model[id]["large"]; has != m.observed[e] {
			t.Fatalf("entity %d: its observer was left thinking %v", id, !has)
		}
	}
	filter, matches := m.drawFilter(t, 3)
	want := 0
	for _, e := range m.model {
		if matches(e) {
			want++
		}
	}
	if got := m.Query(filter).Count(); got != want {
		t.Fatalf("a query counts %d, want %d", got, want)
	}
}

func (m *machine) compareComponent(t *rapid.T, id int, name string) {
	want, has := m.model[id][name]
	got, ok := m.kinds[name].of(m.handles[id])
	if name == "ref" && has {
		// An entity that came and went within a tick was never seen, so its handle need only be stale.
		if e := ecs.Entity(got); m.handles[want] == ecs.Nobody && !e.Provisional() && !m.Alive(e) {
			return
		}
		want = int(m.handles[want])
	}
	if ok != has || got != want {
		t.Fatalf("entity %d: %s is %v %v, want %v %v", id, name, got, ok, want, has)
	}
}

func (m *machine) drawFilter(t *rapid.T, depth int) (ecs.Filter, func(modelEntity) bool) {
	op := rapid.IntRange(0, min(depth*4, 4)).Draw(t, "filter")
	if op == 0 {
		name := rapid.SampledFrom(kindNames).Draw(t, "has")
		return ecs.Has(m.kinds[name].typ), func(e modelEntity) bool { _, has := e[name]; return has }
	}
	a, inA := m.drawFilter(t, depth-1)
	b, inB := m.drawFilter(t, depth-1)
	switch op {
	case 1:
		return ecs.And(a, b), func(e modelEntity) bool { return inA(e) && inB(e) }
	case 2:
		return ecs.Or(a, b), func(e modelEntity) bool { return inA(e) || inB(e) }
	case 3:
		return ecs.Not(a), func(e modelEntity) bool { return !inA(e) }
	}
	return ecs.Any(), func(modelEntity) bool { return true }
}

func TestRandomOperationsMatchAMapModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(t)
		t.Repeat(map[string]func(*rapid.T){"direct": m.direct, "tick": m.tick, "": m.compare})
	})
}
