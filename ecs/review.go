package ecs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Change is something that [World.Adopt] does to the data of one type.
type Change struct {
	Type string
	schema.Change
}

func (c Change) String() string { return c.Type + ": " + c.Text }

// Changes lists, for a draft that has been adopted, how the types of which the world had data have changed.
func (w *World) Changes() []Change { return w.draft.changes }

// review notes what adopting a draft would change, and fails if it may not.
func (w *World) review(next *World) error {
	d := next.draft
	note := func(typ *Type, text string) {
		d.changes = append(d.changes, Change{typ.name, schema.Change{Text: text}})
	}
	successors := map[*Type]*Type{}
	var problems []error
	for _, r := range d.replacements {
		successors[r.was] = r.now
		if r.was.bound {
			problems = append(problems, fmt.Errorf("%s has changed, and the host program uses it; restart the program instead", r.was.name))
		}
		if w.valuesOf(r.was) == 0 || slices.ContainsFunc(d.resources, func(v Value) bool { return v.typ == r.now }) {
			continue
		}
		if r.was.name != r.now.name {
			note(r.now, "it takes over from "+r.was.name)
			if earlier := d.dormant[typeKey{r.now.name, r.now.role}]; earlier != nil && w.valuesOf(earlier) > 0 {
				note(r.now, "the values that it had in an earlier version stay out of use; to have those instead, restore a backup")
			}
		}
		consent := schema.Consent{Discards: r.discards, Removed: w.options.DropRemovedFields}
		changes, err := r.migration.Check(consent, func(f schema.Field) bool { return w.holds(r.was, f) })
		problems = append(problems, err)
		for _, c := range changes {
			d.changes = append(d.changes, Change{r.now.name, c})
		}
	}
	for _, typ := range w.types {
		was, is := w.typesByName[typ.name] == typ, next.typesByName[typ.name] == typ || successors[typ] != nil
		switch {
		case was == is || w.valuesOf(typ) == 0:
		case was:
			note(typ, "no mod declares it, and its data is kept for its return")
		default:
			note(typ, "it is declared again, and has its data back")
		}
	}
	return errors.Join(problems...)
}

// valuesOf counts the values of a type that the world has: on entities, packed, waiting, or as a resource that is set.
func (w *World) valuesOf(typ *Type) (n int) {
	switch {
	case typ.role == RoleEvent:
		n = w.timers.count(typ)
	case typ.role == RoleResource && typ.schema != nil && !typ.atDefault():
		n = 1
	}
	for _, t := range typ.tables {
		n += len(t.entities)
	}
	return n + w.ledger.count(typ)
}

// holds reports whether any of those values has something other than its default in the field.
func (w *World) holds(typ *Type, f schema.Field) bool {
	switch typ.role {
	case RoleResource:
		return typ.schema.Holds(f, typ.bytes(typ.value))
	case RoleEvent:
		for d := range w.Delayed {
			if d.Event == typ && typ.schema.Holds(f, d.Value) {
				return true
			}
		}
	}
	return w.ledger.holds(typ, f) || slices.ContainsFunc(typ.tables, func(t *table) bool {
		rows, _, _ := Chunk{table: t, to: len(t.entities)}.ColumnBytes(typ)
		return typ.schema.Holds(f, rows)
	})
}

func (w *World) checkGrowth(d *draft) error {
	w.measureBytes()
	for _, r := range d.replacements {
		growth, o := int64(r.now.size)-int64(r.was.size), r.was.owner
		if r.was.role == RoleResource {
			continue
		}
		o.bytes += growth * int64(w.valuesOf(r.was))
		if limit := d.terms[o].limits.Bytes; growth > 0 && o.bytes > limit {
			return fmt.Errorf("%s has grown, and would take its mod past %d bytes; %w", r.now.name, limit, ErrStorage)
		}
	}
	return nil
}
