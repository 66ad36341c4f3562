package tables

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/modhost/modhost/schema"
)

// Layout is a table's key and row as its owner declares them.
type Layout struct {
	Key, Row *schema.Shape
	// Own converts for the owner's shapes.
	Own *Link

	keys  *Keys
	fixed *cells
	lists []*cells
	// blank is the stored row that a new one starts from.
	blank []byte
}

// NewLayout checks both shapes. The row's Fixed gives the table's name.
func NewLayout(key, row *schema.Shape) (_ *Layout, err error) {
	l := &Layout{Key: key, Row: row}
	if l.keys, err = checkShapes(key, row); err != nil {
		return nil, err
	}
	l.fixed = newCells(row.Fixed)
	l.blank = row.Fixed.AppendCanonical(nil, row.Fixed.Default)
	for _, list := range row.Lists {
		l.lists, l.blank = append(l.lists, newCells(list.Element)), append(l.blank, 0, 0, 0, 0)
	}
	l.Own, err = l.link(l.keys, row)
	return l, err
}

func checkShapes(key, row *schema.Shape) (*Keys, error) {
	key.Fixed.Name = "the key of " + row.Fixed.Name
	if err := errors.Join(key.Check(), row.Check()); err != nil {
		return nil, err
	}
	return newKeys(key)
}

// Name is the table's.
func (l *Layout) Name() string { return l.Row.Fixed.Name }

// Same reports whether both were declared alike.
func (l *Layout) Same(other *Layout) bool {
	return l.Name() == other.Name() && l.Key.Same(other.Key) && l.Row.Same(other.Row)
}

// HasEntities reports whether a key or a row can refer to an entity.
func (l *Layout) HasEntities() bool {
	return l.Key.Fixed.HasEntities() || len(l.fixed.entities) > 0 || slices.ContainsFunc(l.lists, func(c *cells) bool { return len(c.entities) > 0 })
}

// MapEntities replaces every entity in a stored key and row, which may be nil, by what f makes of it.
func (l *Layout) MapEntities(key, row []byte, f func(schema.Entity) schema.Entity) {
	if l.keys.mapEntities(key, f); row == nil {
		return
	}
	l.fixed.mapEntities(row[:l.fixed.size], f)
	row = row[l.fixed.size:]
	for _, list := range l.lists {
		var elements []byte
		elements, row = list.split(row)
		list.mapEntities(elements, f)
	}
}

// Verify reports whether a key and a row from an untrusted source are as this layout would have stored them.
func (l *Layout) Verify(key string, row []byte) bool {
	rest := len(row) - l.fixed.size
	for _, list := range l.lists {
		if rest < 4 {
			return false
		}
		rest -= 4 + int(binary.LittleEndian.Uint32(row[len(row)-rest:]))*list.size
	}
	if rest != 0 || len(row) > MaxRowBytes {
		return false
	}
	sameKey, _, keyErr := l.keys.Append(nil, l.keys.Pack(nil, key))
	sameRow, rowErr := l.Own.AppendRow(nil, l.Own.PackRow(nil, row), nil)
	return keyErr == nil && rowErr == nil && Text(sameKey) == key && bytes.Equal(sameRow, row)
}

// Link converts between stored entries and one party's packed ones.
type Link struct {
	Layout *Layout
	Keys   *Keys
	Row    *schema.Shape
	// Whole says that the party has every field, so that its writes need nothing of the row that they replace.
	Whole bool
	// Unwritable is why the party may only read, or nil.
	Unwritable error

	fixed cellLink
	lists []listLink
	// sources gives, for each stored list, its place among the party's, or -1.
	sources []int
}

type listLink struct {
	cellLink
	stored int
}

// Link checks a party's shapes, and matches its row's fields to the owner's by name.
// Its key must have the same fields in the same order.
func (l *Layout) Link(key, row *schema.Shape) (*Link, error) {
	keys, err := checkShapes(key, row)
	if err != nil {
		return nil, err
	}
	if !keys.matches(l.keys) {
		return nil, fmt.Errorf("the key of %s is %v, not %v", l.Name(), l.keys, keys)
	}
	return l.link(keys, row)
}

