package tables

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/schema"
)

// ErrTooLarge is why [Migrate] gives up on a table that would pass [Terms.MostWeight].
var ErrTooLarge = errors.New("would take too many bytes")

// Terms say how a table may change. A field of a list's elements is named through the list: "Slots.Item".
type Terms struct {
	// Renames is that of [schema.NewMigration], for the fields of both key and row.
	Renames map[string]string
	schema.Consent
	// MostWeight bounds the result's [Store.Weight].
	MostWeight int64
}

// Migrate returns a store with the same entries in another layout, and what changed. Fields are matched
// by name, under the rule of [schema.Migration.Check]. The old store stays as it is, and may be the result.
func Migrate(old *Store, from, to *Layout, terms Terms) (*Store, []schema.Change, error) {
	if old.Len() == 0 || from.keys.matches(to.keys) && from.Row.Same(to.Row) {
		return old, nil, nil
	}
	row, err := newReshaper(from.Row, to.Row, terms, func(yield func([]byte) bool) {
		var packed []byte
		for _, stored := range old.All {
			if packed = from.Own.PackRow(packed[:0], stored); !yield(packed) {
				return
			}
		}
	})
	key, keyErr := newKeyReshaper(old, from.keys, to.keys, terms)
	if err := errors.Join(keyErr, err); err != nil {
		return nil, nil, err
	}
	next := &Store{}
	var before, after, newKey, newRow = []byte{}, []byte{}, []byte{}, []byte{}
	for oldKey, oldRow := range old.All {
		if newKey = append(newKey[:0], oldKey...); key.to != nil {
			before = from.keys.Pack(before[:0], oldKey)
			after, _ = key.apply(after[:0], before) // a key has no lists, which alone can grow too long
			if newKey, _, err = to.keys.Append(newKey[:0], after); err != nil {
				return nil, nil, fmt.Errorf("a key of %s %w", to.Name(), err)
			}
		}
		before = from.Own.PackRow(before[:0], oldRow)
		if after, err = row.apply(after[:0], before); err == nil {
			newRow, err = to.Own.AppendRow(newRow[:0], after, nil)
		}
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("a row of %s %w", to.Name(), err)
		case next.Get(Text(newKey)) != nil:
			return nil, nil, fmt.Errorf("the key of %s cannot change from %v to %v, as two rows would have the same one; change it back, or give the table a new name to start it afresh",
				to.Name(), from.keys, to.keys)
		}
		if next.Put(Text(newKey), newRow); next.Weight() > terms.MostWeight {
			return nil, nil, ErrTooLarge
		}
	}
	return next, append(key.changes, row.changes...), nil
}

// reshaper carries packed values from one shape to another.
type reshaper struct {
	from, to *schema.Shape
	fixed    *schema.Migration
	// lists has a source for each list of to.
	lists   []listSource
	changes []schema.Change

	terms  Terms
	values func(yield func(packed []byte) bool)
	errs   []error
}

type listSource struct {
	// list is -1 for one that starts empty.
	list int
	// elements is nil for a string.
	elements *schema.Migration
}

// newKeyReshaper returns one with no shapes if the stored keys stay as they are.
func newKeyReshaper(old *Store, from, to *Keys, terms Terms) (*reshaper, error) {
	if from.matches(to) {
		return &reshaper{}, nil
	}
	if from.Fields() == 1 && to.Fields() == 1 {
		terms.Renames = map[string]string{to.parts[0].Name: from.parts[0].Name}
	}
	r, err := newReshaper(from.Shape, to.Shape, terms, func(yield func([]byte) bool) {
		for key := range old.All {
			if !yield(from.Pack(nil, key)) {
				return
			}
		}
	})
	r.changes = append([]schema.Change{{Text: fmt.Sprintf("its key changes from %v to %v", from, to)}}, slices.DeleteFunc(r.changes, func(c schema.Change) bool { return !c.Drops })...)
	return r, err
}

func newReshaper(from, to *schema.Shape, terms Terms, values func(func([]byte) bool)) (*reshaper, error) {
	r := &reshaper{from: from, to: to, terms: terms, values: values, lists: make([]listSource, len(to.Lists))}
	r.fixed = schema.NewMigration(from.Fixed, to.Fixed, terms.Renames)
	r.note(r.fixed.Check(terms.Consent, func(f schema.Field) bool {
		return r.any(func(fixed []byte, _ [][]byte) bool { return from.Fixed.Holds(f, fixed) })
	}))
	r.matchLists(true)
	r.matchLists(false)
	return r, errors.Join(r.errs...)
}

