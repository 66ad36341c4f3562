package effects

import (
	"fmt"
	"strings"

	"github.com/modhost/modhost/schema"
)

// StatExplanation says why a stat reads as it does.
type StatExplanation struct {
	Stat string
	StatValue
	// BaseMin and BaseMax are the bounds without modifiers.
	BaseMin, BaseMax float64
	// Parts lists the effects' modifiers, oldest first, then the keyed ones.
	Parts []StatPart
}

// StatPart is one modifier of a stat.
type StatPart struct {
	// Effect is the effect's id, or "" for a keyed modifier, which has Key and Source.
	Effect      string
	Caster      schema.Entity
	Stacks      int
	Key, Source schema.Asset

	Target          Target
	CalculationType CalculationType
	// Amount is the whole sum or factor, with stacks, magnitude and cycles counted.
	Amount float64
	// Suspended parts do not count at present.
	Suspended bool
}

// ExplainStat lists the effects and keyed modifiers behind a stat.
func (g *Engine) ExplainStat(target schema.Entity, id schema.Asset) (StatExplanation, error) {
	e, s, err := g.findStat(target, id)
	if err != nil {
		return StatExplanation{}, err
	}
	x := StatExplanation{Stat: s.id, StatValue: e.statValue(s), BaseMin: s.base.min.float(), BaseMax: s.maxAsRead(&s.base)}
	for in, f := range g.present(e) {
		for _, m := range f.modifiers {
			if m.stat == s {
				x.Parts = append(x.Parts, StatPart{
					Effect: f.id, Caster: g.existing(in.caster), Stacks: int(in.stacks), Suspended: in.state&suspended != 0,
					Target: m.target, CalculationType: m.calculation(), Amount: toFixed(m.total(in)).float(),
				})
			}
		}
	}
	for _, m := range g.AppendModifiers(nil, target) {
		if m.Stat == id {
			x.Parts = append(x.Parts, StatPart{Key: m.Key, Source: m.Source, Target: m.Target, CalculationType: m.CalculationType, Amount: m.Amount})
		}
	}
	return x, nil
}

func (x StatExplanation) String() string { return x.Text(nil) }

// Text words the explanation, a part to a line. name gives the text of a key or
// source; where it is nil or gives "", the hash is shown.
func (x StatExplanation) Text(name func(schema.Asset) string) string {
	show := func(asset schema.Asset) string {
		if name != nil && name(asset) != "" {
			return name(asset)
		}
		return fmt.Sprintf("#%x", uint64(asset))
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%s is %g (stored %g), within %g to %g (unmodified %g to %g)", x.Stat, x.Value, x.Stored, x.Min, x.Max, x.BaseMin, x.BaseMax)
	for _, p := range x.Parts {
		amount := fmt.Sprintf("%+g", p.Amount)
		if p.CalculationType == Multiplicative {
			amount = fmt.Sprintf("×%g", p.Amount)
		}
		origin := fmt.Sprintf("effect %s (stacks %d, caster %v)", p.Effect, p.Stacks, p.Caster)
		if p.Effect == "" {
			origin = "modifier " + show(p.Key)
		}
		if p.Source != 0 {
			origin += ", set by " + show(p.Source)
		}
		if p.Suspended {
			origin += ", suspended and not counted"
		}
		fmt.Fprintf(&b, "\n  %s %s from %s", p.Target, amount, origin)
	}
	return b.String()
}

// ApplyExplanation says what an application would do, and why.
type ApplyExplanation struct {
	Effect string
	Result
	// ImmuneBy is the effect that keeps this one out, and ImmuneTo the tag that it names.
	ImmuneBy, ImmuneTo string
	Conditions         []ConditionExplanation
}

// ConditionExplanation is one condition and its answer.
type ConditionExplanation struct {
	ID string
	// Text words the test, with the value that it met.
	Text string
	// Holds has Inverse taken into account. It is false if Faulted.
	Holds, Faulted bool
	// AnyOf has the alternatives.
	AnyOf []ConditionExplanation
}

// ExplainApply works out what [Engine.Apply] would do now, without doing it. A
// refusal changes nothing, so straight after one, this explains it. It asks
// custom conditions, so it needs the engine to itself.
func (g *Engine) ExplainApply(a Application) (ApplyExplanation, error) {
	f, err := g.catalog.effectFor(&a)
	if err != nil {
		return ApplyExplanation{}, err
	}
	if err := g.enter(); err != nil {
		return ApplyExplanation{}, err
	}
	defer g.leave()
	e := g.find(a.Target)
	v := g.judgeOne(e, f)
	x := ApplyExplanation{Effect: f.id, Result: g.decide(e, f, v)}
	if e == nil {
		return x, nil
	}
	if blocker, tag := g.immunity(e, f); blocker != nil {
		x.ImmuneBy, x.ImmuneTo = blocker.id, g.catalog.registry.Name(tag)
	}
	x.Conditions = g.explainConditions(e, f.conditions.list, v)
	return x, nil
}

func (g *Engine) explainConditions(e *entity, list []condition, v Verdict) []ConditionExplanation {
	var explained []ConditionExplanation
	for i := range list {
		c := &list[i]
		text := strings.TrimSpace(c.id + " " + c.subject)
		switch {
		case c.test == testStat:
			text += fmt.Sprintf(" %s %g (it is %g)", c.comparison, c.amount.float(), e.read(c.stat).float())
		case c.test == testNoDamage && e.lastHit != never:
			text += fmt.Sprintf(" for %d ticks (the last hit was %d ago)", g.ticks(c.delayMs), g.now-e.lastHit)
		}
		if c.inverse {
			text = "not " + text
		}
		explained = append(explained, ConditionExplanation{
			ID: c.id, Text: text, Holds: g.holds(e, c, v), Faulted: c.asset == v.faulted,
			AnyOf: g.explainConditions(e, c.children, v),
		})
	}
	return explained
}

func (x ApplyExplanation) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %v", x.Effect, x.Outcome)
	if x.ImmuneBy != "" {
		fmt.Fprintf(&b, "\n  %s gives immunity to %s", x.ImmuneBy, x.ImmuneTo)
	}
	writeConditions(&b, x.Conditions, "\n  ")
	return b.String()
}

func writeConditions(b *strings.Builder, list []ConditionExplanation, indent string) {
	for _, c := range list {
		answer := "fails"
		if c.Faulted {
			answer = "faulted"
		} else if c.Holds {
			answer = "holds"
		}
		fmt.Fprintf(b, "%s%s: %s", indent, answer, c.Text)
		writeConditions(b, c.AnyOf, indent+"  ")
	}
}
