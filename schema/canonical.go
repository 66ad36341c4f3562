package schema

import "slices"

// Canonicalize zeroes the padding of rows and spells every NaN as [Schema.AppendCanonical] does, in place.
func (s *Schema) Canonicalize(rows []byte) {
	end := 0
	for _, f := range s.Fields {
		s.clearEach(rows, end, f.Offset)
		end = f.Offset + f.Size()
		for row, size := 0, f.Kind.Size(); f.Kind.isFloat() && row < len(rows); row += s.Size {
			for element := range slices.Chunk(f.In(rows[row:]), size) {
				for i, nan := 0, f.Kind.isNaN(element); nan && i < size; i++ {
					element[i] = 0xff
				}
			}
		}
	}
	s.clearEach(rows, end, s.Size)
}

func (s *Schema) clearEach(rows []byte, from, to int) {
	for row := 0; from < to && row < len(rows); row += s.Size {
		clear(rows[row+from : row+to])
	}
}
