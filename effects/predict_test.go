package effects_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

func predictorFor(t failer, server *Engine, world World) *Predictor {
	t.Helper()
	text, err := server.Catalog().ClientJSON()
	check(t, err)
	catalog, err := ClientCatalog(text)
	check(t, err)
	p, err := NewPredictor(catalog, Config{TickRate: server.TickRate(), Seed: server.Seed(), World: world})
	check(t, err)
	return p
}

func ownerRecord(t failer, g *Engine, e schema.Entity) []byte {
	t.Helper()
	record, err := g.AppendOwnerRecord(nil, e)
	check(t, err)
	return record
}

// ownView is all that a prediction must get right.
func ownView(g *Engine, e schema.Entity) string {
	view := fmt.Sprint(g.Alive(e), g.Model(e), g.Movement(e))
	for _, value := range g.Stats(e, false) {
		view += fmt.Sprint(value)
	}
	for _, in := range g.AppendInstances(nil, e) {
		in.Caster = schema.Nobody
		view += fmt.Sprint(in)
	}
	return view
}

// sprinter answers alike for every entity, so for the server's handle and for Self.
type sprinter struct{}

func (sprinter) Exists(schema.Entity) bool                 { return false }
func (sprinter) Flags(schema.Entity) Flags                 { return Sprinting }
func (sprinter) Player(schema.Entity) (schema.Asset, bool) { return id("Adventure"), true }

func withoutMods(conditions []Condition) []Condition {
	for i := range conditions {
		conditions[i].Conditions = withoutMods(conditions[i].Conditions)
		if conditions[i].Params != nil {
			conditions[i] = Condition{Id: "Alive"}
		}
	}
	return conditions
}

// session is a server and a client on one clock, with ordered links between them. The client is lead ticks ahead.
type session struct {
	dice
	server    *Engine
	client    *Predictor
	effects   []string
	lead      uint64
	up, down  []message
	sent      uint64
	acked     uint64
	reported  uint64
	predicted map[uint64]string
}

type message struct {
	arrives, tick, sequence uint64
	input                   Input
	record                  []byte
}

const player schema.Entity = 7<<32 | 300

func newSession(d dice) *session {
	defs := d.definitions(&outside{})
	for name, def := range defs.Effects {
		if withoutMods(def.ApplyConditions); def.DamageCalculator != nil && d.oneIn(3) {
			def.DamageCalculator.RandomPercentageModifier = 0.5
		}
		defs.Effects[name] = def
	}
	for _, stat := range defs.Stats {
		for _, r := range stat.Regenerating {
			withoutMods(r.Conditions)
		}
	}
	defs.Models = map[string]ModelDefinition{"Toad": {MinScale: new(0.5), MaxScale: new(2.0)}}
	g := newEngine(d, defs, Config{TickRate: pick(d, 30, 7), Seed: 5, StartTick: pick[uint64](d, 0, 1<<32-40), World: sprinter{}})
	own, err := g.Catalog().Registry().NewSet(d.tags())
	check(d, errors.Join(err, g.Spawn(player, Spawn{Tags: own}), g.Spawn(witch, Spawn{})))
	s := &session{dice: d, server: g, client: predictorFor(d, g, sprinter{}), effects: sorted(defs.Effects), lead: pick[uint64](d, 1, 4, 12), predicted: map[uint64]string{}}
	check(d, s.client.Reconcile(g.Now(), player, ownerRecord(d, g, player), 0))
	return s
}

func (s *session) input() Input {
	switch s.below(5) {
	case 0:
		return Input{Remove: id(pick(s.dice, s.effects...)), Behavior: pickEnum[RemovalBehavior](s.dice)}
	case 1:
		return Input{Cause: id(pick(s.dice, causeIDs...)), Amount: 3}
	}
	return Input{Apply: id(pick(s.dice, s.effects...)), Magnitude: pick(s.dice, Optional{}, Some(0.5))}
}

func (s *session) land(in Input) {
	switch {
	case in.Apply != 0:
		_, _ = s.server.Apply(Application{Target: player, Caster: witch, Effect: in.Apply, Magnitude: in.Magnitude})
	case in.Remove != 0:
		_ = s.server.Remove(player, in.Remove, in.Behavior)
	default:
		_, _ = s.server.Damage(Hit{Target: player, Attacker: witch, Cause: in.Cause, Amount: in.Amount})
	}
}

// tick runs one tick on each side. With surprises, inputs come late and the server does things unasked.
func (s *session) tick(inputs, surprises bool) {
	now := s.server.Now() + 1
	for ; len(s.down) > 0 && s.down[0].arrives <= now; s.down = s.down[1:] {
		check(s, s.client.Reconcile(s.down[0].tick, player, s.down[0].record, s.down[0].sequence))
	}
	s.client.AdvanceTo(now + s.lead)
	if inputs && s.oneIn(4) {
		s.sent++
		m := message{arrives: now + s.lead, sequence: s.sent, input: s.input()}
		if surprises {
			m.arrives += uint64(s.below(9))
		}
		check(s, s.client.Predict(m.sequence, m.input))
		s.up = append(s.up, m)
	}
	s.predicted[now+s.lead] = ownView(s.client.Engine(), Self)

	s.server.Tick()
	for ; len(s.up) > 0 && s.up[0].arrives <= now; s.up = s.up[1:] {
		s.land(s.up[0].input)
		s.acked = s.up[0].sequence
	}
	if surprises && s.oneIn(6) {
		s.land(s.input())
		check(s, s.server.SetInvulnerable(player, s.oneIn(5)))
		_ = s.server.Revive(player)
	}
	if s.server.Changes().Has(player) || s.acked != s.reported {
		s.down = append(s.down, message{arrives: now + uint64(1+s.below(6)), tick: now, sequence: s.acked, record: ownerRecord(s, s.server, player)})
	}
	s.reported = s.acked
	s.server.ForgetChanges()
}

