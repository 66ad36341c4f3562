package effects

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/modhost/modhost/schema"
)

// decoder reads what [encoder] wrote, and trusts none of it. After an error, it reads zeros.
type decoder struct {
	rest     []byte
	size     int
	err      error
	tickRate int
	initial  []StatRecord
	// texts saves allocating an id each time that it comes.
	texts map[string]string
}

func newDecoder(data []byte) *decoder {
	d := &decoder{rest: data, size: len(data), texts: map[string]string{}}
	if version := d.uint(math.MaxUint64); version > formatVersion {
		d.rest, d.err = nil, fmt.Errorf("%w: its format is version %d, and this release reads up to %d; use a newer release", ErrRecord, version, formatVersion)
	} else if version == 0 {
		d.fail("it has no version")
	}
	if d.tickRate = int(d.uint(MaxTickRate)); d.tickRate == 0 {
		d.fail("it has no tick rate")
	}
	d.initial = d.stats(nil)
	d.fail(statsFault(d.initial))
	return d
}

// fail notes the first fault. "" is none.
func (d *decoder) fail(fault string) {
	if d.err == nil && fault != "" {
		d.rest, d.err = nil, fmt.Errorf("%w: at byte %d, %s; restore it from a backup", ErrRecord, d.size-len(d.rest), fault)
	}
}

func (d *decoder) uint(limit uint64) uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > limit {
		d.fail("a number is cut short or too large")
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) uint64() uint64 { return d.uint(math.MaxUint64) }
func (d *decoder) uint32() uint32 { return uint32(d.uint(math.MaxUint32)) }
func (d *decoder) uint16() uint16 { return uint16(d.uint(math.MaxUint16)) }
func (d *decoder) float() float64 { return math.Float64frombits(bits.ReverseBytes64(d.uint64())) }

func (d *decoder) int() int64 {
	n := d.uint64()
	return int64(n>>1) ^ -int64(n&1)
}

// count reads the length of a list, each of whose items takes at least a byte.
func (d *decoder) count(limit uint64) int {
	n := d.uint(limit)
	if n > uint64(len(d.rest)) {
		d.fail("it is cut short")
		return 0
	}
	return int(n)
}

func (d *decoder) text() string {
	n := d.count(math.MaxUint64)
	text, known := d.texts[string(d.rest[:n])]
	if !known {
		text = string(d.rest[:n])
		d.texts[text] = text
	}
	d.rest = d.rest[n:]
	return text
}

func (d *decoder) stats(stats []StatRecord) []StatRecord {
	for n := d.count(math.MaxUint64); n > 0 && d.err == nil; n-- {
		stats = append(stats, StatRecord{d.text(), Millionths(d.int())})
	}
	return stats
}

// only reads the one entity of a record.
func (d *decoder) only(r *Record) error {
	if !d.next(r) || len(d.rest) > 0 {
		d.fail("it does not hold exactly one entity")
	}
	return d.err
}

// next reads and checks an entity, reusing the storage of r. It is false at the end, and after an error.
func (d *decoder) next(r *Record) bool {
	if len(d.rest) == 0 {
		return false
	}
	*r = r.emptied()
	r.TickRate, r.Initial = d.tickRate, d.initial
	parts := d.uint(allEntityParts)
	r.WasHit, r.Dead = parts&hasHit != 0, parts&hasDeath != 0
	r.Invulnerable, r.TagsEdited = parts&hasInvulnerability != 0, parts&hasEditedTags != 0
	r.Entity, r.Age, r.Health = schema.Entity(d.uint64()), d.int(), Millionths(d.int())
	if r.WasHit {
		r.SinceHit = d.int()
	}
	if parts&hasModel != 0 {
		r.Model = schema.Asset(d.uint64())
	}
	if r.Dead {
		r.Death = DeathRecord{schema.Entity(d.uint64()), d.text(), d.text()}
	}
	r.Stats = d.stats(r.Stats)
	for n := d.count(MaxModifiers); n > 0 && d.err == nil; n-- {
		m := ModifierRecord{Key: schema.Asset(d.uint64()), Source: schema.Asset(d.uint64()), Stat: d.text()}
		kind := d.uint(uint64(2*len(encodedTargets) - 1))
		m.Target, m.Multiply, m.Amount = encodedTargets[kind/2], kind%2 == 1, d.float()
		r.Modifiers = append(r.Modifiers, m)
	}
	for n := d.count(math.MaxUint64); n > 0 && d.err == nil; n-- {
		r.Tags = append(r.Tags, d.text())
	}
	for n := d.count(MaxInstances); n > 0 && d.err == nil; n-- {
		r.Effects = append(r.Effects, d.instance())
	}
	d.fail(r.fault())
	return d.err == nil
}

func (d *decoder) instance() InstanceRecord {
	parts := d.uint(allInstanceParts)
	in := InstanceRecord{
		Effect: d.text(), Stacks: d.uint16(), Seed: d.uint16(), Duration: d.int(),
		Cycles: d.uint32(), SinceLatest: d.uint32(), Cumulative: d.uint32(), Magnitude: 1,
		Absorbs: parts&hasAbsorb != 0, Deflects: parts&hasDeflect != 0, Infinite: parts&isInfinite != 0,
		Suspended: parts&isSuspended != 0, WindingDown: parts&isWinding != 0, Fresh: parts&isFresh != 0,
	}
	if parts&hasCooldown != 0 {
		in.CooldownMs, in.NextCycle = d.int(), d.int()
	} else {
		in.Owed, in.OwedLater = d.uint16(), d.uint16()
	}
	if !in.Infinite {
		in.TicksLeft = d.int()
	}
	if parts&hasCaster != 0 {
		in.Caster = schema.Entity(d.uint64())
	}
	if parts&hasMagnitude != 0 {
		in.Magnitude = d.float()
	}
	if in.Absorbs || in.Deflects {
		in.Charges = Millionths(d.int())
	}
	return in
}
