package effects

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Limits of a [Predictor].
const (
	// MaxReplay bounds the ticks that one call runs. Later calls run the rest.
	MaxReplay = 256
	// MaxInputs bounds the inputs that wait for the server.
	MaxInputs = 1024
)

// Self is the handle of the one entity in a [Predictor]'s engine.
const Self schema.Entity = 1 << 32

// Input is something that a client expects the server to do to its entity. One of Apply, Remove and Cause is set.
type Input struct {
	// Apply is an effect to apply, with Duration, Magnitude and Stacks as in an [Application].
	Apply               schema.Asset
	Duration, Magnitude Optional
	Stacks              int
	// Remove is an effect to remove, with Behavior as for [Engine.Remove].
	Remove   schema.Asset
	Behavior RemovalBehavior
	// Cause is that of a direct hit of Amount.
	Cause  schema.Asset
	Amount float64
}

type pendingInput struct {
	Input
	sequence, tick uint64
	// shown is set once it has run for the first time.
	shown bool
}

// Predictor runs a client's own entity ahead of the server, by the server's rules.
// It is for one goroutine at a time.
type Predictor struct {
	prediction
	engine *Engine
	// present is the tick to be at, and reached the latest one that has been run.
	present, reached uint64
	serverTick       uint64
	sequence         uint64
	// next is the first of the inputs that the engine has not had.
	next int
}

// NewPredictor returns a predictor that waits for its first [Predictor.Reconcile]. The catalog is
// from [ClientCatalog], the TickRate and Seed are the server's, and the World is asked about [Self].
func NewPredictor(catalog *Catalog, config Config) (*Predictor, error) {
	config.StartTick = 0
	g, err := New(catalog, config)
	if err != nil {
		return nil, err
	}
	p := &Predictor{engine: g, prediction: prediction{heard: map[schema.Asset]heardCycles{}}}
	g.prediction = &p.prediction
	return p, nil
}

// Engine returns the engine, to read [Self] from and to set hooks on. Any other change is lost at the next Reconcile.
func (p *Predictor) Engine() *Engine { return p.engine }

// Pending returns the number of inputs that the server has not acknowledged.
func (p *Predictor) Pending() int { return len(p.inputs) }

// AdvanceTo makes tick the present and runs up to it. The present never goes back.
func (p *Predictor) AdvanceTo(tick uint64) {
	p.present = max(p.present, min(tick, maxStartTick))
	p.run()
}

// Predict carries out an input after the present tick, and again in every replay until the
// server acknowledges its sequence number. Those start at 1 or more, and must rise.
func (p *Predictor) Predict(sequence uint64, input Input) error {
	if err := p.engine.catalog.checkInput(input); err != nil {
		return err
	}
	switch {
	case p.engine.busy:
		return ErrBusy
	case sequence <= p.sequence:
		return invalid("input %d comes after input %d; number inputs upwards from 1", sequence, p.sequence)
	case len(p.inputs) >= MaxInputs:
		return ErrBacklog
	}
	p.sequence, p.inputs = sequence, append(p.inputs, pendingInput{Input: input, sequence: sequence, tick: p.present})
	p.run()
	return nil
}

// Reconcile takes the entity's state after serverTick, from [Engine.AppendOwnerRecord], and replays from
// there to the present with the inputs after acknowledged. Handle is the entity's on the server, which
// its random numbers depend on. A record older than the last is ignored. After an error, nothing has changed.
func (p *Predictor) Reconcile(serverTick uint64, handle schema.Entity, record []byte, acknowledged uint64) error {
	g := p.engine
	var r Record
	d := newDecoder(record)
	switch err := d.only(&r); {
	case err != nil:
		return err
	case serverTick > maxStartTick:
		return fmt.Errorf("%w: its tick is beyond 2^62", ErrRecord)
	case g.busy:
		return ErrBusy
	case serverTick < p.serverTick:
		return nil
	}
	// A tag that no definition names decides nothing here, and would stay in the registry for good.
	r.Tags = slices.DeleteFunc(r.Tags, func(name string) bool { return g.catalog.registry.Get(name) == 0 })
	g.rewind(serverTick)
	p.alias = handle ^ Self
	if err := g.newRestorer(d).restore(Self, &r); err != nil {
		return err
	}
	g.forgetEnded()
	p.inputs, p.next = slices.DeleteFunc(p.inputs, func(in pendingInput) bool { return in.sequence <= acknowledged }), 0
	p.serverTick, p.present = serverTick, max(p.present, serverTick)
	p.run()
	return nil
}

// rewind sets the clock of a predictor's engine, whose entity must then be restored.
func (g *Engine) rewind(tick uint64) {
	g.now, g.nextStep, g.nextRegen = tick, tick+1, tick+1
	g.stepWheel.disarm(Self.Index())
	g.regenWheel.disarm(Self.Index())
}

func (p *Predictor) run() {
	g := p.engine
	if !g.Has(Self) {
		return
	}
	for left := MaxReplay; ; left-- {
		// An input whose tick the server has passed can only land later, so it comes straight after the record.
		for ; p.next < len(p.inputs) && p.inputs[p.next].tick <= g.now; p.next++ {
			in := &p.inputs[p.next]
			p.replaying, in.shown = in.shown, true
			g.carryOutInput(in.Input)
		}
		if g.now >= p.present || left == 0 {
			break
		}
		p.replaying = g.now < p.reached
		g.Tick()
		p.reached = max(p.reached, g.now)
	}
	p.replaying = false
}

func (in Input) application() Application {
	return Application{Target: Self, Effect: in.Apply, Duration: in.Duration, Magnitude: in.Magnitude, Stacks: in.Stacks}
}

func (in Input) hit() Hit { return Hit{Target: Self, Cause: in.Cause, Amount: in.Amount} }

func (c *Catalog) checkInput(in Input) error {
	switch {
	case bit(in.Apply != 0, 1)+bit(in.Remove != 0, 1)+bit(in.Cause != 0, 1) != 1:
		return invalid("an input needs exactly one of Apply, Remove and Cause")
	case in.Apply != 0:
		return c.Check(in.application())
	case in.Remove != 0:
		return cmp.Or(c.Check(Application{Effect: in.Remove}), in.Behavior.check())
	}
	return c.CheckHit(in.hit())
}

// carryOutInput runs an input that has been checked. It may find nothing to do, as it may on the server.
func (g *Engine) carryOutInput(in Input) {
	switch {
	case in.Apply != 0:
		if result, _ := g.Apply(in.application()); !g.Replaying() && (result.Outcome == Added || result.Outcome == AddedSuspended) {
			delete(g.prediction.heard, in.Apply)
		}
	case in.Remove != 0:
		_ = g.Remove(Self, in.Remove, in.Behavior)
	default:
		_, _ = g.Damage(in.hit())
	}
}
