package effects_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

// model is the rules of docs/effects.md taken literally. It reads definitions
// as written, visits everything on every tick, and caches nothing. Stats and
// charges are whole numbers of millionths, held in floats.
type model struct {
	defs      Definitions
	rate, now int64
	world     *outside
	handler   func(*Hit)
	entities  map[schema.Entity]*modelEntity
	events    []event
}

type modelEntity struct {
	handle    schema.Entity
	spawned   int64
	lastHit   *int64
	stored    map[string]float64
	keyed     map[schema.Asset]Modifier
	tags      map[string]bool
	instances []*modelInstance
	death     *Death
}

type modelInstance struct {
	id                                  string
	def                                 Definition
	start, expiry, duration             int64
	infinite, winding, suspended, ended bool
	stacks, cycles, since, cumulative   int
	magnitude, charges                  float64
	caster                              schema.Entity
	// With a cooldown, cycle k is counted from scheduled. Without, pending has the due ticks.
	scheduled, k int64
	pending      []int64
}

type event struct {
	target schema.Entity
	text   string
}

func (m *model) log(target schema.Entity, parts ...any) {
	m.events = append(m.events, event{target, fmt.Sprintln(parts...)})
}

func millionths(x float64) float64 { return math.Round(x * 1e6) }

func millis(seconds float64) int64 {
	if seconds <= 0 {
		return 0
	}
	return max(1, int64(math.Round(seconds*1000)))
}

func (m *model) ticks(ms int64) int64 { return (ms*m.rate + 999) / 1000 }

func sorted[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }

func alphabetically[V any](m map[string]V) []string {
	return slices.SortedStableFunc(slices.Values(sorted(m)), func(a, b string) int { return cmp.Compare(strings.ToLower(a), strings.ToLower(b)) })
}

