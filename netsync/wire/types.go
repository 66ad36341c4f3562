package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"sync"

	"github.com/modhost/modhost/schema"
)

// MaxCells bounds one type. A cell is one number, or eight bytes of text.
const MaxCells = 1024

// Role says what a type is to a client.
type Role string

// The roles.
const (
	Component Role = "Component"
	// Entry is a component that an entity may have many times, told apart by its first field.
	Entry    Role = "Entry"
	Resource Role = "Resource"
	Event    Role = "Event"
)

// Type is a schema as it travels.
type Type struct {
	// Schema lays out the rows that the type reads and writes.
	Schema *schema.Schema
	Role   Role
	Number int
	// EntityCells lists the cells that refer to entities.
	EntityCells []int

	cells []cell
	links sync.Map
}

// coding is how a cell's new value is written.
type coding uint8

const (
	// asMotion is the difference from the last difference, which is small for what moves smoothly.
	asMotion coding = iota
	asDifference
	as32Bits
	as64Bits
	asNumber
	asAsset
)

type cell struct {
	// perUnit is the inverse of the precision, or 0.
	perUnit float64
	offset  uint16
	size    uint8
	kind    schema.Kind
	coding  coding
	private bool
	field   uint16
}

func newType(s *schema.Schema, role Role, number int) (*Type, error) {
	t := &Type{Schema: s, Role: role, Number: number}
	for i, f := range s.Fields {
		if f.Secrecy == schema.ServerOnly {
			continue
		}
		c := cell{kind: f.Kind, coding: codingOf(f, role), private: f.Secrecy == schema.OwnerOnly, field: uint16(i)}
		if f.Precision != 0 && (f.Kind == schema.KindFloat32 || f.Kind == schema.KindFloat64) {
			c.perUnit = 1 / f.Precision
		}
		step := f.Kind.Size()
		if f.Kind == schema.KindText {
			step = 8
		}
		for at := 0; at < f.Size(); at += step {
			if f.Kind == schema.KindEntity {
				t.EntityCells = append(t.EntityCells, len(t.cells))
			}
			c.offset, c.size = uint16(f.Offset+at), uint8(min(step, f.Size()-at))
			t.cells = append(t.cells, c)
		}
	}
	if len(t.cells) > MaxCells {
		return nil, fmt.Errorf("%s has %d values for clients, and the limit is %d; split it up, or keep some fields to the server", s.Name, len(t.cells), MaxCells)
	}
	return t, nil
}

func codingOf(f schema.Field, role Role) coding {
	switch f.Kind {
	case schema.KindEntity:
		return asNumber
	case schema.KindAsset:
		return asAsset
	case schema.KindText:
		return as64Bits
	case schema.KindFloat32, schema.KindFloat64:
		switch {
		case f.Precision != 0 && (role == Component || role == Resource):
			return asMotion
		case f.Precision != 0:
		case f.Kind == schema.KindFloat32:
			return as32Bits
		default:
			return as64Bits
		}
	}
	return asDifference
}

// Cells returns how many cells a value has.
func (t *Type) Cells() int { return len(t.cells) }

// infinite is the cell of a rounded float that is too large, or infinite.
const infinite = 1 << 52

// Quantise sets cells from a row. Owner-only fields are zero unless forOwner, and
// entities are left as their handles, for the caller to turn into network ids.
func (t *Type) Quantise(cells []int64, row []byte, forOwner bool) {
	cells = cells[:len(t.cells)]
	for i := range t.cells {
		if c := &t.cells[i]; c.private && !forOwner {
			cells[i] = 0
		} else {
			cells[i] = c.load(row[c.offset:])
		}
	}
}

// QuantiseRows is [Type.Quantise] for some rows of a column, as others than the owner get them. Row i's cells start at i × stride.
func (t *Type) QuantiseRows(cells []int64, stride int, column []byte, rows []int32) {
	for i := range t.cells {
		c, cells, column, size := &t.cells[i], cells[i:], column[t.cells[i].offset:], t.Schema.Size
		switch {
		case c.private:
			for j := range rows {
				cells[j*stride] = 0
			}
		case c.kind == schema.KindFloat32 && c.perUnit != 0 && roundSmall(cells, stride, column, size, rows, c.perUnit):
		default:
			for j, row := range rows {
				cells[j*stride] = c.load(column[int(row)*size:])
			}
		}
	}
}

