package effects

import (
	"iter"
	"math"

	"github.com/modhost/modhost/schema"
)

// instance is one effect on one entity. It fills one cache line, and holds no pointer.
type instance struct {
	expiry    uint64 // never, if infinite
	magnitude float64
	charges   fixed
	caster    schema.Entity

	// With a cooldown, due is the low bits of the next cycle's tick, and slack
	// the thousandths of a tick by which that was rounded up. Without one, slack
	// counts the cycles owed to the instance's next step, and due those owed to
	// the step after.
	due uint32
	// cycles wraps around; the other two counts stop at their maximum.
	cycles, sinceLatest, cumulative uint32

	duration uint48 // of the latest application, in ticks
	slack    uint16
	effect   uint16
	stacks   uint16
	born     uint16 // low bits of the start tick, for the seed
	state    instanceState
}

type instanceState uint8

const (
	winding instanceState = 1 << iota
	suspended
	fresh   // applied in this tick before its step, which it sits out
	failing // only within the conditions phase
	ended   // only within an operation
)

// uint48 is what lets an instance fit its cache line.
type uint48 [3]uint16

func toUint48(n uint64) uint48 { return uint48{uint16(n), uint16(n >> 16), uint16(n >> 32)} }

func (n uint48) get() uint64 { return uint64(n[0]) | uint64(n[1])<<16 | uint64(n[2])<<32 }

func (g *Engine) effectOf(in *instance) *effect { return &g.catalog.effects.items[in.effect] }

func (g *Engine) seedOf(e *entity, in *instance) uint64 {
	handle := e.handle
	if g.prediction != nil {
		handle ^= g.prediction.alias
	}
	return mix(mix(mix(g.seed, uint64(in.born)), uint64(handle)), uint64(g.effectOf(in).asset))
}

// each yields the instances, oldest first, that are in none of the states to skip.
func (g *Engine) each(e *entity, skip instanceState) iter.Seq2[*instance, *effect] {
	return func(yield func(*instance, *effect) bool) {
		for i := range e.instances {
			if in := &e.instances[i]; in.state&skip == 0 && !yield(in, g.effectOf(in)) {
				return
			}
		}
	}
}

func (g *Engine) present(e *entity) iter.Seq2[*instance, *effect] { return g.each(e, ended) }

func (g *Engine) active(e *entity) iter.Seq2[*instance, *effect] { return g.each(e, ended|suspended) }

// position returns where the instance of an effect is, or -1.
func (e *entity) position(f *effect) int {
	for i := range e.instances {
		if in := &e.instances[i]; int(in.effect) == f.index && in.state&ended == 0 {
			return i
		}
	}
	return -1
}

func (e *entity) instance(f *effect) *instance {
	if i := e.position(f); i >= 0 {
		return &e.instances[i]
	}
	return nil
}

// touch notes that an instance has come, gone or changed.
func (e *entity) touch(f *effect) {
	e.flags |= retimed | changed
	if f.passive {
		e.flags |= stale
	}
}

func (in *instance) fullCharges(f *effect) fixed {
	if f.absorbs {
		return max(0, toFixed(f.charges*in.magnitude*float64(in.stacks)))
	}
	return fixed(f.charges) * fixed(in.stacks) * one
}

func (in *instance) loseStack(f *effect) {
	in.stacks--
	in.charges = min(in.charges, in.fullCharges(f))
}

func (in *instance) countCycles(n uint32) {
	in.cycles += n
	in.sinceLatest = uint32(min(uint64(in.sinceLatest)+uint64(n), math.MaxUint32))
	in.cumulative = uint32(min(uint64(in.cumulative)+uint64(n)*uint64(in.stacks), math.MaxUint32))
}

// snapshots yields up-to-date copies of the instances, oldest first.
func (g *Engine) snapshots(e *entity) iter.Seq[instance] {
	return func(yield func(instance) bool) {
		for i := range e.instances {
			if e.instances[i].state&ended == 0 && !yield(g.current(e, i)) {
				return
			}
		}
	}
}

// Instance describes an effect on an entity.
type Instance struct {
	Effect schema.Asset
	// Caster is nobody once the caster is gone.
	Caster    schema.Entity
	Stacks    int
	Magnitude float64
	// Charges are points for a shield, and hits for a guard.
	Charges float64
	// TicksLeft is 0 if the instance is infinite.
	TicksLeft int64
	// Duration is that of the latest application, in ticks.
	Duration uint64
	// NextCycle is the tick on which the next cycle is due, or 0 if none is.
	NextCycle uint64
	// Cycles is the number run, and Cumulative the sum of the stacks that they ran with.
	Cycles, Cumulative               uint32
	Infinite, Suspended, WindingDown bool
}

func (g *Engine) describe(in *instance) Instance {
	d := Instance{
		Effect: g.effectOf(in).asset, Caster: g.existing(in.caster), Stacks: int(in.stacks),
		Magnitude: in.magnitude, Charges: in.charges.float(), Duration: in.duration.get(),
		Cycles: in.cycles, Cumulative: in.cumulative,
		Infinite: in.expiry == never, Suspended: in.state&suspended != 0, WindingDown: in.state&winding != 0,
	}
	if !d.Infinite {
		d.TicksLeft = int64(in.expiry - g.now)
	}
	if tick := g.nextCycle(in); tick != never {
		d.NextCycle = tick
	}
	return d
}

func (g *Engine) findInstance(target schema.Entity, id schema.Asset) (*entity, int) {
	if e, f := g.find(target), g.catalog.effects.find(id); e != nil && f != nil {
		return e, e.position(f)
	}
	return nil, -1
}

// HasEffect reports whether an instance is present, even a suspended one.
func (g *Engine) HasEffect(target schema.Entity, id schema.Asset) bool {
	_, i := g.findInstance(target, id)
	return i >= 0
}

// Instance describes an entity's instance of an effect, if it has one.
func (g *Engine) Instance(target schema.Entity, id schema.Asset) (Instance, bool) {
	if e, i := g.findInstance(target, id); i >= 0 {
		return g.describe(new(g.current(e, i))), true
	}
	return Instance{}, false
}

// AppendInstances appends an entity's instances to list, oldest first.
func (g *Engine) AppendInstances(list []Instance, target schema.Entity) []Instance {
	if e := g.find(target); e != nil {
		for in := range g.snapshots(e) {
			list = append(list, g.describe(&in))
		}
	}
	return list
}
