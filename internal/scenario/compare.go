package scenario

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/schema"
)

// tolerance is 0.001, and a little for the rounding of the subtraction.
const tolerance = 0.001 + 1e-9

// same compares two scalars, of which nil is JSON's null.
func same(want, got any) bool {
	a, wantsFloat := want.(float64)
	b, gotFloat := got.(float64)
	if wantsFloat && gotFloat {
		return math.Abs(a-b) <= tolerance
	}
	return want == got
}

// show spells a value as a scenario would.
func show(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		for _, element := range value {
			parts = append(parts, show(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range sortedKeys(value) {
			parts = append(parts, show(key)+": "+show(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(value)
}

// mismatch fails the step for the value at this path, which belongs to subject.
func (s *stage) mismatch(subject, want, got string, path ...string) {
	s.fail(s.at(path...), fmt.Sprintf("%s: %s: expected %s, got %s", subject, strings.Join(path, "."), want, got))
}

// differs fails the step, and returns true, if a value is expected and got is another.
func differs[T any](s *stage, subject string, expected jsonc.Optional[T], got any, path ...string) bool {
	var want any
	if !expected.Null && any(expected.Value) != "" {
		want = expected.Value
	}
	if got == "" {
		got = nil
	}
	if !expected.Given || same(want, got) {
		return false
	}
	s.mismatch(subject, show(want), show(got), path...)
	return true
}

// overlay returns a copy of row with these fields, which may be nil.
func (s *stage) overlay(typ *ecs.Type, row []byte, fields *jsonc.Node) []byte {
	row = slices.Clone(row)
	if fields != nil {
		s.decoder.Row(fields, typ.Schema(), row)
	}
	return row
}

// checkFields records the mistakes in expected fields, which count even if there is no row to compare them to.
func (s *stage) checkFields(typ *ecs.Type, fields *jsonc.Node) {
	if s.overlay(typ, typ.Schema().Default, fields); fields == nil || !s.sound() {
		return
	}
	s.refuseNulls(typ, fields, func(d *jsonc.Decoder, n *jsonc.Node) { d.Row(n, typ.Schema(), slices.Clone(typ.Schema().Default)) })
}

// refuseNulls is needed because the decoder passes over a null number, which would then match anything. Only what can be null can be "".
func (s *stage) refuseNulls(typ *ecs.Type, fields *jsonc.Node, decode func(*jsonc.Decoder, *jsonc.Node)) {
	var found problem.List
	strict := jsonc.Decoder{Problems: &found, Asset: s.decoder.Asset, Entity: s.lookUp}
	decode(&strict, nullsAsText(fields))
	for _, p := range found.Errors() {
		s.mistakes.Errorf(problem.Place{File: p.File, Line: p.Line}, "only a text, an entity or an asset can be null; leave out a field of %s that may have any value", typ.Name())
	}
}

func nullsAsText(node *jsonc.Node) *jsonc.Node {
	copied := &jsonc.Node{Place: node.Place, Kind: node.Kind, Key: node.Key, Text: node.Text}
	if node.Kind == jsonc.Null {
		copied.Kind, copied.Text = jsonc.String, ""
	}
	for _, child := range node.Children {
		copied.Children = append(copied.Children, nullsAsText(child))
	}
	return copied
}

func (s *stage) values(typ *ecs.Type, row []byte) map[string]any {
	return jsonc.RowValues(typ.Schema(), row, s.spelling())
}

func (s *stage) spelling() jsonc.Names {
	return jsonc.Names{
		Asset: func(_ string, asset schema.Asset) string {
			p, _ := s.Online.Roster.Player(abi.PlayerID(asset))
			return cmp.Or(p.ID, s.Name(asset))
		},
		Entity: func(e ecs.Entity) string { return s.names[e] },
	}
}

// difference is a field that is not as expected.
type difference struct {
	path      []string
	want, got any
}

// differences lists the given fields in which row differs. Laying them over the row itself leaves the others equal.
func (s *stage) differences(typ *ecs.Type, row []byte, fields *jsonc.Node) []difference {
	want := s.overlay(typ, row, fields)
	if bytes.Equal(want, row) {
		return nil
	}
	return appendDifferences(nil, nil, s.values(typ, want), s.values(typ, row))
}

// appendDifferences walks two values of one shape.
func appendDifferences(list []difference, path []string, want, got any) []difference {
	path = slices.Clip(path)
	switch want := want.(type) {
	case map[string]any:
		for _, key := range sortedKeys(want) {
			list = appendDifferences(list, append(path, key), want[key], got.(map[string]any)[key])
		}
	case []any:
		if len(want) != len(got.([]any)) {
			return append(list, difference{path, want, got})
		}
		for i := range want {
			list = appendDifferences(list, append(path, strconv.Itoa(i)), want[i], got.([]any)[i])
		}
	default:
		if !same(want, got) {
			list = append(list, difference{path, want, got})
		}
	}
	return list
}

// compareRow fails the step for each of the given fields in which row differs.
func (s *stage) compareRow(subject string, typ *ecs.Type, row []byte, fields *jsonc.Node, path ...string) {
	s.checkFields(typ, fields)
	for _, d := range s.differences(typ, row, fields) {
		s.mismatch(subject, show(d.want), show(d.got), slices.Concat(path, d.path)...)
	}
}
