package ecs

import (
	"slices"

	"github.com/modhost/modhost/schema"
)

// ledger is what a world knows of its packed entities, whose bytes are elsewhere, perhaps on disk. Those
// bytes never change. Each value in them names a layout, and a layout gains a migration whenever its type
// changes, so a value comes back just as if it had stayed. A layout also counts its values, which keeps
// them charged to their owners, and lets Adopt refuse to lose them without reading any.
type ledger struct {
	// layouts are by number. One with no values is free to be used again.
	layouts []*layout
	// current finds the layouts with no migrations, in which new values are packed.
	current map[layoutKey]*layout
	// hash is the sum of the packed entities' hashes.
	hash uint64
}

type layoutKey struct {
	// typ is nil once the type has been purged.
	typ *Type
	// sender is set for delayed events.
	sender *Owner
}

// layout is one version of a type.
type layout struct {
	layoutKey
	number int
	// schema has no fields if the values are not saved.
	schema *schema.Schema
	// migrations lead from schema to that of typ.
	migrations []*schema.Migration
	// values counts those that are packed, and set, for each field, those that differ from its default.
	values int
	set    []int
}

// layoutFor returns the layout in which to pack a value. The caller must tally it before asking for another.
func (l *ledger) layoutFor(typ *Type, sender *Owner) *layout {
	key := layoutKey{typ, sender}
	if found := l.current[key]; found != nil {
		return found
	}
	made := &layout{layoutKey: key, schema: typ.packedSchema()}
	made.set = make([]int, len(made.schema.Fields))
	if made.number = slices.IndexFunc(l.layouts, func(x *layout) bool { return x.values == 0 }); made.number < 0 {
		made.number, l.layouts = len(l.layouts), append(l.layouts, made)
	} else if unused := l.layouts[made.number]; l.current[unused.layoutKey] == unused {
		delete(l.current, unused.layoutKey)
	}
	if l.current == nil {
		l.current = map[layoutKey]*layout{}
	}
	l.layouts[made.number], l.current[key] = made, made
	return made
}

// packedSchema describes what packing keeps of a value.
func (t *Type) packedSchema() *schema.Schema {
	if t.schema != nil && !t.schema.Unsaved {
		return t.schema
	}
	empty := &schema.Schema{Name: t.name}
	_ = empty.Check() // nothing in it can be wrong
	return empty
}

// tally counts a value, or with a sign of -1 stops counting it.
func (l *layout) tally(value []byte, sign int) {
	l.values += sign
	for i, f := range l.schema.Fields {
		if l.schema.Holds(f, value) {
			l.set[i] += sign
		}
	}
}

// present returns a packed value as its type is now. Fields that were not packed have their defaults.
func (l *layout) present(value []byte) []byte {
	for _, m := range l.migrations {
		next := make([]byte, m.To.Size)
		m.Apply(next, value)
		value = next
	}
	return value
}

// advance adds a migration to the type's next version.
func (l *layout) advance(to *Type, renames map[string]string) {
	from := l.schema
	if n := len(l.migrations); n > 0 {
		from = l.migrations[n-1].To
	}
	l.typ, l.migrations = to, append(l.migrations, schema.NewMigration(from, to.packedSchema(), renames))
}

func (l *layout) holds(f schema.Field) bool {
	holds := func(f schema.Field) bool { return l.set[slices.Index(l.schema.Fields, f)] > 0 }
	for _, m := range l.migrations {
		holds = m.Carry(holds)
	}
	return holds(f)
}

func (l *ledger) migrate(r replacement) {
	for _, x := range l.layouts {
		if x.typ == r.was {
			delete(l.current, x.layoutKey)
			x.advance(r.now, r.migration.Renames)
		}
	}
}

func (l *ledger) count(typ *Type) (n int) {
	for _, x := range l.layouts {
		if x.typ == typ {
			n += x.values
		}
	}
	return n
}

func (l *ledger) holds(typ *Type, f schema.Field) bool {
	return slices.ContainsFunc(l.layouts, func(x *layout) bool { return x.typ == typ && x.values > 0 && x.holds(f) })
}

// charge adds what the values would take in the world to their owners' bytes.
func (l *ledger) charge() {
	for _, x := range l.layouts {
		switch {
		case x.typ == nil:
		case x.sender != nil:
			x.sender.bytes += int64(x.values) * timerBytes(x.typ)
		default:
			x.typ.owner.bytes += int64(x.values) * int64(x.typ.size)
		}
	}
}
