package terrain

// Past these, a column is to be sent again, which is then cheaper than its changes.
const (
	maxChanges          = 1 << 15
	maxChangesPerColumn = 1 << 11
)

// ChangeKind says what a [Change] is about.
type ChangeKind uint8

const (
	// BlockChanged means that Block is now at Pos.
	BlockChanged ChangeKind = iota
	// FluidChanged means that Fluid is now at Pos.
	FluidChanged
	// ColumnChanged means that the whole of Pos.Column() is to be sent again.
	ColumnChanged
)

// Change is something that a mirror must be told.
type Change struct {
	Kind  ChangeKind
	Pos   Pos
	Block Block
	Fluid Fluid
}

type changeLog struct {
	// wanted is set by the first taker.
	wanted  bool
	edits   []Change
	resends []ColumnPos
	// takenAt is the highest version at the last taking.
	takenAt uint64
}

func (l *changeLog) note(c *Column, change Change) {
	switch {
	case !l.wanted || c.resend:
	case len(l.edits) >= maxChanges || c.noted >= maxChangesPerColumn:
		l.resend(c)
	default:
		l.edits = append(l.edits, change)
		c.noted++
	}
}

func (l *changeLog) resend(c *Column) {
	if l.wanted && !c.resend {
		c.resend, l.resends = true, append(l.resends, c.pos)
	}
}

// resendAround is for a column whose light mirrors could not follow into its neighbours. It takes those that are past a version.
func (w *World) resendAround(pos ColumnPos, since uint64) {
	for dz := int32(-1); dz <= 1; dz++ {
		for dx := int32(-1); dx <= 1; dx++ {
			if c := w.columns[ColumnPos{pos.X + dx, pos.Z + dz}]; c != nil && c.version > since {
				w.changes.resend(c)
			}
		}
	}
}

// TakeChanges tells what has changed in loaded columns since the last call: first the
// edits in order, then the columns to send again. Nothing is recorded before the first
// call. A mirror that does all this, in this order, has the same blocks and light.
func (w *World) TakeChanges(take func(Change)) {
	l := &w.changes
	for _, change := range l.edits {
		// The edits of a column that is sent again are kept, for the light that they cast on its neighbours.
		if c := w.columns[change.Pos.Column()]; c != nil {
			c.noted = 0
			take(change)
		}
	}
	for _, pos := range l.resends {
		w.resendAround(pos, l.takenAt)
	}
	for _, pos := range l.resends {
		if c := w.columns[pos]; c != nil && c.resend {
			c.resend = false
			take(Change{Kind: ColumnChanged, Pos: pos.Box().Min})
		}
	}
	l.wanted, l.edits, l.resends, l.takenAt = true, l.edits[:0], l.resends[:0], w.clock
}
