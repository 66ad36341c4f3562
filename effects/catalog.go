package effects

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
	"github.com/modhost/modhost/tags/diagnose"
)

// Catalog holds compiled definitions. It never changes, so engines can share one.
type Catalog struct {
	defs                  Definitions
	registry              *tags.Registry
	effects               table[effect]
	stats                 table[stat]
	causes                table[cause]
	customs               table[CustomCondition]
	health                *stat
	allStats, sharedStats []*stat
	// initial holds the initial value of each stat but Health.
	initial []StatRecord
	// tested holds the tags that built-in conditions ask after.
	tested tags.Set
	// regenerates is set if any stat does. The restless ones do from their initial value.
	regenerates bool
	restless    []*stat
	// regenAsks is set if a regeneration has a custom condition.
	regenAsks bool
	regenLoad uint64
}

// named is what every compiled asset starts with.
type named struct {
	id    string
	asset schema.Asset
	index int
}

// table holds the assets of one kind, in the order of their ids, so that two
// assets keep their order whatever else is loaded.
type table[T any] struct {
	kind    tags.Kind
	names   []named
	items   []T
	byAsset map[schema.Asset]int
}

func newTable[T, D any](report *diagnose.Report, kind tags.Kind, defs map[string]D) table[T] {
	t := table[T]{kind: kind, items: make([]T, len(defs)), byAsset: make(map[schema.Asset]int, len(defs))}
	ids := diagnose.IDs(report, kind, defs)
	slices.SortFunc(ids, alphabetical)
	for i, id := range ids {
		t.names = append(t.names, named{id, schema.AssetOf(id), i})
		t.byAsset[schema.AssetOf(id)] = i
	}
	return t
}

func (t *table[T]) find(asset schema.Asset) *T {
	if i, known := t.byAsset[asset]; known {
		return &t.items[i]
	}
	return nil
}

func (t *table[T]) ids(yield func(string) bool) {
	for _, name := range t.names {
		if !yield(name.id) {
			return
		}
	}
}

// resolve finds an asset that a definition names, or reports it and returns nil.
func (t *table[T]) resolve(id string, at diagnose.Place) *T {
	item := t.find(schema.AssetOf(id))
	if id == "" {
		at.Errorf("the id of a %s is needed here", t.kind)
	} else if item == nil {
		at.Errorf("%s", at.Unknown(t.kind, id, t.ids))
	}
	return item
}

func (t *table[T]) idOf(asset schema.Asset) string {
	if i, known := t.byAsset[asset]; known {
		return t.names[i].id
	}
	return ""
}

// NewCatalog compiles defs, adding their tags to the registry, and lists every
// problem. The catalog is nil if any problem is not a warning.
func NewCatalog(defs Definitions, registry *tags.Registry) (*Catalog, []Problem) {
	stats := map[string]StatDefinition{healthID: {InitialValue: 100, Max: new(100.0)}}
	maps.Copy(stats, defs.Stats)
	defs.Stats = stats
	report := &diagnose.Report{}
	c := &Catalog{
		defs: defs, registry: registry,
		effects: newTable[effect](report, KindEffect, defs.Effects),
		stats:   newTable[stat](report, KindStat, defs.Stats),
		causes:  newTable[cause](report, KindCause, defs.Causes),
		customs: newTable[CustomCondition](report, KindCondition, defs.Conditions),
	}
	c.compileCustomConditions(report)
	c.compileCauses(report)
	c.compileStats(report)
	for _, id := range diagnose.IDs(report, KindModel, defs.Models) {
		checkModel(defs.Models[id], report.In(KindModel, id))
	}
	for i, name := range c.effects.names {
		at := report.In(KindEffect, name.id)
		if i == math.MaxUint16 { // an index is 16 bits, with one value to spare
			at.Errorf("there are more than %d effects; load fewer", math.MaxUint16)
		}
		c.effects.items[i] = c.compileEffect(name, defs.Effects[name.id], at)
	}
	if report.Failed {
		return nil, report.Problems
	}
	return c, report.Problems
}

// Definitions returns what the catalog was built from, presentation included. Do not change it.
func (c *Catalog) Definitions() Definitions { return c.defs }

// Registry returns the registry that the catalog was built with.
func (c *Catalog) Registry() *tags.Registry { return c.registry }

// ID returns the id of an effect, stat, cause or custom condition, or "" if it is unknown.
func (c *Catalog) ID(kind tags.Kind, asset schema.Asset) string {
	switch kind {
	case KindEffect:
		return c.effects.idOf(asset)
	case KindStat:
		return c.stats.idOf(asset)
	case KindCause:
		return c.causes.idOf(asset)
	case KindCondition:
		return c.customs.idOf(asset)
	}
	return ""
}

func (c *Catalog) tagSet(t tags.Tags, at diagnose.Place) *tags.Set {
	set, err := c.registry.NewSet(t)
	at.Check(err)
	return set
}

func (c *Catalog) tag(name string, at diagnose.Place) tags.Tag {
	tag, err := c.registry.GetOrCreate(name)
	at.Check(err)
	return tag
}

func (c *Catalog) tagList(names []string, at diagnose.Place) []tags.Tag {
	var list []tags.Tag
	for i, name := range names {
		list = append(list, c.tag(name, at.Item(i)))
	}
	return list
}

// inRange returns x, or reports it and returns the nearest valid number.
func inRange(x, low, high float64, at diagnose.Place) float64 {
	if within(x, low, high) {
		return x
	}
	at.Errorf("%g is out of range; use a number from %g to %g", x, low, high)
	if x > high {
		return high
	}
	return low
}

func amountAt(x float64, at diagnose.Place) float64 { return inRange(x, -MaxValue, MaxValue, at) }

func millisAt(seconds float64, at diagnose.Place) uint64 {
	return toMillis(inRange(seconds, 0, MaxSeconds, at))
}

type enum interface {
	~string
	Values() []string
}

// choice returns v, or the fallback if v is empty.
func choice[E enum](v, fallback E, at diagnose.Place) E {
	if slices.Contains(v.Values(), string(v)) {
		return v
	}
	if v != "" {
		at.Errorf("unknown value %q; use one of %s", string(v), strings.Join(v.Values(), ", "))
	}
	return fallback
}

func sortedKeys[T any](m map[string]T) []string { return slices.SortedFunc(maps.Keys(m), alphabetical) }

// alphabetical puts "acid" before "Fire", as a modder would. Letter case only breaks ties.
func alphabetical(a, b string) int {
	return cmp.Or(strings.Compare(strings.ToLower(a), strings.ToLower(b)), strings.Compare(a, b))
}
