package effects_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "github.com/modhost/modhost/effects"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

func TestMain(m *testing.M) {
	// The command line can still override this.
	if err := flag.Set("rapid.checks", "300"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// trial drives the model and two engines alike. The watched engine has every
// hook. The quiet one has none but the hit handler, so it can take the fast
// path, and it has unrelated assets and tags, so its indices differ.
type trial struct {
	dice
	model          *model
	watched, quiet *Engine
	events         []event
	shown          []Hit
	handles        []schema.Entity
	handled        bool
	// catalogs mean the same, so reloading the quiet engine with either must change nothing.
	catalogs   [2]*Catalog
	config     Config
	quietHooks Hooks
	held       *heldSnapshot
	seen       [2]map[schema.Entity]string
}

func TestEngineFollowsTheModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newTrial(dice{t})
		for range 40 {
			if r.oneIn(2) {
				r.act()
				r.compare()
				continue
			}
			for i := range pick(r.dice, 1, 1, 2, 8, 31) {
				r.tick(i == 0 && r.oneIn(2))
			}
			if r.oneIn(3) {
				r.equal("a reload's error", r.quiet.Reload(pick(r.dice, r.catalogs[:]...), 0), nil)
			}
			if r.oneIn(4) {
				r.saveAndLoad()
			}
			r.compare()
		}
		r.checkSnapshot()
	})
}

func newTrial(d dice) *trial {
	world := &outside{judgements: map[string]Judgement{}}
	defs := d.definitions(world)
	config := Config{TickRate: pick(d, 30, 20, 7, 144), StartTick: pick[uint64](d, 0, 1<<32-40, 1<<31-9, 1<<50-70), World: world}
	r := &trial{dice: d, config: config, handled: d.oneIn(3), model: &model{
		defs: defs, rate: int64(config.TickRate), now: int64(config.StartTick), world: world,
		entities: map[schema.Entity]*modelEntity{}, handler: func(*Hit) {},
	}}
	r.watched = newEngine(d, defs, config)
	text, _ := json.Marshal([]any{config.TickRate, defs.Effects, defs.Stats})
	d.Logf("%s", text)

	defs.Effects, defs.Stats = maps.Clone(defs.Effects), maps.Clone(defs.Stats)
	defs.Effects["Aaa"] = Definition{Tags: tags.Tags{"Unused": {"wet", "zzz"}}}
	defs.Stats["Aaa"] = StatDefinition{InitialValue: 4}
	r.quiet = newEngine(d, defs, config)
	r.catalogs = [2]*Catalog{r.watched.Catalog(), r.quiet.Catalog()}

	log := func(target schema.Entity, parts ...any) {
		r.events = append(r.events, event{target, fmt.Sprintln(parts...)})
	}
	hooks := Hooks{
		Applied: func(a Application, result Result) { log(a.Target, false, a, result.Outcome) },
		Refused: func(a Application, result Result) { log(a.Target, true, a, result.Outcome) },
		Cycled:  func(c Cycle) { log(c.Target, c) },
		Removed: func(removal Removal) { log(removal.Target, removal) },
		Died:    func(death Death) { log(death.Target, death) },
		Revived: func(e schema.Entity) { log(e, "revived") },
		Damaged: func(d Damage) {
			log(d.Target, "damaged", d.Attacker, d.Cause, d.Effect, millionths(d.Absorbed), millionths(d.Dealt), d.Deflected)
		},
	}
	if r.handled {
		r.model.handler = func(h *Hit) {
			roll := world.roll(h.Target, h.Cause, h.Effect)
			h.Amount, h.Cancelled = h.Amount*[]float64{1, 2, 0.5, 0}[roll%4], roll%5 == 0
		}
		handle := func(hits []Hit) {
			for i := range hits {
				r.model.handler(&hits[i])
				hits[i].Target, hits[i].Effect = 77, 77 // must be ignored
			}
		}
		r.quietHooks = Hooks{Hits: handle}
		r.quiet.SetHooks(r.quietHooks)
		hooks.Hits = func(hits []Hit) { r.shown = slices.Clone(hits); handle(hits) }
	}
	r.watched.SetHooks(hooks)
	r.spawn()
	r.spawn()
	return r
}

// both makes a call on both engines, and checks its error.
func (r *trial) both(want error, call func(*Engine) error) {
	r.Helper()
	for _, g := range []*Engine{r.watched, r.quiet} {
		if err := call(g); !errors.Is(err, want) {
			r.Fatalf("got error %v, want %v", err, want)
		}
	}
}

func (r *trial) equal(what, got, want any) {
	r.Helper()
	if got != want {
		r.Fatalf("tick %d, %v:\n got %+v\nwant %+v", r.model.now, what, got, want)
	}
}

