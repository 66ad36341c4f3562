package guest

// A column that nothing else changes between two runs of a system stays resident: it is kept whole in the instance's
// buffer, after the room for frames, and is not copied in again. Other columns pass through the frame a batch at a time,
// which is faster for data that must be copied anyway, as the frame stays in the cache.
//
// A batch costs the same fuel either way, and the host lends the memory.

const (
	// fewestResidentRows is where a copy starts to cost more than keeping track of it.
	fewestResidentRows = 256
	// lentShare is the part of its memory limit that an instance with residents is lent on top.
	lentShare = 4
)

// residents is what one instance keeps.
type residents struct {
	residences []residence
	// The residences take residentBytes of residentRoom.
	residentBytes, residentRoom int
	// grown is what the memory has grown by to make that room.
	grown int
}

// residence is the room for one column of one system.
type residence struct {
	offset, size int
	// run numbers the system's run that has used it last, from 1.
	run uint64
	// filled says that the run before has left the column in it. used is what this run's batches have taken so far.
	filled bool
	used   int
}

// resident is a column that may stay.
type resident struct{ slot, column, residence int }

// findResidents lists the columns whose copy in the mod, after a run, is what the mod would be given again.
func (s *system) findResidents(constantReads bool) {
	column := 0
	for i, slot := range s.slots {
		if slot.kind != slotColumn {
			continue
		}
		landsAsWritten := slot.link.Identical() && !slot.link.View.HasEntities()
		if !slot.optional && (slot.write && landsAsWritten || !slot.write && constantReads) {
			s.residents = append(s.residents, resident{i, column, s.mod.residences})
			s.mod.residences++
		}
		column++
	}
}

// countRun sets c.run. A tape takes down only the frame, so a run that has one copies everything.
func (c *Call) countRun() {
	c.run = 0
	if s := c.system; len(s.residents) > 0 {
		if s.runs++; c.Tick.Len() >= fewestResidentRows && c.tape == nil {
			c.run = s.runs
		}
	}
}

// settleIn chooses the columns that are resident in this run, whose first batch has batchRows.
func (c *Call) settleIn(batchRows int) error {
	s, rows := c.system, c.Tick.Len()
	if c.residences == nil {
		c.residences = make([]residence, c.mod.residences)
	}
	needs := func(column resident) int { return rows*s.slots[column.slot].size + (rows/batchRows+1)*cacheLine }
	enlarged := false
	for _, column := range s.residents {
		if r := &c.residences[column.residence]; c.Tick.Unchanged(column.column) && needs(column) > r.size {
			enlarged = c.enlarge(r, needs(column)) || enlarged
		}
	}
	if enlarged {
		if err := c.rearrange(); err != nil {
			return err
		}
	}
	for _, column := range s.residents {
		if r := &c.residences[column.residence]; c.Tick.Unchanged(column.column) && needs(column) <= r.size {
			r.run, r.filled, r.used = c.run, r.run != 0 && r.run == c.run-1, 0
		}
	}
	return nil
}

// enlarge leaves room to grow, so that rearranging is rare.
func (c *Call) enlarge(r *residence, needed int) (fits bool) {
	size := wholeLines(needed + needed/4)
	total := c.residentBytes - r.size + size
	if fits = total <= max(c.residentRoom, c.mostRoom()); fits {
		c.residentBytes, r.size = total, size
	}
	return fits
}

// loan is lent whole: an allocator that finds room without growing has taken what the mod may need later.
func (c *Call) loan() int { return int(c.instance.MemoryLimit() / lentShare) }

// mostRoom allows for an allocator that takes twice what it is asked for, which includes a new frame.
func (c *Call) mostRoom() int { return (c.loan()-c.grown)/2 - int(c.frameRoom) }

// rearrange gives each residence a place, and empties it.
func (c *Call) rearrange() error {
	offset := 0
	for i := range c.residences {
		r := &c.residences[i]
		r.offset, r.run = offset, 0
		offset += r.size
	}
	if c.residentBytes <= c.residentRoom {
		return nil
	}
	c.residentRoom = min(2*c.residentBytes, c.mostRoom())
	fuel, memory := c.budget.Fuel, len(c.instance.Memory())
	// One fuel a byte is more than it takes to grow, clear and copy memory.
	c.budget.Fuel += int64(c.residentRoom)
	c.instance.Lend(int64(c.loan()))
	err := c.reserve(c.frameRoom + cacheLine + uint32(c.residentRoom))
	c.budget.Fuel = min(c.budget.Fuel, fuel)
	c.grown += len(c.instance.Memory()) - memory
	return err
}

// evict gives up every residence.
func (r *residents) evict() {
	clear(r.residences)
	r.residentBytes, r.residentRoom = 0, 0
}

// placeResidents points the layout at the batch's part of each resident column, and marks the slots that need no copy.
func (c *Call) placeResidents(rows int) {
	for _, column := range c.system.residents {
		if r := &c.residences[column.residence]; r.run == c.run {
			start := wholeLines(int(c.buffer+c.frameRoom)) - int(c.buffer)
			c.layout[column.slot].Data, c.layout[column.slot].filled = uint32(start+r.offset+r.used), r.filled
			r.used += wholeLines(rows * c.system.slots[column.slot].size)
		}
	}
}

func wholeLines(bytes int) int { return (bytes + cacheLine - 1) &^ (cacheLine - 1) }
