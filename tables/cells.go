package tables

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
)

// cells is how a row's fixed part, or one element of a list, is stored.
type cells struct {
	// schema is nil for the bytes of a string.
	schema  *schema.Schema
	size    int
	offsets map[string]int
	// These hold the offset of each number of their kind.
	floats, doubles, entities []int
}

func newCells(s *schema.Schema) *cells {
	if s == nil {
		return &cells{size: 1}
	}
	c := &cells{schema: s, offsets: map[string]int{}}
	special := map[schema.Kind]*[]int{schema.KindFloat32: &c.floats, schema.KindFloat64: &c.doubles, schema.KindEntity: &c.entities}
	for _, f := range s.Fields {
		c.offsets[schema.Key(f.Name)] = c.size
		for i := 0; special[f.Kind] != nil && i < f.Count; i++ {
			*special[f.Kind] = append(*special[f.Kind], c.size+i*f.Kind.Size())
		}
		c.size += f.Size()
	}
	return c
}

// split parts a stored list's elements from what follows them.
func (c *cells) split(stored []byte) (elements, rest []byte) {
	end := 4 + int(binary.LittleEndian.Uint32(stored))*c.size
	return stored[4:end], stored[end:]
}

func (c *cells) spellNaNs(stored []byte) {
	for _, offset := range c.floats {
		for at := offset; at < len(stored); at += c.size {
			if math.IsNaN(float64(math.Float32frombits(binary.LittleEndian.Uint32(stored[at:])))) {
				binary.LittleEndian.PutUint32(stored[at:], math.MaxUint32)
			}
		}
	}
	for _, offset := range c.doubles {
		for at := offset; at < len(stored); at += c.size {
			if math.IsNaN(math.Float64frombits(binary.LittleEndian.Uint64(stored[at:]))) {
				binary.LittleEndian.PutUint64(stored[at:], math.MaxUint64)
			}
		}
	}
}

func (c *cells) mapEntities(stored []byte, f func(schema.Entity) schema.Entity) {
	for _, offset := range c.entities {
		for at := offset; at < len(stored); at += c.size {
			binary.LittleEndian.PutUint64(stored[at:], uint64(f(schema.Entity(binary.LittleEndian.Uint64(stored[at:])))))
		}
	}
}

// cellLink copies between stored cells and one party's layout of them.
type cellLink struct {
	*cells
	view     *schema.Schema
	viewSize int
	runs     []run
	// straight says that both are the same bytes.
	straight bool
}

// run is a stretch of bytes that is contiguous in both.
type run struct{ view, stored, size int }

func (c *cells) link(view *schema.Schema) (cellLink, error) {
	if view == nil {
		return cellLink{cells: c, viewSize: 1, straight: true}, nil
	}
	l := cellLink{cells: c, view: view, viewSize: view.Size}
	if _, err := schema.NewLink(view, c.schema); err != nil {
		return l, err
	}
	for _, f := range view.Fields {
		r := run{f.Offset, c.offsets[schema.Key(f.Name)], f.Size()}
		if last := len(l.runs) - 1; last >= 0 && l.runs[last].view+l.runs[last].size == r.view && l.runs[last].stored+l.runs[last].size == r.stored {
			l.runs[last].size += r.size
		} else {
			l.runs = append(l.runs, r)
		}
	}
	l.straight = len(l.runs) == 1 && l.runs[0].size == c.size && c.size == view.Size
	return l, nil
}

// whole reports whether the view has every field.
func (l *cellLink) whole() bool { return l.view == nil || len(l.view.Fields) == len(l.schema.Fields) }

// write lays view, which it first makes harmless, over as many stored cells.
func (l *cellLink) write(stored, view []byte) {
	if l.view != nil {
		l.view.Sanitize(view)
	}
	if l.straight {
		copy(stored, view)
	}
	for to, from := 0, 0; !l.straight && from < len(view); to, from = to+l.size, from+l.viewSize {
		for _, r := range l.runs {
			copy(stored[to+r.stored:][:r.size], view[from+r.view:])
		}
	}
	l.spellNaNs(stored)
}

// appendPiece appends count stored cells as a piece of a packed value.
func (l *cellLink) appendPiece(out, stored []byte, count int) []byte {
	if l.straight {
		return schema.AppendPiece(out, stored)
	}
	out, view := extend(out, schema.Padded(count*l.viewSize))
	for i := range count {
		for _, r := range l.runs {
			copy(view[i*l.viewSize+r.view:][:r.size], stored[i*l.size+r.stored:])
		}
	}
	return out
}

// extend appends size zeros, and returns them too.
func extend(out []byte, size int) (all, added []byte) {
	all = slices.Grow(out, size)[:len(out)+size]
	clear(all[len(out):])
	return all, all[len(out):]
}