func (r *trial) tick(act bool) {
	r.model.now++
	r.both(nil, func(g *Engine) error { g.BeginTick(); return nil })
	for i := 0; act && i < 2; i++ {
		r.act()
		r.compare()
	}
	r.shown = nil
	gathered := r.model.step()
	r.both(nil, func(g *Engine) error { g.Step(); return nil })
	if r.handled && !slices.Equal(r.shown, gathered) {
		r.Fatalf("the handler saw %v, want %v", r.shown, gathered)
	}
	if act && r.oneIn(3) {
		r.act()
	}
	r.model.regenerate()
	r.both(nil, func(g *Engine) error { g.Regenerate(); return nil })
}

// anyone picks one of the latest handles, which may be stale.
func (r *trial) anyone() schema.Entity { return pick(r.dice, r.handles[max(0, len(r.handles)-3):]...) }

func (r *trial) caster() schema.Entity { return pick(r.dice, schema.Nobody, trap, r.anyone()) }

func (r *trial) spawn() {
	index := pick[uint32](r.dice, 1, 0, 70, 300)
	for handle := range r.model.entities {
		if handle.Index() == index {
			r.despawn(handle)
		}
	}
	handle := schema.Entity(len(r.handles)+1)<<32 | schema.Entity(index)
	r.handles = append(r.handles, handle)
	stats, own := map[string]float64{}, tags.Tags{}
	spawn := Spawn{Model: schema.AssetOf("Human")}
	if r.oneIn(3) {
		stat, value := pick(r.dice, statIDs...), pick(r.dice, 20, 2.5, 999, 0)
		stats[stat], spawn.Stats, own = value, []InitialStat{{Stat: schema.AssetOf(stat), Value: value}}, r.tags()
	}
	r.model.spawn(handle, stats, own.Expand())
	r.both(nil, func(g *Engine) (err error) {
		spawn.Tags, err = g.Catalog().Registry().NewSet(own)
		return cmp.Or(err, g.Spawn(handle, spawn))
	})
}

func (r *trial) despawn(target schema.Entity) {
	r.onEntity(target, func(g *Engine) error { return g.Despawn(target) }, func(e *modelEntity) error {
		r.model.end(e, Despawned, all)
		delete(r.model.entities, target)
		return nil
	})
}

func (r *trial) onEntity(target schema.Entity, call func(*Engine) error, rule func(*modelEntity) error) {
	want := ErrGone
	if e := r.model.entities[target]; e != nil {
		want = rule(e)
		r.model.clamp(e)
		r.model.checkDeath(e, 0, "", "")
	}
	r.both(want, call)
}

func (r *trial) act() {
	m, target := r.model, r.anyone()
	switch kind := r.below(20); {
	case kind < 9:
		r.applyBatch()
	case kind < 12:
		r.editInstance(target)
	case kind < 14:
		r.hitBatch()
	case kind < 16:
		r.editStat(target, pick(r.dice, statIDs...))
	case kind == 16 && r.oneIn(2):
		r.restoreInPlace(target)
	case kind == 16:
		r.onEntity(target, func(g *Engine) error { return g.Revive(target) }, func(e *modelEntity) error {
			if e.death == nil {
				return ErrAlive
			}
			m.revive(e)
			return nil
		})
	case kind == 17:
		name, add := pick(r.dice, tagNames...), r.oneIn(2)
		r.onEntity(target, func(g *Engine) error {
			tag, err := g.Catalog().Registry().GetOrCreate(name)
			if add {
				return cmp.Or(err, g.AddTag(target, tag))
			}
			return cmp.Or(err, g.RemoveTag(target, tag))
		}, func(e *modelEntity) error { e.tags[name] = add; return nil })
	case kind == 18:
		m.world.mood++
		m.world.judgements[pick(r.dice, "Lucky", "Brave")] = pick(r.dice, Judged, Judged, Faulted, Quarantined)
	case r.oneIn(4):
		r.despawn(target)
	case r.oneIn(3):
		r.onEntity(target, func(g *Engine) error { return g.Clear(target) }, func(e *modelEntity) error { m.end(e, Cleared, all); return nil })
	default:
		r.spawn()
	}
}

// applyBatch applies one by one on the watched engine, and as a judged batch on the quiet one.
func (r *trial) applyBatch() {
	var batch []Application
	var outcomes []Outcome
	target := r.anyone()
	for range pick(r.dice, 1, 2, 3, len(r.model.defs.Effects)) {
		id := pick(r.dice, sorted(r.model.defs.Effects)...)
		a := Application{
			Target: pick(r.dice, target, target, r.anyone()), Effect: schema.AssetOf(id), Caster: r.caster(), Stacks: pick(r.dice, 0, 0, 2, 9),
			Duration:  pick(r.dice, Optional{}, Optional{}, Optional{}, Some(0), Some(0.2), Some(5)),
			Magnitude: pick(r.dice, Optional{}, Optional{}, Optional{}, Optional{}, Some(2), Some(0.5), Some(0), Some(-1)),
		}
		want := r.model.apply(id, a)
		r.model.log(a.Target, want.Refused(), a, want)
		explained, explainErr := r.watched.ExplainApply(a)
		got, err := r.watched.Apply(a)
		r.equal("errors", cmp.Or(explainErr, err), nil)
		r.equal(id, got.Outcome, want)
		r.equal("explanation", explained.Result, got)
		batch, outcomes = append(batch, a), append(outcomes, want)
	}
	verdicts, err := r.quiet.Judge(nil, batch)
	r.equal("error", err, nil)
	for i, a := range batch {
		got, err := r.quiet.ApplyJudged(a, verdicts[i])
		r.equal("error", err, nil)
		r.equal("judged application", got.Outcome, outcomes[i])
	}
}

