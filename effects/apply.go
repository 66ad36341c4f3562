package effects

import (
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

// maxTicksLeft is where repeated extension stops: thousands of years at any tick rate.
const maxTicksLeft = 1 << 47

// Application asks for an effect on an entity.
type Application struct {
	Target schema.Entity
	Effect schema.Asset
	// Caster is credited with the effect's hits. Nobody keeps an instance's caster.
	Caster schema.Entity
	// Duration, in seconds, replaces the effect's and makes the application finite.
	Duration Optional
	// Magnitude scales the effect's amounts. Default: 1.
	Magnitude Optional
	// Stacks is the count that a new instance starts with, up to the effect's MaxStacks. Default: 1.
	Stacks int
}

// Result is what came of an application.
type Result struct {
	Outcome Outcome
	// Because is the effect behind RefusedImmune, or the hash of the id of the
	// condition behind RefusedCondition, RefusedFault or AddedSuspended.
	Because schema.Asset
}

// Outcome says whether an application took effect, and if not, why.
type Outcome uint8

// The outcomes. The zero Outcome comes only with an error.
const (
	Added Outcome = iota + 1
	AddedSuspended
	Reapplied
	Ignored
	RefusedGone
	RefusedDead
	RefusedImmune
	RefusedCondition
	// RefusedFault means that a custom condition faulted.
	RefusedFault
	// RefusedLimit means that [MaxInstances], [MaxPendingCycles] or [Config.MaxLoad] is reached.
	RefusedLimit
)

// Refused reports whether the application was turned away.
func (o Outcome) Refused() bool { return o >= RefusedGone }

func (o Outcome) String() string {
	return [...]string{
		"invalid", "added", "added, suspended", "reapplied", "ignored",
		"refused: the target is gone", "refused: the target is dead", "refused: the target is immune",
		"refused: a condition fails", "refused: a condition faulted", "refused: too many effects or cycles",
	}[o]
}

// Check returns the error that applying a would give, without regard to the state of the world.
func (c *Catalog) Check(a Application) error {
	_, err := c.effectFor(&a)
	return err
}

func (c *Catalog) effectFor(a *Application) (*effect, error) {
	f := c.effects.find(a.Effect)
	switch {
	case f == nil:
		return nil, ErrUnknownEffect
	case !within(a.Duration.or(0), 0, MaxSeconds):
		return nil, ErrDuration
	case !within(a.Magnitude.or(1), -MaxFactor, MaxFactor):
		return nil, ErrMagnitude
	case a.Stacks < 0:
		return nil, ErrNegative
	}
	return f, nil
}

// Apply applies an effect, asking custom conditions on the spot. A refusal is not an error.
func (g *Engine) Apply(a Application) (Result, error) { return g.apply(&a, nil) }

// ApplyJudged applies an effect with the answers that [Engine.Judge] got for
// it. Built-in conditions are judged now.
func (g *Engine) ApplyJudged(a Application, v Verdict) (Result, error) { return g.apply(&a, &v) }

func (g *Engine) apply(a *Application, v *Verdict) (Result, error) {
	f, err := g.catalog.effectFor(a)
	if err != nil {
		return Result{}, err
	}
	if err := g.enter(); err != nil {
		return Result{}, err
	}
	defer g.leave()
	e := g.find(a.Target)
	if v == nil {
		v = new(g.judgeOne(e, f))
	}
	result, hook := g.decide(e, f, *v), g.hooks.Refused
	if !result.Outcome.Refused() {
		g.preserve(a.Target.Index())
		g.carryOut(e, f, a, result.Outcome)
		hook = g.hooks.Applied
	}
	if hook != nil {
		hook(*a, result)
	}
	return result, nil
}

// decide works out what an application would do, and changes nothing.
func (g *Engine) decide(e *entity, f *effect, v Verdict) Result {
	switch {
	case e == nil:
		return Result{Outcome: RefusedGone}
	case e.is(dead):
		return Result{Outcome: RefusedDead}
	}
	if blocker, _ := g.immunity(e, f); blocker != nil {
		return Result{RefusedImmune, blocker.asset}
	}
	if v.faulted != 0 {
		return Result{RefusedFault, v.faulted}
	}
	failed := g.firstFailure(e, &f.conditions, v)
	if failed != nil && !f.suspends {
		return Result{RefusedCondition, failed.asset}
	}
	in := e.instance(f)
	isNew := in == nil || in.state&winding != 0
	switch {
	case in == nil && (len(e.instances)+e.dormantInstances() >= MaxInstances || g.counts.Load+f.load(g.rate) > g.maxLoad),
		!isNew && f.instant && in.owed() >= MaxPendingCycles:
		return Result{Outcome: RefusedLimit}
	case isNew && failed != nil:
		return Result{AddedSuspended, failed.asset}
	case isNew:
		return Result{Outcome: Added}
	case f.overlap == OverlapIgnore && !f.instant:
		return Result{Outcome: Ignored}
	}
	return Result{Outcome: Reapplied}
}

// immunity returns the oldest effect that keeps the newcomer out, and the tag that it names.
func (g *Engine) immunity(e *entity, newcomer *effect) (*effect, tags.Tag) {
	if !e.is(immunised) {
		return nil, 0
	}
	for _, f := range g.active(e) {
		if tag := newcomer.tags.FirstOf(f.immunity); tag != 0 && f != newcomer {
			return f, tag
		}
	}
	return nil, 0
}

func (g *Engine) carryOut(e *entity, f *effect, a *Application, outcome Outcome) {
	if len(f.dispels) > 0 {
		for in, other := range g.present(e) {
			if other != f && other.tags.FirstOf(f.dispels) != 0 {
				g.end(e, in, Dispelled)
			}
		}
	}
	switch outcome {
	case Added, AddedSuspended:
		g.add(e, f, a, outcome == AddedSuspended)
	case Reapplied:
		g.reapply(e, f, a)
	}
	g.finish(e)
}

func (g *Engine) add(e *entity, f *effect, a *Application, startSuspended bool) {
	if old := e.instance(f); old != nil {
		g.end(e, old, Replaced)
	}
	in := instance{
		effect: uint16(f.index), caster: a.Caster, born: uint16(g.now),
		stacks: uint16(min(max(a.Stacks, 1), int(f.maxStacks))),
	}
	in.expiry = g.makeLatest(&in, f, a)
	if startSuspended {
		in.state |= suspended
	}
	if g.nextStep == g.now {
		in.state |= fresh
	}
	g.startSchedule(&in)
	// Growing in small steps costs a little copying, and saves a third of the memory.
	if n := len(e.instances); n == cap(e.instances) {
		e.instances = append(make([]instance, 0, n+max(min(n, 2), 1, n/8*2)), e.instances...)
	}
	e.instances = append(e.instances, in)
	e.touch(f)
	g.counts.Instances++
	g.counts.Load += f.load(g.rate)
	g.conditional += len(f.conditions.list)
}

// makeLatest gives the instance the application's duration and magnitude, and
// full charges. It returns the expiry that the application would have alone.
func (g *Engine) makeLatest(in *instance, f *effect, a *Application) uint64 {
	duration := g.ticks(f.durationMs)
	if a.Duration.Set {
		duration = g.ticks(toMillis(a.Duration.Value))
	}
	in.duration, in.magnitude, in.sinceLatest = toUint48(duration), a.Magnitude.or(1), 0
	in.charges = in.fullCharges(f)
	if f.infinite && !a.Duration.Set {
		return never
	}
	return g.now + duration
}

func (g *Engine) reapply(e *entity, f *effect, a *Application) {
	g.stopCoasting(e, e.allAlarms())
	in := e.instance(f)
	if a.Caster != schema.Nobody {
		in.caster = a.Caster
	}
	e.touch(f)
	if f.instant {
		g.oweCycle(in)
		return
	}
	if in.stacks < f.maxStacks {
		in.stacks++
	}
	switch expiry := g.makeLatest(in, f, a); {
	case in.expiry == never || expiry == never || f.overlap == OverlapLongest:
		in.expiry = max(in.expiry, expiry)
	case f.overlap == OverlapExtend:
		in.expiry = min(in.expiry+in.duration.get(), g.now+maxTicksLeft)
	default:
		in.expiry = expiry
	}
}