func (l *Layout) link(keys *Keys, row *schema.Shape) (_ *Link, err error) {
	k := &Link{Layout: l, Keys: keys, Row: row, sources: slices.Repeat([]int{-1}, len(l.lists))}
	for _, f := range row.Fixed.Fields {
		if i := l.Row.List(f.Name); i >= 0 {
			return nil, fmt.Errorf("field %q of %s is %s, not %s", f.Name, l.Name(), l.Row.Lists[i].TypeName(), f.TypeName())
		}
	}
	if k.fixed, err = l.fixed.link(row.Fixed); err != nil {
		return nil, err
	}
	for i, want := range row.Lists {
		list := listLink{stored: l.Row.List(want.Name)}
		if list.stored < 0 || l.Row.Lists[list.stored].TypeName() != want.TypeName() {
			return nil, fmt.Errorf("%s has no field %q that is %s", l.Name(), want.Name, want.TypeName())
		}
		if list.cellLink, err = l.lists[list.stored].link(want.Element); err != nil {
			return nil, err
		}
		if !list.whole() {
			// An element that has moved could not be told from a new one, so the fields left out would end up on the wrong one.
			k.Unwritable = fmt.Errorf("writes %s without every field of the elements of %q; declare them all, or leave that list out", l.Name(), want.Name)
		}
		k.lists, k.sources[list.stored] = append(k.lists, list), i
	}
	k.Whole = k.fixed.whole() && len(k.lists) == len(l.lists)
	return k, nil
}

// AppendRow appends the stored form of a packed row, which it may change. Fields that the party
// lacks come from before, a stored row, or if that is nil from their defaults.
func (k *Link) AppendRow(out, packed, before []byte) ([]byte, error) {
	var few [4][]byte
	fixed, lists, rest, err := k.Row.Split(packed, few[:0])
	if err != nil {
		return out, err
	}
	if len(rest) > 0 {
		return out, fmt.Errorf("has %d bytes too many", len(rest))
	}
	if before == nil {
		before = k.Layout.blank
	}
	limit := len(out) + MaxRowBytes
	out, before = append(out, before[:k.fixed.size]...), before[k.fixed.size:]
	k.fixed.write(out[len(out)-k.fixed.size:], fixed)
	for i, source := range k.sources {
		_, after := k.Layout.lists[i].split(before)
		if source < 0 {
			out = append(out, before[:len(before)-len(after)]...)
		} else if out, err = k.appendList(out, source, lists[source], limit); err != nil {
			return out, err
		}
		before = after
	}
	if len(out) > limit {
		return out, errLongRow
	}
	return out, nil
}

var errLongRow = fmt.Errorf("takes more than %d bytes; spread it over several rows", MaxRowBytes)

func (k *Link) appendList(out []byte, i int, elements []byte, limit int) ([]byte, error) {
	list := &k.lists[i]
	count := len(elements) / list.viewSize
	if len(out)+count*list.size > limit {
		return out, errLongRow
	}
	if list.view == nil && !utf8.Valid(elements) {
		return out, fmt.Errorf("has broken UTF-8 in %q; keep other data in a list of bytes", k.Row.Lists[i].Name)
	}
	out, stored := extend(binary.LittleEndian.AppendUint32(out, uint32(count)), count*list.size)
	list.write(stored, elements)
	return out, nil
}

// PackRow appends the packed form of a stored row.
func (k *Link) PackRow(out, stored []byte) []byte {
	out = k.fixed.appendPiece(out, stored[:k.fixed.size], 1)
	for i := range k.lists {
		list, elements := &k.lists[i], k.elements(stored, i)
		count := len(elements) / list.size
		out = list.appendPiece(binary.LittleEndian.AppendUint64(out, uint64(count)), elements, count)
	}
	return out
}

// Steps counts the separate copies and searches that converting an entry takes, which its bytes do not show. The row may be nil.
func (k *Link) Steps(row []byte) int {
	steps := k.Keys.Fields()
	if row == nil {
		return steps
	}
	steps += len(k.fixed.runs) + len(k.sources)*len(k.lists)
	for i := range k.lists {
		if list := &k.lists[i]; !list.straight {
			steps += len(k.elements(row, i)) / list.size * len(list.runs)
		}
	}
	return steps
}

// elements finds one of the party's lists in a stored row.
func (k *Link) elements(stored []byte, i int) (elements []byte) {
	stored = stored[k.fixed.size:]
	for _, list := range k.Layout.lists[:k.lists[i].stored+1] {
		elements, stored = list.split(stored)
	}
	return elements
}
