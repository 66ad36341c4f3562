package ecs

// sighting is what a system's columns held when its last run began, or once that had landed.
type sighting struct {
	// moved is the latest move in any table that its query matches.
	moved uint64
	// versions has one for each column, or is nil for a system that gets no answer from [Tick.Unchanged].
	versions []uint64
	// whole says that the run went through every row, and landed.
	whole bool
	// unchanged marks the columns that the run found as the one before had left them.
	unchanged uint32
}

// Unchanged reports whether a column, counted as in [System.Columns], holds row for row what the last run of a transactional
// system read from it or wrote to it. Whoever has kept a copy may then use that. It errs towards false: one entity that
// comes, goes or is written by handle is enough. So is a system that is serial or parallel, or that gets only changed rows.
func (t *Tick) Unchanged(column int) bool { return t.system.seen.unchanged>>uint(column)&1 != 0 }

// Len returns how many rows a run on the tick has, in all of its batches.
func (t *Tick) Len() int { return t.to - t.from }

func (s *system) startSighting() {
	if s.shadowed() && s.On.kind == onTick && !s.Parallel && len(s.Changed) == 0 && len(s.Columns) > 0 {
		s.seen.versions = make([]uint64, len(s.Columns))
	}
}

func (s *system) sightColumns() {
	seen, moved := &s.seen, uint64(0)
	if seen.versions == nil {
		return
	}
	for _, t := range s.query.tables {
		moved = max(moved, t.moved)
	}
	seen.unchanged = 0
	for i, a := range s.Columns {
		version := a.typ.version.Load()
		if seen.whole && moved == seen.moved && version == seen.versions[i] {
			seen.unchanged |= 1 << i
		}
		// Landing the run adds one.
		if seen.versions[i] = version; a.write {
			seen.versions[i]++
		}
	}
	seen.moved, seen.whole = moved, false
}
