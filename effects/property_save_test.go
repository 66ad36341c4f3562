package effects_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
)

func segmentsOf(t failer, s *Snapshot) (segments [][]byte) {
	t.Helper()
	check(t, s.Encode(func(segment []byte) error {
		segments = append(segments, slices.Clone(segment))
		return nil
	}))
	return segments
}

func loaded(t failer, s *Snapshot, catalog *Catalog, config Config) *Engine {
	t.Helper()
	config.StartTick = s.Tick()
	g, err := New(catalog, config)
	check(t, err)
	for _, segment := range segmentsOf(t, s) {
		check(t, g.Load(segment))
	}
	return g
}

func snapshotOf(t failer, g *Engine) *Snapshot {
	t.Helper()
	s, err := g.Snapshot()
	check(t, err)
	return s
}

// heldSnapshot is encoded only after the engine has run on. Want is from a twin that was encoded at once.
type heldSnapshot struct {
	*Snapshot
	want [][]byte
}

// saveAndLoad replaces the quiet engine by way of a snapshot, and holds another back.
func (r *trial) saveAndLoad() {
	r.checkSnapshot()
	if r.oneIn(2) {
		was := r.quiet.Counts()
		r.quiet = loaded(r, snapshotOf(r, r.quiet), pick(r.dice, r.catalogs[:]...), r.config)
		r.quiet.SetHooks(r.quietHooks)
		was.Visits = 0
		r.equal("counts after a load", r.quiet.Counts(), was)
	}
	g := pick(r.dice, r.watched, r.quiet)
	r.held = &heldSnapshot{snapshotOf(r, g), segmentsOf(r, snapshotOf(r, g))}
}

func (r *trial) checkSnapshot() {
	if r.held != nil {
		r.equal("a snapshot that was encoded late is the same", slices.EqualFunc(segmentsOf(r, r.held.Snapshot), r.held.want, slices.Equal), true)
		r.held = nil
	}
}

// restoreInPlace must change nothing and fire no hook, in any part of a tick.
func (r *trial) restoreInPlace(target schema.Entity) {
	g := pick(r.dice, r.watched, r.quiet)
	record, err := pick(r.dice, r.watched, r.quiet).AppendRecord(nil, target)
	if r.equal("there is a record", err == nil, g.Has(target)); err == nil {
		check(r, g.Restore(target, record))
	}
}

// checkMarks checks that nothing shown of an entity has changed without a mark, other than by the passing of time.
func (r *trial) checkMarks() {
	for i, g := range []*Engine{r.watched, r.quiet} {
		seen := map[schema.Entity]string{}
		for _, e := range r.handles {
			if seen[e] = appearance(g, e); seen[e] != r.seen[i][e] && g.Has(e) && !g.Changes().Has(e) {
				r.Fatalf("%v changed without a mark:\n was %s\n now %s", e, r.seen[i][e], seen[e])
			}
		}
		r.seen[i] = seen
		g.ForgetChanges()
	}
}

func appearance(g *Engine, e schema.Entity) string {
	if !g.Has(e) {
		return ""
	}
	var b strings.Builder
	for _, value := range g.Stats(e, false) {
		fmt.Fprint(&b, value)
	}
	for _, in := range g.AppendInstances(nil, e) {
		// A caster's going is no change to the entity.
		if in.Caster = schema.Nobody; !in.Infinite {
			in.TicksLeft += int64(g.Now())
		}
		fmt.Fprint(&b, in)
	}
	death, dead := g.Death(e)
	fmt.Fprint(&b, g.Model(e), g.Movement(e), death, dead)
	return b.String()
}
