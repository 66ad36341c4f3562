package effects

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/modhost/modhost/schema"
)

// Record is one entity's whole state as plain data, for export. It needs no catalog:
// assets and tags go by id, and times are in ticks, counted from the entity's last step.
type Record struct {
	// Entity is the handle that the entity had.
	Entity   schema.Entity `json:",omitzero,string"`
	TickRate int
	// Age is the time since the spawn, which regeneration is timed from.
	Age int64
	// SinceHit is the time since a hit lowered Health, if WasHit.
	WasHit   bool         `json:",omitzero"`
	SinceHit int64        `json:",omitzero"`
	Model    schema.Asset `json:",omitzero,string"`
	// Invulnerable is from [Engine.SetInvulnerable].
	Invulnerable bool        `json:",omitzero"`
	Dead         bool        `json:",omitzero"`
	Death        DeathRecord `json:",omitzero"`

	Health Millionths
	// Stats holds stored values. A stat that is not there has its value in Initial.
	Stats     []StatRecord     `json:",omitempty"`
	Initial   []StatRecord     `json:",omitempty"`
	Modifiers []ModifierRecord `json:",omitempty"`
	// Tags are the entity's own. They are those of its spawn, unless TagsEdited.
	Tags       []string `json:",omitempty"`
	TagsEdited bool     `json:",omitzero"`
	// Effects are oldest first.
	Effects []InstanceRecord `json:",omitempty"`
}

// Millionths is an exact amount. In JSON it is a decimal number of whole units.
type Millionths int64

// MarshalJSON writes every digit, which a float64 could not hold.
func (m Millionths) MarshalJSON() ([]byte, error) {
	sign, size := "", uint64(m)
	if m < 0 {
		sign, size = "-", -size
	}
	text := fmt.Sprintf("%s%d.%06d", sign, size/uint64(one), size%uint64(one))
	return []byte(strings.TrimSuffix(strings.TrimRight(text, "0"), ".")), nil
}

// DeathRecord says what killed an entity. Any part may be missing.
type DeathRecord struct {
	Killer        schema.Entity `json:",omitzero,string"`
	Effect, Cause string        `json:",omitzero"`
}

// StatRecord is the stored value of a stat.
type StatRecord struct {
	Stat  string
	Value Millionths
}

// ModifierRecord is a keyed [Modifier].
type ModifierRecord struct {
	Key, Source schema.Asset `json:",string"`
	Stat        string
	Target      Target
	Multiply    bool `json:",omitzero"`
	Amount      float64
}

// InstanceRecord is an effect on an entity. [Instance] explains the fields that it shares.
type InstanceRecord struct {
	Effect    string
	Caster    schema.Entity `json:",omitzero,string"`
	Stacks    uint16
	Magnitude float64
	Charges   Millionths `json:",omitzero"`
	TicksLeft int64
	Duration  int64

	// CooldownMs, Absorbs and Deflects are as the effect was defined, and give the phase and charges their meaning.
	CooldownMs        int64 `json:",omitzero"`
	Absorbs, Deflects bool  `json:",omitzero"`
	// NextCycle is the time to the next cycle in thousandths of a tick, if there is a cooldown.
	NextCycle int64 `json:",omitzero"`
	// Owed and OwedLater are the cycles of the next step and the one after, if there is none.
	Owed, OwedLater uint16 `json:",omitzero"`

	// SinceLatest is the cycles run since the latest application.
	Cycles, SinceLatest, Cumulative uint32 `json:",omitzero"`
	// Seed tells this instance's random numbers from those of others.
	Seed uint16

	Infinite, Suspended, WindingDown bool `json:",omitzero"`
	// Fresh is set if the instance sits out the next step.
	Fresh bool `json:",omitzero"`
}

// maxRecordTicks keeps a record's times from overflowing when they are converted to another tick rate.
const maxRecordTicks = 1 << 50

// emptied returns a record with nothing in it, and the storage of r.
func (r *Record) emptied() Record {
	return Record{Stats: r.Stats[:0], Modifiers: r.Modifiers[:0], Tags: r.Tags[:0], Effects: r.Effects[:0]}
}

