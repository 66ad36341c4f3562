package tables

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modhost/modhost/schema"
)

// ErrBadKey is wrapped by the error for a well-formed key that no row can have.
var ErrBadKey = errors.New("no row can have that key")

// Keys converts between one shape's packed keys and stored ones.
//
// A stored number is big-endian with its sign bit flipped. Stored text has 1 added to each byte, which
// UTF-8 leaves room for, and ends in 0. So keys sort as their fields do, and none is a prefix of another.
type Keys struct {
	Shape *schema.Shape
	parts []keyPart
}

// keyPart is a field of a key. For a string, it has no Count, and list says which.
type keyPart struct {
	schema.Field
	list int
	sign byte
}

func (p *keyPart) isString() bool { return p.Count == 0 }

// in is [schema.Field.In] without a copy of the field, which would be a tenth of a look-up.
func (p *keyPart) in(fixed []byte) []byte { return fixed[p.Offset:][:p.Count*p.Kind.Size()] }

func (p *keyPart) String() string {
	if p.isString() {
		return p.Name + " string"
	}
	return p.Name + " " + p.TypeName()
}

func newKeys(s *schema.Shape) (*Keys, error) {
	k := &Keys{Shape: s}
	for _, f := range s.Fixed.Fields {
		part := keyPart{Field: f}
		switch f.Kind {
		case schema.KindInt8, schema.KindInt16, schema.KindInt32, schema.KindInt64:
			part.sign = 0x80
		case schema.KindFloat32, schema.KindFloat64:
			return nil, fmt.Errorf("field %q of %s is a float; round it to an integer", f.Name, s.Fixed.Name)
		}
		k.parts = append(k.parts, part)
	}
	for i, l := range s.Lists {
		if l.Element != nil {
			return nil, fmt.Errorf("field %q of %s is a list; use a string or a fixed array", l.Name, s.Fixed.Name)
		}
		k.parts = append(k.parts, keyPart{Field: schema.Field{Name: l.Name, Kind: schema.KindText, Offset: l.Offset}, list: i})
	}
	if len(k.parts) == 0 || s.Fixed.Size > MaxKeyBytes {
		return nil, fmt.Errorf("%s needs at least one field, and at most %d bytes", s.Fixed.Name, MaxKeyBytes)
	}
	slices.SortStableFunc(k.parts, func(a, b keyPart) int { return cmp.Compare(a.Offset, b.Offset) })
	return k, nil
}

// Fields counts a key's fields, with those of nested structs one by one.
func (k *Keys) Fields() int { return len(k.parts) }

// matches reports whether both store keys alike. The name of an only field does not matter.
func (k *Keys) matches(other *Keys) bool {
	return slices.EqualFunc(k.parts, other.parts, func(a, b keyPart) bool {
		return a.Kind == b.Kind && a.Count == b.Count && a.AssetKind == b.AssetKind && (len(k.parts) == 1 || schema.Key(a.Name) == schema.Key(b.Name))
	})
}

func (k *Keys) String() string {
	names := make([]string, len(k.parts))
	for i, p := range k.parts {
		names[i] = p.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// Append appends the stored form of the key at the start of packed, and returns the rest of packed too.
func (k *Keys) Append(out, packed []byte) (_, rest []byte, err error) {
	return k.AppendPrefix(out, packed, len(k.parts), false)
}

// AppendPrefix is [Keys.Append] for only the first fields. If open, the last of them,
// which must be text, also stands for every text that starts with it.
func (k *Keys) AppendPrefix(out, packed []byte, fields int, open bool) (_, rest []byte, err error) {
	var few [4][]byte
	fixed, texts, rest, err := k.Shape.Split(packed, few[:0])
	switch {
	case err != nil:
		return out, nil, err
	case fields < 0 || fields > len(k.parts):
		return out, nil, fmt.Errorf("has %d fields, and not %d", len(k.parts), fields)
	case open && (fields == 0 || k.parts[fields-1].Kind != schema.KindText):
		return out, nil, fmt.Errorf("has no text as field %d of %v, so that cannot be matched by its start", fields, k)
	}
	limit := len(out) + MaxKeyBytes
	for i := range k.parts[:fields] {
		p := &k.parts[i]
		if p.Kind != schema.KindText {
			out = p.appendNumbers(out, p.in(fixed))
			continue
		}
		var text []byte
		if p.isString() {
			text = texts[p.list]
		} else {
			text, _, _ = bytes.Cut(p.in(fixed), []byte{0})
		}
		if len(out)+len(text) >= limit {
			return out, rest, errLongKey
		}
		if !utf8.Valid(text) {
			return out, rest, fmt.Errorf("has broken UTF-8 in %q; %w", p.Name, ErrBadKey)
		}
		for _, b := range text {
			out = append(out, b+1)
		}
		out = append(out, 0)
	}
	if len(out) > limit {
		return out, rest, errLongKey
	}
	if open {
		out = out[:len(out)-1]
	}
	return out, rest, nil
}

var errLongKey = fmt.Errorf("takes more than %d bytes; %w", MaxKeyBytes, ErrBadKey)

func (p *keyPart) appendNumbers(out, field []byte) []byte {
	for size := p.Kind.Size(); len(field) > 0; field = field[size:] {
		first := len(out)
		for i := size - 1; i >= 0; i-- {
			out = append(out, field[i])
		}
		if out[first] ^= p.sign; p.Kind == schema.KindBool {
			out[first] = min(out[first], 1)
		}
	}
	return out
}

// cut parts this field from the rest of a stored key. What a malformed key lacks is empty.
func (p *keyPart) cut(stored string) (field, rest string) {
	if p.Kind == schema.KindText {
		field, rest, _ = strings.Cut(stored, "\x00")
		return field, rest
	}
	size := min(p.Size(), len(stored))
	return stored[:size], stored[size:]
}

// Pack appends the packed form of a stored key.
func (k *Keys) Pack(out []byte, stored string) []byte {
	var texts [schema.MaxLists]string
	out, fixed := extend(out, schema.Padded(k.Shape.Fixed.Size))
	for i := range k.parts {
		var field string
		p := &k.parts[i]
		switch field, stored = p.cut(stored); {
		case p.isString():
			texts[p.list] = field
		case p.Kind == schema.KindText:
			copyText(p.in(fixed), field)
		default:
			to, size := p.in(fixed), p.Kind.Size()
			for at := 0; at+size <= len(field); at += size {
				copy(to[at:], field[at:at+size])
				to[at] ^= p.sign
				slices.Reverse(to[at : at+size])
			}
		}
	}
	for _, text := range texts[:len(k.Shape.Lists)] {
		var piece []byte
		out, piece = extend(binary.LittleEndian.AppendUint64(out, uint64(len(text))), schema.Padded(len(text)))
		copyText(piece, text)
	}
	return out
}

func copyText(to []byte, stored string) {
	for i := range min(len(to), len(stored)) {
		to[i] = stored[i] - 1
	}
}

// mapEntities replaces every entity in a stored key by what f makes of it.
func (k *Keys) mapEntities(stored []byte, f func(schema.Entity) schema.Entity) {
	if !k.Shape.Fixed.HasEntities() {
		return
	}
	for i := range k.parts {
		field, rest := k.parts[i].cut(Text(stored))
		for at := 0; k.parts[i].Kind == schema.KindEntity && at < len(field); at += 8 {
			binary.BigEndian.PutUint64(stored[at:], uint64(f(schema.Entity(binary.BigEndian.Uint64(stored[at:])))))
		}
		stored = stored[len(stored)-len(rest):]
	}
}
