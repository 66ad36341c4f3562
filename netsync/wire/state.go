package wire

import (
	"errors"
	"slices"
)

// MaxNetworkID is the greatest id that an entity can have. Id 0 is the world, whose components are the resources.
const MaxNetworkID = 1<<31 - 1

// maxStateCells bounds what a reader makes of one entity. A part counts as a cell too.
const maxStateCells = 1 << 18

var errTooLarge = errors.New("it makes an entity too large")

// State is one entity as a client has it: its parts, and their cells one after another.
type State struct {
	Parts  []*Type
	Values []int64
	// Speeds holds the last change of each cell that is coded as motion, and 0 for the others.
	Speeds []int64
}

// Reset leaves no parts.
func (s *State) Reset() { s.Parts, s.Values, s.Speeds = s.Parts[:0], s.Values[:0], s.Speeds[:0] }

// Append adds a part, and returns its cells, which are zero.
func (s *State) Append(t *Type) []int64 {
	start := len(s.Values)
	s.Parts, s.Values, s.Speeds = append(s.Parts, t), appendZeros(s.Values, t.Cells()), appendZeros(s.Speeds, t.Cells())
	return s.Values[start:]
}

func appendZeros(cells []int64, count int) []int64 {
	start := len(cells)
	cells = slices.Grow(cells, count)[:start+count]
	clear(cells[start:])
	return cells
}

// Set makes s a copy of other.
func (s *State) Set(other *State) {
	if count := len(other.Values); count > min(cap(s.Values), cap(s.Speeds)) {
		// Side by side, they take fewer lines of the cache.
		both := make([]int64, 2*count)
		s.Values, s.Speeds = both[:0:count], both[count:count]
	}
	s.Parts, s.Values, s.Speeds = append(s.Parts[:0], other.Parts...), append(s.Values[:0], other.Values...), append(s.Speeds[:0], other.Speeds...)
}

// Each yields the parts with their cells.
func (s *State) Each(yield func(*Type, []int64) bool) {
	rest := s.Values
	for _, t := range s.Parts {
		if !yield(t, rest[:t.Cells():t.Cells()]) {
			return
		}
		rest = rest[t.Cells():]
	}
}

// cursor finds the cells of a state by their places, in rising order.
type cursor struct {
	parts []*Type
	start int
}

func (c *cursor) coding(place int) coding {
	for place-c.start >= len(c.parts[0].cells) {
		c.start, c.parts = c.start+len(c.parts[0].cells), c.parts[1:]
	}
	return c.parts[0].cells[place-c.start].coding
}

// WriteFull writes a state for a client that has nothing to build on.
func (c *Catalog) WriteFull(w *Writer, s *State) {
	w.Number(uint64(len(s.Parts)))
	for _, t := range s.Parts {
		w.Number(uint64(t.Number))
	}
	c.writeNonZero(w, s)
}

func (c *Catalog) writeNonZero(w *Writer, s *State) {
	count := 0
	for i, value := range s.Values {
		if value|s.Speeds[i] != 0 {
			count++
		}
	}
	w.Number(uint64(count))
	at, next := cursor{parts: s.Parts}, 0
	for i, value := range s.Values {
		if value|s.Speeds[i] == 0 {
			continue
		}
		how := at.coding(i)
		w.Number(uint64(i - next))
		if c.writeCell(w, how, 0, value); how == asMotion {
			w.Signed(s.Speeds[i])
		}
		next = i + 1
	}
}

// ReadFull replaces s by what [Catalog.WriteFull] wrote.
func (c *Catalog) ReadFull(r *Reader, s *State) {
	s.Reset()
	for range r.Count() {
		if !s.appendRead(r, c.readType(r)) {
			return
		}
	}
	c.readNonZero(r, s)
}

func (s *State) appendRead(r *Reader, t *Type) bool {
	if len(s.Values)+len(s.Parts) > maxStateCells {
		r.Fail(errTooLarge)
	}
	if r.Err() == nil {
		s.Append(t)
	}
	return r.Err() == nil
}

func (c *Catalog) readNonZero(r *Reader, s *State) {
	at, next := cursor{parts: s.Parts}, 0
	for range r.Count() {
		i := next + r.Below(len(s.Values)-next)
		if r.Err() != nil {
			return
		}
		how := at.coding(i)
		if s.Values[i] = c.readCell(r, how, 0); how == asMotion {
			s.Speeds[i] = r.Signed()
		}
		next = i + 1
	}
}

// WriteEvent writes a state of one part, which is an event or a client's message.
func (c *Catalog) WriteEvent(w *Writer, s *State) {
	w.Number(uint64(s.Parts[0].Number))
	c.writeNonZero(w, s)
}

// ReadEvent replaces s by what [Catalog.WriteEvent] wrote.
func (c *Catalog) ReadEvent(r *Reader, s *State) {
	s.Reset()
	if !s.appendRead(r, c.readType(r)) {
		return
	}
	if s.Parts[0].Role != Event {
		r.Fail(errors.New(s.Parts[0].Schema.Name + " is not an event"))
	}
	c.readNonZero(r, s)
}
