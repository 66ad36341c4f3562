package effects

import (
	"cmp"
	"maps"
	"slices"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

// dormant is what an entity holds of effects and stats that the catalog lacks.
// It is replaced and never changed, so that a snapshot can share it.
type dormant struct {
	instances []dormantInstance // oldest first
	stats     []StatRecord      // by id
	modifiers []ModifierRecord  // by key
}

type dormantInstance struct {
	InstanceRecord
	// older counts the entity's other instances that are awake and older, so that this one wakes in its place.
	older int
}

func (d *dormant) size() int {
	if d == nil {
		return 0
	}
	return len(d.instances) + len(d.stats) + len(d.modifiers)
}

func (e *entity) dormant() *dormant {
	if e.extra == nil {
		return nil
	}
	return e.extra.dormant
}

func (e *entity) setDormant(d dormant) {
	if d.size() > 0 {
		e.extras().dormant = new(d)
	} else if e.extra != nil {
		e.extra.dormant = nil
	}
}

// dormantInstances and dormantModifiers count towards an entity's limits, so that there is room to wake.
func (e *entity) dormantInstances() int { return len(valueOr(e.dormant(), dormant{}).instances) }
func (e *entity) dormantModifiers() int { return len(valueOr(e.dormant(), dormant{}).modifiers) }

func without[T any](list []T, drop func(T) bool) []T {
	if !slices.ContainsFunc(list, drop) {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), drop)
}

func (e *entity) dropDormantInstances() {
	if d := e.dormant(); d != nil && len(d.instances) > 0 {
		e.setDormant(dormant{nil, d.stats, d.modifiers})
	}
}

func (e *entity) dropDormantModifier(key schema.Asset) {
	if d := e.dormant(); d != nil && len(d.modifiers) > 0 {
		e.setDormant(dormant{d.instances, d.stats, without(d.modifiers, func(m ModifierRecord) bool { return m.Key == key })})
	}
}

// dropEnded closes the gaps that ended instances have left.
func (e *entity) dropEnded() {
	hasEnded := func(in instance) bool { return in.state&ended != 0 }
	if d := e.dormant(); d != nil && len(d.instances) > 0 && slices.ContainsFunc(e.instances, hasEnded) {
		moved, seen, gaps := slices.Clone(d.instances), 0, 0
		for i := range moved {
			for ; seen < moved[i].older; seen++ {
				gaps += int(bit(hasEnded(e.instances[seen]), 1))
			}
			moved[i].older -= gaps
		}
		e.setDormant(dormant{moved, d.stats, d.modifiers})
	}
	e.instances = slices.DeleteFunc(e.instances, hasEnded)
}

// Dormant counts what entities hold of an effect or a stat that the catalog lacks.
type Dormant struct {
	// Kind is KindEffect or KindStat.
	Kind tags.Kind
	ID   string
	// Count is the instances of an effect, or the values and keyed modifiers of a stat.
	Count int
}

// Dormant lists the dormant data, by kind and id. It looks at every entity.
func (g *Engine) Dormant() []Dormant {
	counts := map[Dormant]int{}
	for handle := range g.Entities() {
		d := valueOr(g.find(handle).dormant(), dormant{})
		for _, in := range d.instances {
			counts[Dormant{Kind: KindEffect, ID: in.Effect}]++
		}
		for _, v := range d.stats {
			counts[Dormant{Kind: KindStat, ID: v.Stat}]++
		}
		for _, m := range d.modifiers {
			counts[Dormant{Kind: KindStat, ID: m.Stat}]++
		}
	}
	list := slices.SortedFunc(maps.Keys(counts), func(a, b Dormant) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), alphabetical(a.ID, b.ID)) })
	for i := range list {
		list[i].Count = counts[list[i]]
	}
	return list
}

// Purge drops for good the dormant data whose kind and id are chosen, and returns how much that was.
func (g *Engine) Purge(chosen func(kind tags.Kind, id string) bool) (purged int, err error) {
	if err := g.enter(); err != nil {
		return 0, err
	}
	defer g.leave()
	for handle := range g.Entities() {
		e := g.find(handle)
		if d := e.dormant(); d != nil {
			g.preserve(handle.Index())
			e.setDormant(dormant{
				without(d.instances, func(in dormantInstance) bool { return chosen(KindEffect, in.Effect) }),
				without(d.stats, func(v StatRecord) bool { return chosen(KindStat, v.Stat) }),
				without(d.modifiers, func(m ModifierRecord) bool { return chosen(KindStat, m.Stat) }),
			})
			purged += d.size() - e.dormant().size()
			g.recount(e.extra)
		}
	}
	return purged, nil
}
