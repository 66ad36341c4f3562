package travel

import (
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/stored"
	"github.com/modhost/modhost/schema"
)

// Trunk is a player as they travel. It needs no world, and may be used beside the tick.
type Trunk struct {
	Who players.Identity
	// Values are their components and delayed events. There are none if they have no entity.
	Values Values
	// Stats is their record in the effects engine, if they are living.
	Stats []byte `json:",omitempty"`
	// TickRate gives the delays their meaning.
	TickRate int
}

// check returns the trunk as a world with this tick rate can take it.
func (t Trunk) check(tickRate int) (_ Trunk, err error) {
	if t.Who, err = t.Who.Clean(); err != nil {
		return t, err
	}
	if t.TickRate < 1 || t.TickRate > effects.MaxTickRate {
		return t, errors.New("the player's data has no tick rate")
	}
	if len(t.Stats) > 0 {
		t.Stats, err = effects.DetachRecord(t.Stats)
	}
	from, to := uint64(t.TickRate), uint64(tickRate)
	t.Values, t.TickRate = slices.Clone(t.Values), tickRate
	for i := range t.Values {
		t.Values[i].Ticks = min((t.Values[i].Ticks*to+from-1)/from, math.MaxUint32)
	}
	return t, err
}

// Values are exported values. As JSON they hold each schema once, and are checked when they are read.
type Values []ecs.PackedValue

type encodedValues struct {
	Layouts []ecs.PackedLayout
	Rows    []encodedRow
}

type encodedRow struct {
	Layout int
	Ticks  uint64 `json:",omitempty"`
	Row    []byte `json:",omitempty"`
}

// MarshalJSON gives equal values equal bytes.
func (vs Values) MarshalJSON() ([]byte, error) {
	var out encodedValues
	numbers := map[ecs.PackedLayout]int{}
	for _, v := range vs {
		l := v.PackedLayout
		l.Number = 0
		number, seen := numbers[l]
		if !seen {
			number, numbers[l] = len(numbers), len(numbers)
			canonical := *l.Schema
			canonical.Default = canonicalRow(l.Schema, canonical.Default)
			l.Schema = &canonical
			out.Layouts = append(out.Layouts, l)
		}
		out.Rows = append(out.Rows, encodedRow{number, v.Ticks, canonicalRow(v.Schema, v.Row)})
	}
	return json.Marshal(out)
}

func canonicalRow(s *schema.Schema, row []byte) []byte {
	row = slices.Clone(row)
	s.Canonicalize(row)
	return row
}

var errMalformed = errors.New("values from another world are malformed")

// UnmarshalJSON trusts nothing.
func (vs *Values) UnmarshalJSON(data []byte) error {
	var in encodedValues
	if stored.Unmarshal(data, &in) != nil || slices.ContainsFunc(in.Layouts, func(l ecs.PackedLayout) bool { return stored.CheckSchema(l.Schema) != nil }) {
		return errMalformed
	}
	*vs = nil
	for _, r := range in.Rows {
		if r.Layout < 0 || r.Layout >= len(in.Layouts) || len(r.Row) != in.Layouts[r.Layout].Schema.Size || r.Ticks > math.MaxUint32 {
			return errMalformed
		}
		*vs = append(*vs, ecs.PackedValue{PackedLayout: in.Layouts[r.Layout], Ticks: r.Ticks, Row: r.Row})
	}
	return nil
}
