package mod

import "strconv"

// System declares a function that runs every tick, on the entities that match Q and
// its filters. It sees the world as it stood when its stage began, and all of its
// writes and commands land, or none do.
func System[Q Query](name string, run func(t *Tick, q Q), options ...SystemOption) {
	addSystem[Q](name, abiTriggerTick, typeKey{}, options, func(t *Tick) { run(t, Q{batch{t}}) })
}

// Task declares a system without a query. It runs once a tick.
func Task(name string, run func(t *Tick), options ...SystemOption) {
	addSystem[Query0](name, abiTriggerTick, typeKey{}, options, run)
}

// Handle declares a system for the events E whose entities match Q. If E is
// [Cancellable], it may change events in place, and call [Tick.Cancel]. A handler
// that writes a column is always [Serial].
func Handle[E any, Q Query](name string, run func(t *Tick, events []E, q Q), options ...SystemOption) {
	addSystem[Q](name, abiTriggerEvent, keyOf[E](), options, func(t *Tick) {
		run(t, rowsAt[E](t, t.slot(0).Data), Q{batch{t}})
	})
}

// Outcome declares a system that gets the events E as every handler has left them.
// With [OwnEvents], it gets only those that this mod sent.
func Outcome[E any, Q Query](name string, run func(t *Tick, events []E, cancelled []bool, q Q), options ...SystemOption) {
	addSystem[Q](name, abiTriggerOutcome, keyOf[E](), options, withFlags(run))
}

// Observe declares a system that is told when entities gain or lose the component T,
// with its value at the time.
func Observe[T any, Q Query](name string, run func(t *Tick, values []T, reasons []Reason, q Q), options ...SystemOption) {
	addSystem[Q](name, abiTriggerObserve, keyOf[T](), options, withFlags(run))
}

// Condition declares a condition that effect files can name by id, and whose further
// keys fill in a P, starting from defaults. For one without parameters, pass struct{}{}.
// The function sets holds[row] where it holds, and may change nothing else.
func Condition[P any, Q Query](id string, defaults P, run func(t *Tick, parameters []P, holds []bool, q Q), options ...SystemOption) {
	parameters := addType[P](id+"Parameters", abiRoleParameters, []TypeOption{Default(defaults)})
	addSystem[Q](id, abiTriggerCondition, typeKey{}, options, withFlags(run)).Subject = parameters.number
}

func withFlags[Subject, Flag any, Q Query](run func(*Tick, []Subject, []Flag, Q)) func(*Tick) {
	return func(t *Tick) { run(t, rowsAt[Subject](t, t.slot(0).Data), rowsAt[Flag](t, t.frame.Flags), Q{batch{t}}) }
}

// SystemGroup declares a group, which systems join with [In].
func SystemGroup(name string, order ...Order) {
	mustBeLoading("a group")
	declared.groups = append(declared.groups, group{name, order})
}

type group struct {
	name  string
	order []Order
}

func (g group) declare() {
	declaration(kindDeclareGroup, abiDeclareGroup{}, g.name)
	declareEach(g.order)
}

type system struct {
	abiDeclareSystem
	name, title string
	subject     typeKey
	// accesses starts with the columns, so that they take the first slots after the subject.
	accesses    []access
	tables      []tableAccess
	order       []Order
	run         func(*Tick)
	firstColumn int
	resources   []resourceSlot
}

type access struct {
	key             typeKey
	use             abiUse
	write, optional bool
}

func addSystem[Q Query](name string, trigger abiTrigger, subject typeKey, options []SystemOption, run func(*Tick)) *system {
	mustBeLoading("a system")
	s := &system{name: name, title: "system " + strconv.Quote(name), subject: subject, accesses: Q{}.accesses(), run: run}
	s.Trigger = trigger
	for _, option := range options {
		option.apply(s)
	}
	declared.systems = append(declared.systems, s)
	return s
}

func (s *system) declare() {
	if s.Trigger == abiTriggerObserve {
		s.Subject = s.subject.find(s.title, "Component").number
	} else if s.subject.pointer != nil {
		s.Subject = s.subject.find(s.title, "Event").number
	}
	if s.Subject != 0 {
		s.firstColumn = 1
	}
	declaration(kindDeclareSystem, s.abiDeclareSystem, s.name)
	slot := s.firstColumn
	for _, a := range s.accesses {
		declarer := "Component"
		if a.use == abiUseResource {
			declarer = "Resource"
		}
		d := a.key.find(s.title, declarer)
		if a.use == abiUseLookup && d.isResource() {
			a.use = abiUseResource
		}
		if a.use == abiUseResource {
			s.resources = append(s.resources, resourceSlot{a.key.address(), slot, a.write})
		}
		if a.use == abiUseColumn || a.use == abiUseResource {
			slot++
		}
		declaration(kindDeclareAccess, abiDeclareAccess{Type: d.number, Use: a.use, Write: a.write, Optional: a.optional}, "")
	}
	declareEach(s.tables)
	declareEach(s.order)
}
