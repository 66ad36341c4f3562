package mod

// Filter picks entities by which components they have. The zero Filter matches
// every entity. As a [SystemOption], it narrows the system's query. For use in
// look-ups, keep it in a package variable.
type Filter struct{ number uint32 }

// Has matches the entities that have the component T.
func Has[T any]() Filter { return addFilter(filterStep{component: keyOf[T]()}) }

// Lacks matches the entities that do not have the component T.
func Lacks[T any]() Filter { return Not(Has[T]()) }

// Not matches the entities that f does not.
func Not(f Filter) Filter { return combine(abiFilterOpNot, f, Filter{}) }

// And matches the entities that all of its filters match.
func And(first Filter, others ...Filter) Filter { return combine(abiFilterOpAnd, first, others...) }

// Or matches the entities that any of its filters matches.
func Or(first Filter, others ...Filter) Filter { return combine(abiFilterOpOr, first, others...) }

func (f Filter) apply(s *system) {
	if s.Filter != 0 {
		f = And(Filter{s.Filter}, f)
	}
	s.Filter = f.number
}

type filterStep struct {
	abiDeclareFilter
	component typeKey
}

func combine(op abiFilterOp, result Filter, others ...Filter) Filter {
	for _, f := range others {
		result = addFilter(filterStep{abiDeclareFilter: abiDeclareFilter{A: result.number, B: f.number, Op: op}})
	}
	return result
}

func addFilter(step filterStep) Filter {
	mustBeLoading("a filter")
	declared.filters = append(declared.filters, step)
	return Filter{uint32(len(declared.filters))}
}

func (f filterStep) declare() {
	if f.Op == abiFilterOpHas {
		f.A = f.component.find("a filter", "Component").number
	}
	declaration(kindDeclareFilter, f.abiDeclareFilter, "")
}
