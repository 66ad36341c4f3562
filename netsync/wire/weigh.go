package wire

// Scales find how many bits the values of each part take in a record, by writing them again.
// What names the parts and the cells is left out.
type Scales struct {
	scratch Writer
}

// Change visits the parts of s that take any bits in the change to these values.
func (sc *Scales) Change(c *Catalog, s *State, values []int64, visit func(t *Type, bits int)) {
	sc.weigh(s, len(values), visit, func(i int, how coding) {
		if was := s.Values[i]; s.Speeds[i] != 0 {
			sc.scratch.Signed(values[i] - was - s.Speeds[i])
		} else if values[i] != was {
			c.writeCell(&sc.scratch, how, was, values[i])
		}
	})
}

// Full visits the parts of s that take any bits in [Catalog.WriteFull].
func (sc *Scales) Full(c *Catalog, s *State, visit func(t *Type, bits int)) {
	sc.weigh(s, len(s.Values), visit, func(i int, how coding) {
		if s.Values[i]|s.Speeds[i] == 0 {
			return
		}
		if c.writeCell(&sc.scratch, how, 0, s.Values[i]); how == asMotion {
			sc.scratch.Signed(s.Speeds[i])
		}
	})
}

func (sc *Scales) weigh(s *State, cells int, visit func(*Type, int), write func(cell int, how coding)) {
	at := 0
	for _, t := range s.Parts {
		sc.scratch.Reset()
		for i := 0; i < len(t.cells) && at < cells; i, at = i+1, at+1 {
			write(at, t.cells[i].coding)
		}
		if bits := sc.scratch.Len(); bits > 0 {
			visit(t, bits)
		}
	}
}
