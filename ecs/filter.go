package ecs

import "slices"

// Filter selects entities by which components they have. The zero Filter matches any entity.
type Filter struct {
	op       filterOp
	typ      *Type
	operands []Filter
}

type filterOp uint8

const (
	filterAnd filterOp = iota
	filterOr
	filterNot
	filterHas
)

// Any matches every entity.
func Any() Filter { return Filter{} }

// Has matches entities that have all of the components.
func Has(components ...Typed) Filter {
	all := Filter{op: filterAnd}
	for _, c := range components {
		all.operands = append(all.operands, Filter{op: filterHas, typ: c.Type()})
	}
	return all
}

// And matches entities that match all of the filters.
func And(filters ...Filter) Filter { return Filter{op: filterAnd, operands: filters} }

// Or matches entities that match at least one of the filters.
func Or(filters ...Filter) Filter { return Filter{op: filterOr, operands: filters} }

// Not matches entities that do not match the filter.
func Not(filter Filter) Filter { return Filter{op: filterNot, operands: []Filter{filter}} }

func (f Filter) isAny() bool { return f.op == filterAnd && len(f.operands) == 0 }

func (f Filter) match(has func(*Type) bool) bool {
	switch f.op {
	case filterHas:
		return has(f.typ)
	case filterNot:
		return !f.operands[0].match(has)
	}
	decisive := f.op == filterOr
	for _, operand := range f.operands {
		if operand.match(has) == decisive {
			return decisive
		}
	}
	return !decisive
}

func (f Filter) steps() int {
	steps := 1
	for _, operand := range f.operands {
		steps += operand.steps()
	}
	return steps
}

func (f Filter) mentions(typ *Type) bool {
	return f.typ == typ || slices.ContainsFunc(f.operands, func(operand Filter) bool { return operand.mentions(typ) })
}
