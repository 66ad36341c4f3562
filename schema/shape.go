package schema

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// MaxLists is the most strings and lists in one [Shape].
const MaxLists = 64

// ValueField names the only field of a key, a row or a list's element that is no struct.
const ValueField = "Value"

// Shape describes a value that may hold strings and lists, such as a table's key or row.
//
// Such a value travels packed: the bytes of Fixed, then for each list a uint64 that counts its elements,
// and those elements. Each of these pieces is padded to a multiple of 8 bytes.
type Shape struct {
	// Fixed has the other fields. Whatever a language keeps in a list's place is padding to it.
	Fixed *Schema
	// Lists are in the order in which they are packed.
	Lists []List
}

// List is a field of any length.
type List struct {
	Name string
	// Offset places it among the fixed fields.
	Offset int
	// Element is nil for a string, whose elements are bytes of UTF-8.
	Element *Schema
}

// ElementSize returns the bytes in one element.
func (l List) ElementSize() int {
	if l.Element == nil {
		return 1
	}
	return l.Element.Size
}

// TypeName spells the list's type for messages.
func (l List) TypeName() string {
	if l.Element == nil {
		return "a string"
	}
	return "a list"
}

// Check validates the shape and prepares it for use.
func (s *Shape) Check() error {
	if err := s.Fixed.Check(); err != nil {
		return err
	}
	if len(s.Lists) > MaxLists {
		return fmt.Errorf("%s has %d strings and lists, and the limit is %d; split it up", s.Fixed.Name, len(s.Lists), MaxLists)
	}
	for i, l := range s.Lists {
		problem := ""
		switch _, taken := s.Fixed.Field(l.Name); {
		case l.Name == "" || len(l.Name) > MaxNameLength:
			problem = fmt.Sprintf("needs a name of 1 to %d bytes", MaxNameLength)
		case taken || s.List(l.Name) != i:
			problem = "is declared twice; names match whatever their case and underscores"
		case l.Element == nil:
		case len(l.Element.Fields) == 0:
			problem = "is a list of elements without fields; use a number to count them"
		case slices.ContainsFunc(l.Element.Fields, func(f Field) bool { return len(l.Name)+1+len(f.Name) > MaxNameLength }):
			problem = fmt.Sprintf("has elements with a field whose name, after the list's, passes %d bytes", MaxNameLength)
		case l.Element.Size > maxPadding*l.Element.fieldBytes():
			problem = "is a list of elements that are nearly all padding; lay them out as C does"
		default:
			l.Element.Name = s.Fixed.Name + "." + l.Name
			if err := l.Element.Check(); err != nil {
				return err
			}
		}
		if problem != "" {
			return fmt.Errorf("field %q of %s %s", l.Name, s.Fixed.Name, problem)
		}
	}
	return nil
}

// maxPadding bounds how much larger a packed list is than its fields.
const maxPadding = 15

func (s *Schema) fieldBytes() (size int) {
	for _, f := range s.Fields {
		if f.Kind.valid() {
			size += f.Size()
		}
	}
	return size
}

// List finds a string or list by name, as compared by [Key], or returns -1.
func (s *Shape) List(name string) int {
	key := Key(name)
	return slices.IndexFunc(s.Lists, func(l List) bool { return Key(l.Name) == key })
}

// Same reports whether two shapes have the same fields in the same places, and the same defaults.
func (s *Shape) Same(other *Shape) bool {
	return sameLayout(s.Fixed, other.Fixed) && slices.EqualFunc(s.Lists, other.Lists, func(a, b List) bool {
		return a.Name == b.Name && a.Offset == b.Offset && sameLayout(a.Element, b.Element)
	})
}

func sameLayout(a, b *Schema) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Size == b.Size && slices.Equal(a.Fields, b.Fields) && a.Equal(a.Default, b.Default)
}

// Padded rounds the size of a piece of a packed value up.
func Padded(size int) int { return (size + 7) &^ 7 }

var errCutShort = errors.New("ends too soon")

// Split parts the value at the start of packed into its fixed part and the elements of each list, which it
// appends to lists. Packed may be untrusted.
func (s *Shape) Split(packed []byte, lists [][]byte) (fixed []byte, _ [][]byte, rest []byte, err error) {
	if len(packed) < Padded(s.Fixed.Size) {
		return nil, nil, nil, errCutShort
	}
	fixed, rest = packed[:s.Fixed.Size], packed[Padded(s.Fixed.Size):]
	for i := range s.Lists {
		if len(rest) < 8 {
			return nil, nil, nil, errCutShort
		}
		count, size := binary.LittleEndian.Uint64(rest), s.Lists[i].ElementSize()
		if rest = rest[8:]; count > uint64(len(rest)) || Padded(int(count)*size) > len(rest) {
			return nil, nil, nil, errCutShort
		}
		lists, rest = append(lists, rest[:int(count)*size]), rest[Padded(int(count)*size):]
	}
	return fixed, lists, rest, nil
}

// Join undoes [Shape.Split].
func (s *Shape) Join(fixed []byte, lists [][]byte) []byte {
	packed := AppendPiece(nil, fixed)
	for i, elements := range lists {
		packed = AppendPiece(binary.LittleEndian.AppendUint64(packed, uint64(len(elements)/s.Lists[i].ElementSize())), elements)
	}
	return packed
}
