package ecs

import "sort"

// span is a stretch of a table that a system's query matched.
type span struct {
	table    *table
	from, to int
	// first is the number of rows in the spans before it.
	first int
}

// Batch is some of a run's rows, across archetypes. Batches are cut the same way for any number of workers.
type Batch struct {
	Chunks []Chunk
	Rows   int
	// First numbers the batch's first row. Rows are numbered alike however they are cut.
	First int
}

func (s *system) findSpans() {
	s.spans, s.rows = s.spans[:0], 0
	if s.query == nil || len(s.changes) > 0 && !s.scanChanges() {
		return
	}
	s.query.refresh()
	for _, t := range s.query.tables {
		if len(t.entities) == 0 {
			continue
		}
		if len(s.changes) > 0 {
			s.addChangedSpans(t)
		} else {
			s.addSpan(t, 0, len(t.entities))
		}
		if s.shadowed() {
			s.makeShadows(t)
		}
	}
}

// shadowed reports whether the system's column writes wait in shadows. A serial system's become commands.
func (s *system) shadowed() bool { return s.Transactional && !s.Serial }

func (s *system) makeShadows(t *table) {
	for _, typ := range s.written {
		if c := t.present(typ, 0); c != nil && c.shadow == nil {
			c.shadow = typ.newRows(cap(t.entities))
		}
	}
}

func (s *system) addSpan(t *table, from, to int) {
	if from < to {
		s.spans = append(s.spans, span{t, from, to, s.rows})
		s.rows += to - from
	}
}

// cut sets t.chunks to rows from up to to of the system's spans.
func (t *Tick) cut(from, to int) []Chunk {
	spans := t.system.spans
	if from > 0 {
		spans = spans[sort.Search(len(spans), func(i int) bool { return spans[i].first > from })-1:]
	}
	t.chunks = t.chunks[:0]
	for i := 0; from < to; i++ {
		s := &spans[i]
		row := s.from + from - s.first
		rows := min(s.to-row, to-from)
		t.chunks = append(t.chunks, Chunk{})
		c := &t.chunks[len(t.chunks)-1]
		c.table, c.from, c.to, c.tick = s.table, row, row+rows, t
		from += rows
	}
	return t.chunks
}

// Batches yields the rows of this run that have not been yielded yet. Leaving
// the loop early keeps what was done.
func (t *Tick) Batches(yield func(Batch) bool) {
	if t.events != nil || t.system.Serial {
		t.gatheredBatches(yield)
		return
	}
	for t.done < t.to {
		first := t.done
		t.done = min(first+t.system.batchRows, t.to)
		if !yield(Batch{t.cut(first, t.done), t.done - first, first}) {
			return
		}
	}
}

// Chunks yields the same rows as [Tick.Batches], a chunk at a time.
func (t *Tick) Chunks(yield func(Chunk) bool) {
	for batch := range t.Batches {
		for _, c := range batch.Chunks {
			if !yield(c) {
				return
			}
		}
	}
}