func orElse[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

func (m *model) existing(who schema.Entity) schema.Entity {
	if m.entities[who] != nil || m.world.Exists(who) {
		return who
	}
	return schema.Nobody
}

func (e *modelEntity) active() []*modelInstance {
	return slices.DeleteFunc(slices.Clone(e.instances), func(in *modelInstance) bool { return in.suspended })
}

func (e *modelEntity) find(id string) *modelInstance {
	if i := slices.IndexFunc(e.instances, func(in *modelInstance) bool { return in.id == id }); i >= 0 {
		return e.instances[i]
	}
	return nil
}

func (e *modelEntity) hasTag(tag string) bool {
	return e.tags[tag] || slices.ContainsFunc(e.active(), func(in *modelInstance) bool {
		return slices.Contains(in.def.GrantedTags.Expand(), tag)
	})
}

func (e *modelEntity) invulnerable() bool {
	return slices.ContainsFunc(e.active(), func(in *modelInstance) bool { return in.def.Invulnerable })
}

func (e *modelEntity) modified(stat string, target Target, base float64) float64 {
	product := 1.0
	count := func(t Target, how CalculationType, amount, scale float64, copies int) {
		for i := 0; cmp.Or(t, TargetMax) == target && i < copies; i++ {
			if how == Multiplicative {
				product *= amount
			} else {
				base += millionths(amount * scale)
			}
		}
	}
	for _, in := range e.active() {
		for _, mod := range in.def.RawStatModifiers[stat] {
			copies := in.stacks
			if mod.PerCycle && mod.CalculationType != Multiplicative {
				copies = in.cumulative
			}
			count(mod.Target, mod.CalculationType, mod.Amount, in.magnitude, copies)
		}
	}
	for _, key := range sorted(e.keyed) {
		if mod := e.keyed[key]; mod.Stat == schema.AssetOf(stat) {
			count(mod.Target, mod.CalculationType, mod.Amount, 1, 1)
		}
	}
	return math.Round(base * product)
}

func (m *model) bounds(e *modelEntity, stat string) (low, high float64) {
	def := m.defs.Stats[stat]
	low, high = e.modified(stat, TargetMin, millionths(def.Min)), math.Inf(1)
	if def.Max != nil {
		high = max(low, e.modified(stat, TargetMax, millionths(*def.Max)))
	}
	if stat == "Health" {
		high = max(high, millionths(def.Min+1))
	}
	return low, high
}

func (m *model) read(e *modelEntity, stat string) float64 {
	low, high := m.bounds(e, stat)
	return min(max(e.modified(stat, TargetValue, e.stored[stat]), low), high)
}

func (m *model) clamp(e *modelEntity) {
	for stat := range m.defs.Stats {
		low, high := m.bounds(e, stat)
		e.stored[stat] = min(max(e.stored[stat], low), high)
	}
}

func (m *model) end(e *modelEntity, reason Reason, which func(*modelInstance) bool) {
	e.instances = slices.DeleteFunc(e.instances, func(in *modelInstance) bool {
		if in.ended = which(in); in.ended {
			m.log(e.handle, Removal{Target: e.handle, Caster: m.existing(in.caster), Effect: schema.AssetOf(in.id), Reason: reason})
		}
		return in.ended
	})
}

func all(*modelInstance) bool { return true }

func only(in *modelInstance) func(*modelInstance) bool {
	return func(other *modelInstance) bool { return other == in }
}

func (m *model) checkDeath(e *modelEntity, killer schema.Entity, effect, cause string) {
	if e.death != nil || e.stored["Health"] > millionths(m.defs.Stats["Health"].Min) {
		return
	}
	def := m.defs.Effects[effect]
	e.death = &Death{
		Target: e.handle, Killer: m.existing(killer), Effect: schema.AssetOf(effect), Cause: schema.AssetOf(cause),
		Message: cmp.Or(def.DeathMessageKey, "server.general.killedBy"),
	}
	if def.DeathMessageKey == "" {
		e.death.Reason = "server.general.damageCauses." + cmp.Or(def.Locale, strings.ToLower(cmp.Or(effect, cause, "unknown")))
	}
	m.end(e, Died, all)
	m.clamp(e)
	told := *e.death
	told.Source = killer
	m.log(e.handle, told)
}

func (m *model) holds(e *modelEntity, c Condition) bool {
	mode, isPlayer := m.world.Player(e.handle)
	var holds bool
	switch c.Id {
	case "Alive":
		holds = e.death == nil
	case "IsPlayer":
		holds = isPlayer
	case "Player", "CheckPlayerGameMode":
		holds = isPlayer && mode == schema.AssetOf(c.GameMode)
	case "Stat":
		order := cmp.Compare(m.read(e, c.Stat), millionths(*c.Amount))
		holds = map[Comparison]bool{Lt: order < 0, Lte: order <= 0, Gt: order > 0, Gte: order >= 0, Equal: order == 0}[cmp.Or(c.Comparison, Gte)]
	case "HasEffect":
		holds = e.find(c.EffectId) != nil
	case "HasTag":
		holds = e.hasTag(c.Tag)
	case "NoDamageTaken":
		holds = e.lastHit == nil || (m.now-*e.lastHit)*1000 >= millis(*c.Delay)*m.rate
	case "AnyOf":
		holds = slices.ContainsFunc(c.Conditions, func(c Condition) bool { return m.holds(e, c) })
	case "Lucky", "Brave":
		if m.world.judgements[c.Id] == Quarantined {
			return false
		}
		holds = m.world.answer(c.Id, e.handle, c.Params["N"])
	default:
		holds = m.world.Flags(e.handle)&flagsByID[c.Id] != 0
	}
	return holds != c.Inverse
}

func (m *model) allHold(e *modelEntity, list []Condition) bool {
	return !slices.ContainsFunc(list, func(c Condition) bool { return !m.holds(e, c) })
}

func (m *model) faults(list []Condition) bool {
	return slices.ContainsFunc(list, func(c Condition) bool { return m.world.judgements[c.Id] == Faulted || m.faults(c.Conditions) })
}

func (m *model) spawn(handle schema.Entity, stats map[string]float64, own []string) {
	e := &modelEntity{handle: handle, spawned: m.now, stored: map[string]float64{}, keyed: map[schema.Asset]Modifier{}, tags: map[string]bool{}}
	m.entities[handle] = e
	for stat, def := range m.defs.Stats {
		e.stored[stat] = millionths(def.InitialValue)
	}
	for stat, value := range stats {
		e.stored[stat] = millionths(value)
	}
	for _, tag := range own {
		e.tags[tag] = true
	}
	m.clamp(e)
	m.checkDeath(e, 0, "", "")
}

func (m *model) revive(e *modelEntity) {
	e.death = nil
	for stat, def := range m.defs.Stats {
		low, high := m.bounds(e, stat)
		baseLow, baseHigh := m.bounds(&modelEntity{}, stat)
		e.stored[stat] = min(max(min(max(millionths(def.InitialValue), baseLow), baseHigh), low), high)
		if def.ResetType == ResetMaxValue && def.Max != nil || stat == "Health" && e.stored[stat] <= baseLow {
			e.stored[stat] = high
		}
	}
	m.log(e.handle, "revived")
}

func (m *model) regenerate() {
	for _, handle := range sorted(m.entities) {
		e := m.entities[handle]
		for _, stat := range alphabetically(m.defs.Stats) {
			for _, r := range m.defs.Stats[stat].Regenerating {
				for range m.regenerationsDue(e, r) {
					if e.death == nil && !m.faults(r.Conditions) && m.allHold(e, r.Conditions) {
						m.regenerateOnce(e, stat, r)
					}
				}
			}
		}
	}
}

func (m *model) regenerationsDue(e *modelEntity, r Regeneration) (due int) {
	age, ms := m.now-e.spawned, millis(r.Interval)
	if ms == 0 {
		return int(min(age, 1))
	}
	for k := max(1, (age-2)*1000/m.rate/ms); m.ticks(k*ms) <= age; k++ {
		if m.ticks(k*ms) == age {
			due++
		}
	}
	return due
}

func (m *model) regenerateOnce(e *modelEntity, stat string, r Regeneration) {
	before, amount := e.stored[stat], millionths(r.Amount)
	if r.RegenType == RegenPercentage {
		_, high := m.bounds(e, stat)
		amount = math.Round(high * r.Amount)
	}
	e.stored[stat] += amount
	if r.ClampAtZero && amount < 0 && e.stored[stat] < 0 {
		e.stored[stat] = min(before, 0)
	}
	m.clamp(e)
	m.checkDeath(e, 0, "", "")
}
