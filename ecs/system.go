package ecs

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
)

// System is logic together with what it touches. The declaration alone decides
// which systems may run side by side.
type System struct {
	// Name is unique among the world's systems and groups.
	Name string
	// Run is called once for each run, or for each part of a parallel one. It is
	// not called if the system has a query and nothing matches.
	Run func(*Tick)

	// Columns, Filter and Changed make up the query. An entity matches if it has
	// every column that is not optional and passes the filter.
	Columns []Access
	Filter  Filter
	// Changed narrows the query to entities that have all of these components, at
	// least one of them new or with another value since the system last ran.
	Changed []Typed
	// Uses lists resources, tables, and components that are read by handle.
	Uses []Access
	// Spatial allows [Tick.Within], [Tick.InBox] and [Tick.Nearest].
	Spatial bool

	// On says what makes the system run. The default is the tick.
	On Trigger
	// Every makes it run only on ticks that are a multiple of this.
	Every int
	// Group defaults to [Update]. Before and After name systems or groups.
	Group         string
	Before, After []string

	// Serial gives the system a stage to itself and one row at a time, and lets it
	// see its own commands. A handler that writes a column is always serial, as is a system with a [Write] of a table.
	Serial bool
	// Parallel lets its rows be split among workers. Each row must then be independent of the others.
	Parallel bool
	// FailClosed cancels the events of a handler that fails or whose owner is disabled.
	FailClosed bool

	// Owner is nil for the host's own systems.
	Owner *Owner
	// Transactional holds column writes back until the run has succeeded. Such a
	// system writes through [Chunk.ColumnBytes].
	Transactional bool
}

// HasQuery reports whether the system asks for entities. Without a query, a system
// runs once with no rows, and a handler gets every event.
func (s *System) HasQuery() bool { return len(s.Columns)+len(s.Changed) > 0 || !s.Filter.isAny() }

// MaxColumns is the most columns that one system may declare.
const MaxColumns = 32

// Access is a system's claim on one type.
type Access struct {
	typ             *Type
	write, optional bool
	batch           bool // see BatchWrite
}

// Read declares that a type is only read.
func Read(t Typed) Access { return Access{typ: t.Type()} }

// Write declares that a column, resource or table is read and written.
func Write(t Typed) Access { return Access{typ: t.Type(), write: true} }

// Optional lets entities that lack the column match too.
func Optional(column Access) Access {
	column.optional = true
	return column
}

// Trigger says what makes a system run.
type Trigger struct {
	kind    triggerKind
	subject *Type
}

type triggerKind uint8

const (
	onTick triggerKind = iota
	onStartup
	onEvent
	onOutcome
	onOwnOutcome
	onObserve
	onQuestion
)

// Startup runs a system once, at the start of the first tick.
func Startup() Trigger { return Trigger{kind: onStartup} }

// Handle runs a system on events that have not been cancelled and whose target matches its query.
func Handle(event Typed) Trigger { return Trigger{onEvent, event.Type()} }

// Outcome runs a system on events after every handler has, cancelled ones included.
func Outcome(event Typed) Trigger { return Trigger{onOutcome, event.Type()} }

// OwnOutcome is like [Outcome], for the events that the system's owner sent.
func OwnOutcome(event Typed) Trigger { return Trigger{onOwnOutcome, event.Type()} }

// Observe runs a system on each addition and removal of a component, in order.
// An entity that has gone matches no query, so hear of despawns without one.
func Observe(component Typed) Trigger { return Trigger{onObserve, component.Type()} }

// Answer runs a system for [World.Ask]. It may only read.
func Answer(question Typed) Trigger { return Trigger{onQuestion, question.Type()} }

// Fault tells of a run whose commands, and transactional writes, were dropped.
type Fault struct {
	Owner  *Owner
	System string
	Tick   uint64
	Err    error
	// Culprit is the target of the event on which a handler failed, if it came down to one.
	Culprit Entity
	// Subject is the event or component that a handler or observer was given, or nil.
	Subject *Type
}

type permission uint8

const (
	readable permission = 1 << iota
	writable
	writableInPlace
)

// system is a System with what the world works out from it, and its current run.
type system struct {
	System
	index int
	// name is what records of removals point to, so that they do not keep the system.
	name        *string
	permissions []permission // by type id
	written     []*Type      // columns
	resources   []*Type      // written ones
	tables      []*Type      // written ones
	query       *Query       // nil if it has none
	changes     []changeFilter
	batchRows   int

	seen     sighting
	spans    []span
	marks    []byte // scratch for finding changed rows
	rows     int
	parts    []*Tick
	failed   atomic.Bool
	gathered gathered
	meter    meter
}

// maxBatchBytes keeps a batch of large components from needing a large buffer.
const maxBatchBytes = 1 << 20

// AddSystem adds a system. Among systems that nothing else orders, the one added first runs first.
func (w *World) AddSystem(declared System) error {
	s := &system{System: declared, index: len(w.systems), name: new(declared.Name)}
	if s.Owner == nil {
		s.Owner = w.owners[0]
	}
	s.Every = max(s.Every, 1)
	s.Changed = slices.CompactFunc(slices.SortedFunc(slices.Values(s.Changed), func(a, b Typed) int { return byID(a.Type(), b.Type()) }),
		func(a, b Typed) bool { return a.Type() == b.Type() })
	s.grantPermissions()
	s.Serial = s.Serial || s.On.subject != nil && len(s.written) > 0 || slices.ContainsFunc(s.Uses, Access.makesSerial)
	err := errors.Join(s.checkAccess(), s.checkTrigger())
	if err == nil {
		err = w.addNode(node{name: s.Name, group: s.Group, before: s.Before, after: s.After, system: s, owned: s.Owner.limited()})
	}
	if err != nil {
		return fmt.Errorf("system %q: %w", s.Name, err)
	}
	w.systems = append(w.systems, s)
	s.sizeBatches(w.options.BatchRows)
	s.startSighting()
	w.compileQuery(s)
	return nil
}

