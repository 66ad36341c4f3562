package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// loss is a field whose values a migration drops. Now is the field that they do not fit, or has no name.
type loss struct{ was, now Field }

// Consent says which stored values a migration may drop.
type Consent struct {
	// Discards names former fields, or nested structs.
	Discards []string
	// Removed allows it for any field that is gone, as suits a throwaway world.
	Removed bool
}

func (c Consent) covers(f Field) bool {
	return slices.ContainsFunc(c.Discards, func(name string) bool { return f.within(name) })
}

// Change is one thing that a migration does.
type Change struct {
	// Text is a phrase such as `field "HP" is now "Health"`.
	Text string
	// Drops says that stored values are lost.
	Drops bool
}

// Check is the rule for all stored data: a field that is gone or no longer fits may be dropped only with
// consent, or if it holds nothing. Holds tells whether any stored value of a field of From differs from
// its default; see [Schema.Holds]. Check returns what the migration changes, or a line for each refusal.
func (m *Migration) Check(consent Consent, holds func(Field) bool) ([]Change, error) {
	changes := m.gains()
	var refusals []error
	for _, l := range m.losses {
		gone, drops := l.now.Name == "", !m.From.Unsaved && holds(l.was)
		if drops && !consent.covers(l.was) && !m.To.Unsaved && (!gone || !consent.Removed) {
			refusals = append(refusals, l.refusal(m.To.Name))
		}
		text := fmt.Sprintf("field %q is gone", l.was.Name)
		if !gone {
			text = fmt.Sprintf("field %q changes from %s to %s", l.now.Name, l.was.TypeName(), l.now.TypeName())
		}
		if drops {
			text += ", and its values are discarded"
		}
		changes = append(changes, Change{text, drops})
	}
	if m.To.Unsaved && !m.From.Unsaved {
		changes = append(changes, Change{"its values are no longer saved", slices.ContainsFunc(m.From.Fields, holds)})
	}
	if len(refusals) > 0 {
		return nil, errors.Join(refusals...)
	}
	return changes, nil
}

func (l loss) refusal(typeName string) error {
	if l.now.Name == "" {
		return fmt.Errorf("field %q of %s is gone, and the world holds values of it; put it back, declare its new name, or declare that the mod discards %[1]q",
			l.was.Name, typeName)
	}
	return fmt.Errorf("field %q of %s cannot change from %s to %s without losing data; change it back, or declare that the mod discards %q to start it afresh",
		l.now.Name, typeName, l.was.TypeName(), l.now.TypeName(), l.was.Name)
}

func (m *Migration) gains() (changes []Change) {
	add := func(format string, args ...any) {
		changes = append(changes, Change{Text: fmt.Sprintf(format, args...)})
	}
	for i, now := range m.To.Fields {
		was := m.sources[i]
		if was.Name == "" {
			if !slices.ContainsFunc(m.losses, func(l loss) bool { return l.now.Name == now.Name }) {
				add("field %q is new", now.Name)
			}
			continue
		}
		if Key(was.Name) != Key(now.Name) {
			add("field %q is now %q", was.Name, now.Name)
		}
		if was.TypeName() != now.TypeName() {
			add("field %q widens from %s to %s", now.Name, was.TypeName(), now.TypeName())
		}
	}
	return changes
}

// Carry answers [Migration.Check]'s question for rows that have yet to go through this
// migration. Holds answers it for the fields of From, and the result does for those of To.
func (m *Migration) Carry(holds func(Field) bool) func(Field) bool {
	untouched := make([]byte, m.To.Size)
	m.Apply(untouched, m.From.Default)
	return func(f Field) bool {
		was := m.sources[m.To.byKey[Key(f.Name)]]
		return was.Name != "" && (m.To.Holds(f, untouched) || holds(was))
	}
}

// Holds reports whether the field differs from its default in any of the rows.
func (s *Schema) Holds(f Field, rows []byte) bool {
	for ; len(rows) > 0; rows = rows[s.Size:] {
		if !f.equal(rows, s.Default) {
			return true
		}
	}
	return false
}

// within reports whether name is that of the field, or of a struct that it is in.
func (f Field) within(name string) bool { return strings.HasPrefix(Key(f.Name)+".", Key(name)+".") }
