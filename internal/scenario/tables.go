package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/tables"
)

// namedRow is the row that a step names.
type namedRow struct {
	table *ecs.RawTable
	own   *tables.Link
	key   string
	// stored is nil if the table has no such row.
	stored []byte
}

// row returns false after recording a mistake.
func (s *stage) row(typ *ecs.Type, key *jsonc.Node) (r namedRow, ok bool) {
	if typ == nil {
		return r, false
	}
	r.table = s.World.Table(typ.Name())
	r.own = r.table.Layout().Own
	stored, _, err := r.own.Keys.Append(nil, s.decoder.Key(key, r.own.Keys.Shape))
	if err != nil {
		s.refuse(fmt.Errorf("the key %w", err), "Key")
	}
	r.key = string(stored)
	r.stored = r.table.Store().Get(r.key)
	return r, s.sound()
}

// with returns the stored row, or a new one, with these fields, which may be nil.
func (r namedRow) with(s *stage, fields *jsonc.Node, merge bool) []byte {
	shape := r.own.Row
	packed := shape.Join(shape.Fixed.Default, make([][]byte, len(shape.Lists)))
	if r.stored != nil {
		packed = r.own.PackRow(nil, r.stored)
	}
	if fields != nil {
		packed = s.decoder.Packed(fields, shape, packed, merge)
	}
	row, err := r.own.AppendRow([]byte{}, packed, nil)
	if err != nil {
		s.refuse(fmt.Errorf("the row %w", err), "Fields")
	}
	return row
}

type putRow struct {
	PutRow string      `doc:"Adds a row to this table, or changes one."`
	Key    *jsonc.Node `doc:"The key: an object, or the value of its only field."`
	Fields *jsonc.Node `doc:"The fields to set; the rest keep their values, or start from their defaults."`
}

func (p *putRow) do(s *stage) {
	if r, ok := s.row(s.writable(ecs.RoleTable, p.PutRow, "PutRow"), p.Key); ok {
		if row := r.with(s, p.Fields, false); s.sound() {
			s.World.PutRow(r.table, r.key, row)
		}
	}
}

type deleteRow struct {
	DeleteRow string      `doc:"Removes a row from this table."`
	Key       *jsonc.Node `doc:"The key: an object, or the value of its only field."`
}

func (d *deleteRow) do(s *stage) {
	if r, ok := s.row(s.writable(ecs.RoleTable, d.DeleteRow, "DeleteRow"), d.Key); ok {
		s.World.PutRow(r.table, r.key, nil)
	}
}

type expectRow struct {
	always
	ExpectRow string      `doc:"Checks that this table has a row."`
	Key       *jsonc.Node `doc:"The key: an object, or the value of its only field."`
	Fields    *jsonc.Node `doc:"Some of its fields. A list must have every element, each with some of its fields."`
	Absent    bool        `doc:"Checks that there is no such row instead."`
}

func (x *expectRow) do(s *stage) {
	r, ok := s.row(s.typ(ecs.RoleTable, x.ExpectRow, "ExpectRow"), x.Key)
	if !ok {
		return
	}
	if x.Absent && x.Fields != nil {
		s.refuse(errors.New("a row that is absent has no fields; leave out one of Absent and Fields"), "Absent")
	}
	layout, want := r.table.Layout(), r.with(s, x.Fields, true)
	if x.Fields != nil && s.sound() {
		s.refuseNulls(r.table.Type(), x.Fields, func(d *jsonc.Decoder, n *jsonc.Node) { d.Packed(n, layout.Row, r.own.PackRow(nil, want), true) })
	}
	subject := x.ExpectRow + " " + show(game.KeyValues(layout, r.key, s.spelling()))
	switch {
	case !s.sound() || x.Absent && r.stored == nil:
	case r.stored == nil:
		s.fail(s.at("Key"), subject+": expected a row, and there is none")
	case x.Absent:
		s.fail(s.at("Key"), fmt.Sprintf("%s: expected no row, got %s", subject, show(game.RowValues(layout, r.stored, s.spelling()))))
	default:
		for _, d := range appendDifferences(nil, nil, game.RowValues(layout, want, s.spelling()), game.RowValues(layout, r.stored, s.spelling())) {
			s.mismatch(subject, show(d.want), show(d.got), slices.Concat([]string{"Fields"}, d.path)...)
		}
	}
}

type expectRows struct {
	always
	ExpectRows string `doc:"Counts the rows of this table."`
	Count      int    `doc:"How many there must be."`
}

func (x *expectRows) do(s *stage) {
	if typ := s.typ(ecs.RoleTable, x.ExpectRows, "ExpectRows"); typ != nil {
		if got := s.World.Table(typ.Name()).Store().Len(); got != x.Count {
			s.mismatch(x.ExpectRows, strconv.Itoa(x.Count), strconv.Itoa(got), "Count")
		}
	}
}