// roundSmall rounds a float32 of each row. It is of no use, and returns false, if any comes to over 50 bits.
func roundSmall(cells []int64, stride int, column []byte, size int, rows []int32, perUnit float64) bool {
	// Adding shift leaves the nearest integer in the low bits.
	const shift, shiftBits, limit = 0x1.8p52, 0x4338 << 48, 1 << 50
	var all int64
	for j, row := range rows {
		at := int(row) * size
		steps := float64(float64(math.Float32frombits(binary.LittleEndian.Uint32(column[at:at+4:at+4]))) * perUnit)
		n := int64(math.Float64bits(steps+shift)) - shiftBits
		cells[j*stride], all = n, all|(n+limit)
	}
	return uint64(all) < 2*limit
}

func round(steps float64) int64 {
	switch {
	case math.Abs(steps) < infinite:
		return int64(math.RoundToEven(steps))
	case steps > 0:
		return infinite
	case steps < 0:
		return -infinite
	}
	return 0
}

func (c *cell) load(bytes []byte) int64 {
	var raw uint64
	switch c.size {
	case 8:
		raw = binary.LittleEndian.Uint64(bytes)
	case 4:
		raw = uint64(binary.LittleEndian.Uint32(bytes))
	default:
		for i, b := range bytes[:c.size] {
			raw |= uint64(b) << (8 * i)
		}
	}
	switch unused := 64 - 8*c.size; c.kind {
	case schema.KindInt8, schema.KindInt16, schema.KindInt32:
		return int64(raw<<unused) >> unused
	case schema.KindFloat32:
		if c.perUnit != 0 {
			return round(float64(math.Float32frombits(uint32(raw))) * c.perUnit)
		}
	case schema.KindFloat64:
		if c.perUnit != 0 {
			return round(math.Float64frombits(raw) * c.perUnit)
		}
	}
	return int64(raw)
}

// Fill is the inverse of [Type.Quantise]. It leaves alone the fields that do not travel.
func (t *Type) Fill(row []byte, cells []int64) {
	for i := range t.cells {
		c, raw := &t.cells[i], uint64(cells[i])
		switch {
		case c.perUnit == 0:
		case c.kind == schema.KindFloat32:
			raw = uint64(math.Float32bits(float32(t.float(c, cells[i]))))
		default:
			raw = math.Float64bits(t.float(c, cells[i]))
		}
		for at := range int(c.size) {
			row[int(c.offset)+at] = byte(raw >> (8 * at))
		}
	}
}

func (t *Type) float(c *cell, value int64) float64 {
	switch {
	case c.perUnit == 0 && c.kind == schema.KindFloat32:
		return float64(math.Float32frombits(uint32(value)))
	case c.perUnit == 0:
		return math.Float64frombits(uint64(value))
	case value >= infinite || value <= -infinite:
		return math.Inf(int(value))
	}
	return float64(value) * t.Schema.Fields[c.field].Precision
}

// check refuses cells that no honest client would send.
func (t *Type) check(cells []int64) error {
	for i := range t.cells {
		c, value, problem := &t.cells[i], cells[i], ""
		var bytes [8]byte
		binary.LittleEndian.PutUint64(bytes[:], uint64(value))
		switch c.kind {
		case schema.KindFloat32, schema.KindFloat64:
			if x := t.float(c, value); math.IsNaN(x) || math.IsInf(x, 0) {
				problem = "is not a finite number"
			}
		default:
			if c.load(bytes[:]) != value || c.kind == schema.KindBool && value > 1 {
				problem = "is out of range"
			}
		}
		if problem != "" {
			return fmt.Errorf("field %q of %s %s", t.Schema.Fields[c.field].Name, t.Schema.Name, problem)
		}
	}
	return nil
}
