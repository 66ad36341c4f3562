package schema

import (
	"encoding/binary"
	"slices"
)

// Canonicalize zeroes the padding of rows and spells every NaN as [Schema.AppendCanonical] does, in place.
func (s *Schema) Canonicalize(rows []byte) {
	end, suspect := 0, s.hasFloats() && mayHoldNaN(rows)
	for _, f := range s.Fields {
		s.clearEach(rows, end, f.Offset)
		end = f.Offset + f.Size()
		for row, size := 0, f.Kind.Size(); suspect && f.Kind.isFloat() && row < len(rows); row += s.Size {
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

// SurelyCanonical is a quick test for rows that [Schema.Canonicalize] would leave as they are.
func (s *Schema) SurelyCanonical(rows []byte) bool {
	filled := 0
	for i := range s.Fields {
		filled += s.Fields[i].Size()
	}
	return filled == s.Size && (!s.hasFloats() || !mayHoldNaN(rows))
}

func (s *Schema) hasFloats() bool {
	return slices.ContainsFunc(s.Fields, func(f Field) bool { return f.Kind.isFloat() })
}

// mayHoldNaN looks, two at a time, for a 32-bit word with all the bits of a float32's exponent. A float64's NaN has one too.
func mayHoldNaN(rows []byte) bool {
	const exponents, ones, signs = 0x7f8000007f800000, 0x0080000000800000, 0x8000000080000000
	var carries uint64
	for ; len(rows) >= 16; rows = rows[16:] {
		carries |= (binary.LittleEndian.Uint64(rows)&exponents + ones) | (binary.LittleEndian.Uint64(rows[8:])&exponents + ones)
	}
	for ; len(rows) >= 4; rows = rows[4:] {
		carries |= uint64(binary.LittleEndian.Uint32(rows))&exponents + ones
	}
	return carries&signs != 0
}