func inBounds[T ~int64](n, low, high T) bool { return n >= low && n <= high }

// valid allows for Health, whose maximum is 1 above even the greatest minimum.
func (m Millionths) valid() bool { return inBounds(fixed(m), -maxFixed, maxFixed+one) }

// fault names what no engine could have written, or returns "".
func (r *Record) fault() string {
	switch {
	case !inBounds(r.Age, -1, maxRecordTicks) || !inBounds(r.SinceHit, -1, maxRecordTicks):
		return "its age or its last hit is out of range"
	case !r.Health.valid():
		return "Health is out of range"
	case r.Dead && len(r.Effects) > 0:
		return "it is dead, yet has effects"
	case slices.Contains(r.Tags, ""):
		return "a tag has no name"
	case repeats(r.Effects, func(in *InstanceRecord) string { return in.Effect }):
		return "an effect is there twice"
	}
	for i, m := range r.Modifiers {
		if m.Stat == "" || !within(m.Amount, -MaxValue, MaxValue) || i > 0 && m.Key <= r.Modifiers[i-1].Key ||
			m.Target == TargetValue && schema.AssetOf(m.Stat) == Health {
			return fmt.Sprintf("a modifier of %.64q is out of range or out of order", m.Stat)
		}
	}
	for i := range r.Effects {
		if !r.Effects[i].valid() {
			return fmt.Sprintf("the effect %.64q has a number out of range", r.Effects[i].Effect)
		}
	}
	return statsFault(r.Stats)
}

func statsFault(stats []StatRecord) string {
	for _, v := range stats {
		if v.Stat == "" || schema.AssetOf(v.Stat) == Health || !v.Value.valid() {
			return fmt.Sprintf("the stat %.64q is out of range or out of place", v.Stat)
		}
	}
	if repeats(stats, func(v *StatRecord) string { return v.Stat }) {
		return "a stat is there twice"
	}
	return ""
}

func (in *InstanceRecord) valid() bool {
	return in.Effect != "" && in.Stacks > 0 && within(in.Magnitude, -MaxFactor, MaxFactor) &&
		(!in.Deflects || in.Charges > 0 && fixed(in.Charges)%one == 0) &&
		inBounds(fixed(in.Charges), 0, maxFixed) && inBounds(in.CooldownMs, 0, MaxCooldown*1000) &&
		inBounds(in.TicksLeft, -maxRecordTicks, maxRecordTicks) && inBounds(in.Duration, 0, maxRecordTicks) &&
		inBounds(in.NextCycle, minNextCycle, maxNextCycle) && int(in.Owed)+int(in.OwedLater) <= MaxPendingCycles
}

// A cycle can have been due on the last step, if its instance was between two stacks then.
const minNextCycle, maxNextCycle = -999, math.MaxUint32 * 1000

// repeats reports whether two items refer to the same asset.
func repeats[T any](items []T, id func(*T) string) bool {
	if len(items) < 2 {
		return false
	}
	assets := make([]schema.Asset, 0, 16)
	for i := range items {
		assets = append(assets, schema.AssetOf(id(&items[i])))
	}
	slices.Sort(assets)
	return len(slices.Compact(assets)) < len(items)
}

// DescribeRecord returns what a record from [Engine.AppendRecord] holds.
func DescribeRecord(record []byte) (Record, error) {
	var r Record
	err := newDecoder(record).only(&r)
	return r, err
}

// DescribeSegment returns what a segment from [Snapshot.Encode] holds. The records share one Initial.
func DescribeSegment(segment []byte) ([]Record, error) {
	var records []Record
	d := newDecoder(segment)
	for r := (Record{}); d.next(&r); r = (Record{}) {
		if records = append(records, r); len(d.rest) > 0 && len(segment)-len(d.rest) > SegmentSize {
			d.fail("it goes on past the size of a segment")
		}
	}
	return records, d.err
}