// hitBatch deals hits one by one on the watched engine, and as a reviewed batch on the quiet one.
func (r *trial) hitBatch() {
	var batch []Hit
	for range 1 + r.below(3) {
		cause := pick(r.dice, causeIDs...)
		h := Hit{Target: r.anyone(), Attacker: r.caster(), Cause: schema.AssetOf(cause), Amount: pick(r.dice, 7, 0.1, 30, 0, -1, 90)}
		batch = append(batch, h)
		_, err := r.watched.Damage(h)
		e := r.model.entities[h.Target]
		if r.equal("gone", errors.Is(err, ErrGone), e == nil); e != nil {
			r.model.handler(&h)
			r.model.hit(e, h, "", cause)
		}
	}
	r.equal("error", r.quiet.Review(batch), nil)
	for _, h := range batch {
		_, err := r.quiet.Land(h)
		r.equal("landed", err == nil, r.model.entities[h.Target] != nil)
	}
}

func (r *trial) editStat(target schema.Entity, stat string) {
	id, key := schema.AssetOf(stat), schema.Asset(r.below(3))
	switch r.below(4) {
	case 0:
		def := r.modifier(stat)
		mod := Modifier{Key: key, Stat: id, Target: def.Target, CalculationType: def.CalculationType, Amount: def.Amount}
		r.onEntity(target, func(g *Engine) error { return g.SetModifier(target, mod) }, func(e *modelEntity) error { e.keyed[key] = mod; return nil })
	case 1:
		r.onEntity(target, func(g *Engine) error { return g.ClearModifier(target, key) }, func(e *modelEntity) error { delete(e.keyed, key); return nil })
	default:
		number, write, kept := pick(r.dice, 30, -3, 0.5, -200), (*Engine).ChangeStat, 1.0
		if r.oneIn(2) {
			write, kept = (*Engine).SetStat, 0
		}
		r.onEntity(target, func(g *Engine) error { return write(g, target, id, number) }, func(e *modelEntity) error {
			if stat == "Health" && e.death != nil {
				return ErrDead
			}
			e.stored[stat] = e.stored[stat]*kept + millionths(number)
			return nil
		})
	}
}

func (r *trial) editInstance(target schema.Entity) {
	m, id := r.model, pick(r.dice, sorted(r.model.defs.Effects)...)
	if e := m.entities[target]; e != nil && len(e.instances) > 0 && !r.oneIn(8) {
		id = pick(r.dice, e.instances...).id
	}
	behavior, amount := pickEnum[RemovalBehavior](r.dice), pick(r.dice, 0.5, 3, 0)
	type operation struct {
		call func(*Engine, schema.Entity, schema.Asset) error
		rule func(*modelEntity, *modelInstance)
	}
	remove := operation{
		func(g *Engine, e schema.Entity, id schema.Asset) error { return g.Remove(e, id, behavior) },
		func(e *modelEntity, in *modelInstance) { m.remove(e, in, behavior) },
	}
	op := pick(r.dice, remove, remove, remove,
		operation{(*Engine).RefillCharges, func(_ *modelEntity, in *modelInstance) { in.charges = in.full() }},
		operation{(*Engine).RestartDuration, func(_ *modelEntity, in *modelInstance) { in.expiry = m.now + in.duration }},
		operation{(*Engine).RestartSchedule, func(_ *modelEntity, in *modelInstance) { m.restartSchedule(in) }},
		operation{(*Engine).RemoveStack, func(e *modelEntity, in *modelInstance) {
			if in.loseStack(); in.stacks == 0 {
				m.end(e, Removed, only(in))
			}
		}},
		operation{func(g *Engine, e schema.Entity, id schema.Asset) error {
			_, err := g.SpendCharges(e, id, amount)
			return err
		}, func(e *modelEntity, in *modelInstance) {
			cost := amount
			if in.def.Deflect != nil {
				cost = math.Ceil(cost)
			}
			if in.charges = max(0, in.charges-millionths(cost)); in.spent() {
				m.end(e, Spent, only(in))
			}
		}})
	r.onEntity(target, func(g *Engine) error { return op.call(g, target, schema.AssetOf(id)) }, func(e *modelEntity) error {
		if e.find(id) == nil {
			return ErrNoInstance
		}
		op.rule(e, e.find(id))
		return nil
	})
}
