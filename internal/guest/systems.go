package guest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
)

// maxFilterSteps bounds a filter as a tree. Filters can share operands, so a few could otherwise stand for billions of steps.
const maxFilterSteps = 256

// maxParameterBytes bounds a condition's parameters, which are copied for every entity that it judges.
const maxParameterBytes = 1024

// system is one of a module's systems, with the plan for its frames.
type system struct {
	mod    *Mod
	name   string
	shape  uint64
	number uint32
	seed   uint64
	slots  []slot
	// hasRows is false for a system with no query and no subject, which runs once.
	hasRows bool
	// flagsIn and flagsOut say whether rows have flags, and whether they are copied back.
	flagsIn, flagsOut bool
	readOnly, spatial bool
	// answers says that it is a condition, or handles a type that is not the mod's own.
	answers bool
	// watchedUntil is the tick before which its runs are taped; see [Capture].
	watchedUntil atomic.Uint64
	residents    []resident
	// runs counts those of a system with residents, of which there is one at a time.
	runs uint64
}

type slotKind uint8

const (
	slotColumn slotKind = iota
	slotSubject
	slotResource
)

type slot struct {
	*linkedType
	kind            slotKind
	write, optional bool
}

func (m *Mod) linkFilters(d *declarations) error {
	filters, steps := []ecs.Filter{ecs.Any()}, []int{1}
	for _, f := range d.filters {
		var filter ecs.Filter
		size := 1
		switch f.Op {
		case abi.FilterOpHas:
			t, err := m.typeIn(f.A, abi.RoleComponent)
			if err != nil {
				return fmt.Errorf("a filter %w", err)
			}
			filter = ecs.Has(t.typ)
		case abi.FilterOpNot:
			filter, size = ecs.Not(filters[f.A]), 1+steps[f.A]
		case abi.FilterOpAnd:
			filter, size = ecs.And(filters[f.A], filters[f.B]), 1+steps[f.A]+steps[f.B]
		case abi.FilterOpOr:
			filter, size = ecs.Or(filters[f.A], filters[f.B]), 1+steps[f.A]+steps[f.B]
		}
		if size > maxFilterSteps {
			return fmt.Errorf("a filter has more than %d steps; mark the entities with a component instead", maxFilterSteps)
		}
		filters, steps = append(filters, filter), append(steps, size)
	}
	for _, f := range filters {
		m.filters = append(m.filters, m.rt.world.Query(f))
	}
	return nil
}

func (m *Mod) linkBundles(d *declarations) error {
	m.bundles = []*ecs.Bundle{m.rt.world.Bundle()}
	var scratch []byte
	for _, declared := range d.bundles {
		var values []ecs.Value
		for _, v := range declared {
			t, err := m.writableType(v.typ, abi.RoleComponent)
			if err == nil {
				err = t.checkSize(v.value)
			}
			if err != nil {
				return fmt.Errorf("a bundle %w", err)
			}
			t.link.View.MapEntities(v.value, func(schema.Entity) schema.Entity { return schema.Nobody })
			values = append(values, t.typ.ValueBytes(t.whole(v.value, &scratch)))
		}
		m.bundles = append(m.bundles, m.rt.world.Bundle(values...))
	}
	return nil
}

func (m *Mod) linkSystems(d *declarations) error {
	own := map[string]bool{}
	var problems []error
	for _, s := range d.systems {
		own[s.name], problems = true, append(problems, checkOwnName(s.name))
	}
	for _, g := range d.groups {
		own[g.name], problems = true, append(problems, checkOwnName(g.name))
	}
	for _, g := range d.groups {
		p := m.resolvePlacement(*g, own)
		problems = append(problems, m.rt.world.AddGroup(ecs.Group{Name: p.name, Group: p.group, Before: p.before, After: p.after, Owner: m.owner}))
	}
	for i, declared := range d.systems {
		p := m.resolvePlacement(declared.placement, own)
		s := &system{mod: m, name: p.name, shape: declared.shape(), number: uint32(i + 1), spatial: declared.Spatial, seed: mix(m.rt.config.Seed) ^ uint64(schema.AssetOf(p.name))}
		native := ecs.System{
			Name: p.name, Group: p.group, Before: p.before, After: p.after, Run: s.run, Owner: m.owner, Transactional: true,
			Filter: m.filters[declared.Filter].Filter(), Every: int(declared.Every),
			Serial: declared.Serial, Parallel: declared.Parallel, FailClosed: declared.FailClosed, Spatial: declared.Spatial,
		}
		if err := errors.Join(s.linkTrigger(declared, &native), s.linkAccess(declared, &native), s.linkTableAccess(declared, &native)); err != nil {
			problems = append(problems, fmt.Errorf("system %q %w", declared.name, err))
			continue
		}
		if d.residence != nil && declared.Trigger == abi.TriggerTick && !declared.Parallel {
			s.findResidents(d.residence.ConstantReads)
		}
		s.hasRows = s.flagsIn || native.HasQuery()
		problems = append(problems, m.rt.world.AddSystem(native))
	}
	return errors.Join(problems...)
}

