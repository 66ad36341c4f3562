package schema

import (
	"bytes"
	"encoding/binary"
	"math"
)

// Sanitize makes rows from an untrusted source valid: booleans become 0 or 1,
// and text ends at its first zero byte or broken character.
func (s *Schema) Sanitize(rows []byte) {
	for _, f := range s.unsafeFields {
		for at := 0; at < len(rows); at += s.Size {
			field := rows[at+f.Offset:][:f.Count]
			if f.Kind == KindText {
				cleanText(field)
				continue
			}
			for i, b := range field {
				field[i] = min(b, 1)
			}
		}
	}
}

// NeedsSanitizing reports whether [Schema.Sanitize] can change anything.
func (s *Schema) NeedsSanitizing() bool { return len(s.unsafeFields) > 0 }

// HasEntities reports whether any field refers to an entity.
func (s *Schema) HasEntities() bool { return len(s.entityOffsets) > 0 }

// MapEntities replaces every entity reference in rows by what f makes of it.
func (s *Schema) MapEntities(rows []byte, f func(Entity) Entity) {
	for _, offset := range s.entityOffsets {
		for at := offset; at < len(rows); at += s.Size {
			binary.LittleEndian.PutUint64(rows[at:], uint64(f(Entity(binary.LittleEndian.Uint64(rows[at:])))))
		}
	}
}

// AppendCanonical appends row without its padding and with every NaN spelled
// alike, so that the result is the same on every engine and processor.
func (s *Schema) AppendCanonical(out, row []byte) []byte {
	for _, f := range s.Fields {
		start := len(out)
		out = append(out, f.In(row)...)
		for at := start; at < len(out) && f.Kind.isFloat(); at += f.Kind.Size() {
			if f.Kind.isNaN(out[at:]) {
				copy(out[at:], bytes.Repeat([]byte{0xff}, f.Kind.Size()))
			}
		}
	}
	return out
}

// Equal reports whether two rows have the same canonical form.
func (s *Schema) Equal(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	for _, f := range s.Fields {
		if !f.equal(a, b) {
			return false
		}
	}
	return true
}

// equal compares the field in two rows.
func (f Field) equal(a, b []byte) bool {
	x, y, size := f.In(a), f.In(b), f.Kind.Size()
	for at := 0; at < len(x); at += size {
		bothNaN := f.Kind.isNaN(x[at:]) && f.Kind.isNaN(y[at:])
		if !bothNaN && !bytes.Equal(x[at:at+size], y[at:at+size]) {
			return false
		}
	}
	return true
}

func (k Kind) isFloat() bool { return k == KindFloat32 || k == KindFloat64 }

func (k Kind) isNaN(element []byte) bool {
	switch k {
	case KindFloat32:
		return math.IsNaN(float64(math.Float32frombits(binary.LittleEndian.Uint32(element))))
	case KindFloat64:
		return math.IsNaN(math.Float64frombits(binary.LittleEndian.Uint64(element)))
	}
	return false
}