func (r *reshaper) note(changes []schema.Change, err error) {
	r.changes, r.errs = append(r.changes, changes...), append(r.errs, err)
}

// any reports whether some value passes a test.
func (r *reshaper) any(test func(fixed []byte, lists [][]byte) bool) bool {
	var room [schema.MaxLists][]byte
	for packed := range r.values {
		if fixed, lists, _, _ := r.from.Split(packed, room[:0]); test(fixed, lists) {
			return true
		}
	}
	return false
}

// matchLists finds the sources of the strings, or of the other lists. They are renamed and dropped
// as any field is, so it migrates a directory: a row with a field for each, which holds its place plus 1.
func (r *reshaper) matchLists(ofStrings bool) {
	from, before := directory(r.from, ofStrings)
	to, after := directory(r.to, ofStrings)
	m := schema.NewMigration(from, to, r.terms.Renames)
	r.note(m.Check(r.terms.Consent, func(f schema.Field) bool {
		return r.any(func(_ []byte, lists [][]byte) bool { return len(lists[f.Offset]) > 0 })
	}))
	m.Apply(after, before)
	for _, f := range to.Fields {
		if r.lists[f.Offset].list = int(after[f.Offset]) - 1; !ofStrings && after[f.Offset] != 0 {
			r.matchElements(&r.lists[f.Offset], r.to.Lists[f.Offset])
		}
	}
}

func directory(s *schema.Shape, ofStrings bool) (*schema.Schema, []byte) {
	d, row := &schema.Schema{Name: s.Fixed.Name, Size: schema.MaxLists}, make([]byte, schema.MaxLists)
	for i, l := range s.Lists {
		if row[i] = byte(i + 1); (l.Element == nil) == ofStrings {
			d.Fields = append(d.Fields, schema.Field{Name: l.Name, Kind: schema.KindUint8, Offset: i, Count: 1})
		}
	}
	_ = d.Check() // the shape's own check has passed the names
	return d, row
}

func (r *reshaper) matchElements(source *listSource, now schema.List) {
	was := r.from.Lists[source.list]
	from, to := through(was.Name, was.Element), through(now.Name, now.Element)
	source.elements = schema.NewMigration(from, to, r.terms.Renames)
	changes, err := source.elements.Check(r.terms.Consent, func(f schema.Field) bool {
		return r.any(func(_ []byte, lists [][]byte) bool { return from.Holds(f, lists[source.list]) })
	})
	discarded := slices.ContainsFunc(r.terms.Discards, func(name string) bool { return schema.Key(name) == schema.Key(was.Name) })
	if discarded && slices.ContainsFunc(changes, func(c schema.Change) bool { return c.Drops }) {
		source.list, changes = -1, []schema.Change{{Text: fmt.Sprintf("the elements of %q are discarded", was.Name), Drops: true}}
	}
	r.note(changes, err)
}

// through returns an element's schema with each field named through its list.
func through(list string, element *schema.Schema) *schema.Schema {
	s := &schema.Schema{Name: strings.TrimSuffix(element.Name, "."+list), Size: element.Size, Fields: slices.Clone(element.Fields), Default: element.Default}
	for i := range s.Fields {
		s.Fields[i].Name = list + "." + s.Fields[i].Name
	}
	_ = s.Check() // the shape's own check has passed these names
	return s
}

// apply appends a well-formed packed value in the new shape.
func (r *reshaper) apply(out, packed []byte) ([]byte, error) {
	var few [4][]byte
	fixed, lists, _, _ := r.from.Split(packed, few[:0])
	out, piece := extend(out, schema.Padded(r.to.Fixed.Size))
	r.fixed.Apply(piece[:r.to.Fixed.Size], fixed)
	for i, source := range r.lists {
		if source.list < 0 {
			out = binary.LittleEndian.AppendUint64(out, 0)
			continue
		}
		elements := lists[source.list]
		count := len(elements) / r.from.Lists[source.list].ElementSize()
		size := count * r.to.Lists[i].ElementSize()
		if len(out)+size > MaxPackedBytes {
			return out, errLongRow
		}
		if out, piece = extend(binary.LittleEndian.AppendUint64(out, uint64(count)), schema.Padded(size)); source.elements == nil {
			copy(piece, elements)
		} else {
			source.elements.Apply(piece[:size], elements)
		}
	}
	return out, nil
}
