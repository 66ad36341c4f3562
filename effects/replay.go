package effects

import (
	"slices"

	"github.com/modhost/modhost/schema"
)

// prediction is what the engine of a [Predictor] has beyond a server's.
type prediction struct {
	replaying bool
	// inputs are those not acknowledged, in order.
	inputs []pendingInput
	// alias turns Self into the handle on the server.
	alias schema.Entity
	// heard counts each effect's cycles that have run outside a replay. When the server lands an input later
	// than was predicted, a cycle that hooks have heard of moves to a tick that is new, yet is still a repeat.
	heard map[schema.Asset]heardCycles
}

type heardCycles struct {
	count uint32
	// born identifies the instance, once confirmed: until then, an input can still move its start.
	born      uint16
	confirmed bool
}

func (p *prediction) awaits(effect schema.Asset) bool {
	return slices.ContainsFunc(p.inputs, func(in pendingInput) bool { return in.Apply == effect })
}

// Authoritative reports whether the engine's word counts, which is so unless it belongs to a [Predictor].
func (g *Engine) Authoritative() bool { return g.prediction == nil }

// Replaying tells a hook that a [Predictor] has been here before. Changes to numbers must then be made again, and all else not.
func (g *Engine) Replaying() bool { return g.prediction != nil && g.prediction.replaying }

// predictCycle runs a cycle, as a replay if hooks have heard of it.
func (g *Engine) predictCycle(e *entity, in *instance, f *effect) {
	p := g.prediction
	heard, wasReplaying := p.heard[f.asset], p.replaying
	if p.replaying = wasReplaying || in.cycles < heard.count; !p.replaying {
		if heard.count == 0 {
			heard.born, heard.confirmed = in.born, !p.awaits(f.asset)
		}
		heard.count = in.cycles + 1
		p.heard[f.asset] = heard
	}
	g.cycle(e, in, f)
	p.replaying = wasReplaying
}

// forgetEnded drops the counts of instances that the server's record, just restored, shows to be over.
// The inputs that it acknowledges must still be pending.
func (g *Engine) forgetEnded() {
	for asset, heard := range g.prediction.heard {
		e, i := g.findInstance(Self, asset)
		switch {
		case g.prediction.awaits(asset):
			heard.confirmed = false
		case i < 0 || heard.confirmed && heard.born != e.instances[i].born:
			delete(g.prediction.heard, asset)
			continue
		default:
			heard.born, heard.confirmed = e.instances[i].born, true
		}
		g.prediction.heard[asset] = heard
	}
}