func (s *system) grantPermissions() {
	for _, a := range slices.Concat(s.Columns, s.Uses) {
		if missing := a.typ.id + 1 - len(s.permissions); missing > 0 {
			s.permissions = append(s.permissions, make([]permission, missing)...)
		}
		first := !s.may(a.typ, writable)
		s.permissions[a.typ.id] |= readable
		if !a.write || !first {
			continue
		}
		s.permissions[a.typ.id] |= writable
		if !s.Transactional {
			s.permissions[a.typ.id] |= writableInPlace
		}
		switch a.typ.role {
		case RoleResource:
			s.resources = append(s.resources, a.typ)
		case RoleTable:
			s.tables = append(s.tables, a.typ)
		default:
			s.written = append(s.written, a.typ)
		}
	}
}

func (s *system) may(typ *Type, p permission) bool {
	return typ.id < len(s.permissions) && s.permissions[typ.id]&p != 0
}

func (s *system) checkAccess() error {
	if most := max(len(s.Columns), len(s.Changed)); most > MaxColumns {
		return fmt.Errorf("it has %d columns or changed components, and the limit is %d", most, MaxColumns)
	}
	for i, a := range s.Columns {
		if a.typ.role != RoleComponent {
			return fmt.Errorf("%s is not a component, so it cannot be a column", a.typ.name)
		}
		if slices.ContainsFunc(s.Columns[:i], func(earlier Access) bool { return earlier.typ == a.typ }) {
			return fmt.Errorf("%s is a column twice; declare it once", a.typ.name)
		}
	}
	for _, a := range s.Uses {
		switch {
		case a.typ.role != RoleResource && a.typ.role != RoleTable && (a.write || a.typ.role != RoleComponent):
			return fmt.Errorf("%s is not a resource, nor a component that is only read by handle; write other entities with commands", a.typ.name)
		case a.batch && s.On.subject != nil:
			return fmt.Errorf("a handler cannot write %s in batches, as it could undo writes that are waiting; declare a plain write", a.typ.name)
		case a.makesSerial() && s.Parallel:
			return fmt.Errorf("writing %s makes it serial, so it cannot be parallel; declare a batch write", a.typ.name)
		}
	}
	for _, c := range s.Changed {
		if typ := c.Type(); typ.role != RoleComponent || typ.schema == nil {
			return fmt.Errorf("changes to %s cannot be found, as it is not a component of plain data", typ.name)
		}
	}
	if s.Parallel && (s.Serial || s.On.subject != nil || len(s.resources) > 0) {
		return errors.New("a parallel system cannot be serial, handle events or write a resource")
	}
	return nil
}

func (s *system) checkTrigger() error {
	subject, kind := s.On.subject, s.On.kind
	switch {
	case s.Run == nil:
		return errors.New("it has no Run function")
	case s.FailClosed && (kind != onEvent || !subject.cancellable):
		return errors.New("only a handler of a cancellable event can be fail-closed")
	case s.Every > 1 && kind != onTick:
		return errors.New("only a system that runs on the tick can run every n ticks")
	case subject == nil:
		return nil
	case kind == onObserve && subject.role != RoleComponent:
		return fmt.Errorf("%s is not a component, so it cannot be observed", subject.name)
	case kind == onQuestion && subject.role != RoleQuestion:
		return fmt.Errorf("%s is not a question, so it cannot be answered", subject.name)
	case kind != onObserve && kind != onQuestion && subject.role != RoleEvent:
		return fmt.Errorf("%s is not an event, so it cannot be handled", subject.name)
	case len(s.Changed) > 0:
		return errors.New("only a system that runs on the tick can ask what has changed")
	case kind == onQuestion && len(s.written)+len(s.resources)+len(s.tables) > 0:
		return errors.New("a condition may only read")
	}
	return nil
}

func (s *system) sizeBatches(limit int) {
	rowBytes := uintptr(1)
	for _, a := range s.Columns {
		rowBytes += a.typ.size
	}
	if s.On.subject != nil {
		rowBytes += s.On.subject.size
	}
	s.batchRows = min(limit, max(1, int(maxBatchBytes/rowBytes)))
	if s.Serial {
		s.batchRows = 1
	}
}

func (w *World) compileQuery(s *system) {
	if !s.HasQuery() {
		return
	}
	required := slices.Clone(s.Changed)
	for _, a := range s.Columns {
		if !a.optional {
			required = append(required, a.typ)
		}
	}
	filter := And(Has(required...), s.Filter)
	if hidden := w.NonTicking.typ; s.On.kind == onTick && !filter.mentions(hidden) && !s.may(hidden, readable) {
		filter = And(filter, Not(Has(hidden)))
	}
	s.query = w.Query(filter)
}

// conflicts reports whether one of the two writes something that the other touches. Spatial systems read position.
func (s *system) conflicts(other *system, position *Type) bool {
	return s.Serial || other.Serial || s.disturbs(other, position) || other.disturbs(s, position)
}

func (s *system) disturbs(other *system, position *Type) bool {
	return slices.ContainsFunc(slices.Concat(s.written, s.resources, s.tables), func(typ *Type) bool {
		return other.may(typ, readable) || other.Spatial && typ == position ||
			slices.ContainsFunc(other.Changed, func(c Typed) bool { return c.Type() == typ })
	})
}