// resolvePlacement spells names as the world does, and drops those of mods that are not loaded.
func (m *Mod) resolvePlacement(p placement, own map[string]bool) placement {
	resolve := func(name string) string {
		owner, _ := splitName(name)
		switch {
		case own[name]:
			return m.qualify(name)
		case owner == "" || owner+"/" == abi.HostPrefix:
			return strings.TrimPrefix(name, abi.HostPrefix)
		case !m.Loaded(owner):
			return ""
		}
		return name
	}
	resolveAll := func(names []string) (resolved []string) {
		for _, name := range names {
			if name = resolve(name); name != "" {
				resolved = append(resolved, name)
			}
		}
		return resolved
	}
	return placement{m.qualify(p.name), resolve(p.group), resolveAll(p.before), resolveAll(p.after)}
}

var eventTriggers = map[abi.Trigger]func(ecs.Typed) ecs.Trigger{
	abi.TriggerEvent: ecs.Handle, abi.TriggerOutcome: ecs.Outcome, abi.TriggerOwnOutcome: ecs.OwnOutcome, abi.TriggerObserve: ecs.Observe,
}

func (s *system) linkTrigger(declared *declaredSystem, native *ecs.System) error {
	switch declared.Trigger {
	case abi.TriggerStartup:
		native.On = ecs.Startup()
		fallthrough
	case abi.TriggerTick:
		if declared.Subject != 0 {
			return errors.New("has a subject, but handles nothing")
		}
		return nil
	case abi.TriggerCondition:
		return s.linkCondition(declared, native)
	}
	role := abi.RoleEvent
	if declared.Trigger == abi.TriggerObserve {
		role = abi.RoleComponent
	}
	subject, err := s.mod.typeIn(declared.Subject, role)
	if err != nil {
		return err
	}
	s.answers = subject.typ.Spec().Owner != s.mod.owner
	native.On = eventTriggers[declared.Trigger](subject.typ)
	s.flagsIn, s.flagsOut = true, declared.Trigger == abi.TriggerEvent && subject.typ.Spec().Cancellable
	// A handler that could change an edit could show it to a protection mod as another.
	write := s.flagsOut && subject.typ.Name() != "TerrainEdit"
	s.slots = append(s.slots, slot{linkedType: subject, kind: slotSubject, write: write})
	return nil
}

func (s *system) linkCondition(declared *declaredSystem, native *ecs.System) error {
	m := s.mod
	params := schema.Schema{}
	if declared.Subject != 0 {
		subject, err := m.typeIn(declared.Subject, abi.RoleParameters)
		if err != nil {
			return err
		}
		params = *subject.link.View
		s.slots = append(s.slots, slot{linkedType: subject, kind: slotSubject})
	}
	if params.Size > maxParameterBytes {
		return fmt.Errorf("has %d bytes of parameters, and the limit is %d; put large data in an asset, and pass a reference", params.Size, maxParameterBytes)
	}
	params.Name = native.Name + "?"
	if err := params.Check(); err != nil {
		return err
	}
	question, err := m.rt.world.Define(ecs.TypeSpec{Schema: &params, Role: ecs.RoleQuestion, Owner: m.owner})
	if err != nil {
		return errors.New("is declared twice; give each condition its own name")
	}
	native.On = ecs.Answer(question)
	s.flagsIn, s.flagsOut, s.readOnly, s.answers = true, true, true, true
	m.Conditions = append(m.Conditions, &Condition{ID: declared.name, Params: &params, Question: question})
	return nil
}

func (s *system) linkAccess(declared *declaredSystem, native *ecs.System) error {
	m := s.mod
	for _, a := range declared.access {
		role, find := abi.RoleComponent, m.typeIn
		if a.Use == abi.UseResource {
			role = abi.RoleResource
			if m.types[a.Type].role == abi.RoleSettings {
				role = abi.RoleSettings
			}
		}
		if a.Write {
			find = m.writableType
		}
		t, err := find(a.Type, role)
		if err != nil {
			return err
		}
		access := ecs.Read(t.typ)
		if a.Write {
			access = ecs.Write(t.typ)
			if !slices.Contains(m.Writes, t.typ) {
				m.Writes = append(m.Writes, t.typ)
			}
		}
		switch a.Use {
		case abi.UseColumn:
			if a.Optional {
				access = ecs.Optional(access)
			}
			native.Columns = append(native.Columns, access)
			s.slots = append(s.slots, slot{t, slotColumn, a.Write, a.Optional})
		case abi.UseResource:
			if slices.ContainsFunc(s.slots, func(other slot) bool { return other.typ == t.typ }) {
				return fmt.Errorf("uses the resource %s twice; declare it once", t.typ.Name())
			}
			s.slots = append(s.slots, slot{t, slotResource, a.Write, false})
			fallthrough
		case abi.UseLookup:
			native.Uses = append(native.Uses, access)
		case abi.UseChanged:
			native.Changed = append(native.Changed, t.typ)
		}
	}
	return nil
}