func (s *session) expectExact(ticks int) {
	for range ticks {
		s.tick(true, false)
		if got, ok := s.predicted[s.server.Now()]; ok && got != ownView(s.server, player) {
			s.Fatalf("tick %d:\npredicted %s\n   actual %s", s.server.Now(), got, ownView(s.server, player))
		}
	}
}

func TestPredictionIsExactUntilSurprisedAndThenConverges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSession(dice{t})
		s.expectExact(20)
		for range 25 {
			s.tick(true, true)
		}
		for range 2*s.lead + 16 {
			s.tick(false, false)
		}
		if s.client.Pending() > 0 {
			t.Fatalf("%d inputs were never acknowledged", s.client.Pending())
		}
		s.expectExact(20)
	})
}

func TestHooksHearOfEachCycleOnceHoweverLateTheServerIs(t *testing.T) {
	defs := parse(t, `{"Effects": {"Potion": {"StatModifiers": {"Luck": 1}},
		"Venom": {"Duration": 1, "DamageCalculatorCooldown": 0.1, "DamageCalculator": {"BaseDamage": {"Poison": 1}}}}}`)
	rapid.Check(t, func(t *rapid.T) {
		g := newEngine(t, defs, Config{})
		check(t, g.Spawn(player, Spawn{}))
		s := &session{dice: dice{t}, server: g, client: predictorFor(t, g, nil), lead: pick[uint64](dice{t}, 1, 4, 12), predicted: map[uint64]string{}}
		check(t, s.client.Reconcile(0, player, ownerRecord(t, g, player), 0))
		var heard []Cycle
		hits, client := 0, s.client.Engine()
		client.SetHooks(Hooks{
			Cycled: func(c Cycle) {
				if !client.Replaying() && !client.Authoritative() {
					heard = append(heard, c)
				}
			},
			Damaged: func(Damage) {
				if !client.Replaying() {
					hits++
				}
			},
		})
		s.tick(false, false)
		for range 2 {
			heard, hits = nil, 0
			for _, effect := range []string{"Potion", "Venom"} {
				s.sent++
				check(t, s.client.Predict(s.sent, Input{Apply: id(effect)}))
				s.up = append(s.up, message{arrives: client.Now() + uint64(s.below(15)), sequence: s.sent, input: Input{Apply: id(effect)}})
			}
			for range 70 {
				s.tick(false, false)
				_, _ = g.Damage(Hit{Target: player, Cause: id("Fire"), Amount: 0.1})
			}
			want := []Cycle{{Target: Self, Effect: id("Potion"), Stacks: 1, Count: 1}}
			for i := range uint32(10) {
				want = append(want, Cycle{Target: Self, Effect: id("Venom"), Stacks: 1, Count: i + 1})
			}
			if !slices.Equal(heard, want) || hits != 10 {
				t.Fatalf("hooks heard of %d hits and the cycles %v", hits, heard)
			}
		}
	})
}

func TestModsConditionsStayAsTheServerSaid(t *testing.T) {
	defs := parse(t, `{"Effects": {"Aura": {"Infinite": true, "OnConditionFail": "Suspend", "ApplyConditions": [{"Id": "Near", "Params": {"N": 1}}]}}}`)
	world := &outside{}
	defs.Conditions = map[string]CustomCondition{"Near": world.condition("Near")}
	f := newFixture(t, defs, Config{})
	f.apply("Aura")
	p, seen := predictorFor(t, f.Engine, nil), map[bool]bool{}
	for world.mood = range 12 {
		f.run(1)
		check(t, p.Reconcile(f.Now(), hero, ownerRecord(t, f.Engine, hero), 0))
		p.AdvanceTo(f.Now() + 5)
		in, present := p.Engine().Instance(Self, id("Aura"))
		expect(t, present && in.Suspended == f.instance("Aura").Suspended, true)
		seen[in.Suspended] = true
	}
	expect(t, len(seen), 2)
}

func TestAPredictorBoundsItsWorkAndRefusesBadInput(t *testing.T) {
	f := withEffects(t, `"Aura": {"Infinite": true}`)
	p, record := predictorFor(t, f.Engine, nil), ownerRecord(t, f.Engine, hero)
	check(t, p.Reconcile(10, hero, record, 0))
	p.AdvanceTo(math.MaxUint64)
	check(t, p.Reconcile(9, hero, record, 0))
	expect(t, errors.Is(p.Reconcile(11, hero, record[:5], 0), ErrRecord), true)
	expect(t, errors.Is(p.Reconcile(math.MaxUint64, hero, record, 0), ErrRecord), true)
	expect(t, p.Engine().Now(), 10+MaxReplay)

	aura := Input{Apply: id("Aura")}
	for _, bad := range []Input{{}, {Apply: 1}, {Remove: 1}, {Cause: 1}, {Apply: aura.Apply, Remove: aura.Apply}, {Remove: aura.Apply, Behavior: "Soon"}} {
		expect(t, errors.Is(p.Predict(1, bad), ErrInvalid), true)
	}
	for i := range uint64(MaxInputs) {
		check(t, p.Predict(i+1, aura))
	}
	expect(t, errors.Is(p.Predict(1, aura), ErrInvalid), true)
	expect(t, errors.Is(p.Predict(MaxInputs+1, aura), ErrBacklog), true)

	for _, text := range []string{`[`, `{"Effects": {"A": {"Duration": -1}}}`} {
		_, err := ClientCatalog([]byte(text))
		expect(t, err != nil, true)
	}
}
