package schema

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"
)

// Migration carries rows from one version of a schema to the next, by field name. Fields that are
// new take their defaults. Ask [Migration.Check] first: it would drop those that have no place to go.
type Migration struct {
	From, To *Schema
	Renames  map[string]string

	// sources holds, for each field of To, the field of From that fills it, or one with no name.
	sources []Field
	losses  []loss
	// straight copies the fields that keep their kind; widened lists the others.
	straight Link
	widened  [][2]Field
}

// NewMigration matches fields by name. Renames maps the new name of a field, or of
// a nested struct, to its old one. A field may become wider, as from int16 to
// float32 or to a longer array; after any other change of type it starts afresh.
func NewMigration(from, to *Schema, renames map[string]string) *Migration {
	m := &Migration{From: from, To: to, Renames: renames, sources: make([]Field, len(to.Fields)), straight: Link{View: from, Stored: to}}
	formers := map[string]string{}
	for _, present := range slices.Sorted(maps.Keys(renames)) {
		formers[Key(present)] = renames[present]
	}
	names, vacated := make([]string, len(to.Fields)), map[string]bool{}
	for i, now := range to.Fields {
		names[i] = now.Name
		if _, existed := from.Field(now.Name); !existed {
			names[i] = formerName(now.Name, formers)
			vacated[Key(names[i])] = true
		}
	}
	carried, misfits := map[string]bool{}, map[string]Field{}
	for i, now := range to.Fields {
		was, existed := from.Field(names[i])
		switch {
		case names[i] == now.Name && vacated[Key(now.Name)]: // a new field with the name that another has left
		case !existed:
		case was.Count > now.Count || was.AssetKind != now.AssetKind && now.AssetKind != "" || !was.Kind.fitsIn(now.Kind):
			misfits[was.Name] = now
		case was.Kind == now.Kind && (was.Kind != KindText || was.Count == now.Count):
			m.straight.addRun(run{was.Offset, now.Offset, was.Size()})
			m.sources[i], carried[was.Name] = was, true
		default:
			m.widened = append(m.widened, [2]Field{was, now})
			m.sources[i], carried[was.Name] = was, true
		}
	}
	for _, was := range from.Fields {
		if !carried[was.Name] {
			m.losses = append(m.losses, loss{was, misfits[was.Name]})
		}
	}
	return m
}

// formerName applies the rename that covers the most of a dotted name.
func formerName(name string, formers map[string]string) string {
	for end := len(name); end > 0; end = strings.LastIndex(name[:end], ".") {
		if former, ok := formers[Key(name[:end])]; ok {
			return former + name[end:]
		}
	}
	return name
}

// Apply fills the rows of to from as many rows of from.
func (m *Migration) Apply(to, from []byte) {
	for filled := copy(to, m.To.Default); filled < len(to); {
		filled += copy(to[filled:], to[:filled])
	}
	m.straight.Write(to, from)
	for _, fields := range m.widened {
		was, now := fields[0], fields[1]
		for row := range len(from) / m.From.Size {
			widen(now.In(to[row*m.To.Size:]), was.In(from[row*m.From.Size:]), now.Kind, was.Kind)
		}
	}
}

func widen(to, from []byte, now, was Kind) {
	if was == KindText {
		clear(to[copy(to, from):])
		return
	}
	for ; len(from) > 0; to, from = to[now.Size():], from[was.Size():] {
		var word [8]byte
		copy(word[:], from[:was.Size()])
		bits := binary.LittleEndian.Uint64(word[:])
		if unused := 64 - 8*was.Size(); was.isSigned() {
			bits = uint64(int64(bits<<unused) >> unused)
		}
		switch {
		case was == KindFloat32:
			bits = math.Float64bits(float64(math.Float32frombits(uint32(bits))))
		case now == KindFloat32:
			bits = uint64(math.Float32bits(float32(int64(bits))))
		case now == KindFloat64:
			bits = math.Float64bits(float64(int64(bits)))
		}
		binary.LittleEndian.PutUint64(word[:], bits)
		copy(to[:now.Size()], word[:])
	}
}

// fitsIn reports whether every value of k is also one of wider.
func (k Kind) fitsIn(wider Kind) bool {
	switch {
	case k == wider:
		return true
	case wider.Size() <= k.Size():
		return false
	case wider.isFloat():
		return k.isInteger() || k.isFloat()
	}
	return k.isInteger() && wider.isInteger() && (wider.isSigned() || !k.isSigned())
}

func (k Kind) isInteger() bool { return k >= KindInt8 && k <= KindUint64 }

func (k Kind) isSigned() bool {
	return k == KindInt8 || k == KindInt16 || k == KindInt32 || k == KindInt64
}
