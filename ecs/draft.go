package ecs

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/modhost/modhost/schema"
)

// draft is what a world made by [World.Draft] remembers until it is adopted. The
// draft shares the owners and the unchanged types of the world that it came from,
// and so only reads what never changes in them: every write waits for Adopt.
type draft struct {
	// types and owners are how many the world had.
	types, owners int
	// previous holds the owners' types that are declared, and dormant those that no longer are.
	previous, dormant map[typeKey]*Type
	// unused marks those of previous that had no values, wherever a dormant one might be chosen instead.
	unused       map[*Type]bool
	ownersByName map[string]*Owner
	// late holds the host's systems and groups that were added after some owner's.
	late []node

	terms        map[*Owner]terms
	replacements []replacement
	resources    []Value
	queries      []*Query
	// keyed holds the tables that the world had.
	keyed []*RawTable
	// changes is filled in by Adopt.
	changes []Change
}

type typeKey struct {
	name string
	role Role
}

// replacement is a type whose definition has changed.
type replacement struct {
	was, now  *Type
	migration *schema.Migration
	discards  []string
}

// Draft returns a world with the host's types and systems, and no entities, in
// which owners declare theirs afresh. Filling it in and starting it may happen on
// another goroutine while w runs. [World.Adopt] then makes w run it.
func (w *World) Draft() *World {
	d := &draft{
		types: len(w.types), owners: len(w.owners),
		previous: map[typeKey]*Type{}, dormant: map[typeKey]*Type{}, ownersByName: map[string]*Owner{}, terms: map[*Owner]terms{},
	}
	next := &World{options: w.options, NonTicking: w.NonTicking, draft: d, types: slices.Clone(w.types), owners: slices.Clone(w.owners)}
	d.keyed, next.keyed = slices.Clone(w.keyed), w.hostTables()
	next.schedule.init()
	next.spatial.position = w.spatial.position
	next.typesByName = maps.Clone(w.typesByName)
	for _, typ := range w.types {
		switch key := (typeKey{typ.name, typ.role}); {
		case typ.owner == nil || !typ.owner.limited():
		case w.typesByName[typ.name] == typ:
			d.previous[key] = typ
			delete(next.typesByName, typ.name)
		default:
			d.dormant[key] = typ
		}
	}
	d.noteUnused(w)
	for _, o := range w.owners[1:] {
		d.ownersByName[o.Name] = o
	}
	for _, n := range w.nodes {
		if n.work != nil {
			_ = next.AddPhase(n.name, n.work) // its name was free in w
		} else if !n.outermost && !n.owned && n.late {
			d.late = append(d.late, n)
		} else if !n.outermost && !n.owned {
			next.readd(n)
		}
	}
	return next
}

func (d *draft) noteUnused(w *World) {
	rivalled := map[typeKey]bool{}
	for _, typ := range d.dormant {
		rivalled[typeKey{typ.owner.Name, typ.role}] = true
	}
	d.unused = map[*Type]bool{}
	for _, typ := range d.previous {
		d.unused[typ] = rivalled[typeKey{typ.owner.Name, typ.role}] && w.valuesOf(typ) == 0
	}
}

// readd repeats one of the host's declarations, which cannot fail: no owner's names are like the host's.
func (w *World) readd(n node) {
	if n.system != nil {
		_ = w.AddSystem(n.system.System)
	} else {
		_ = w.AddGroup(Group{Name: n.name, Group: n.group, Before: n.before, After: n.after})
	}
	w.nodes[len(w.nodes)-1].late = n.late
}

// redefine returns the type that the world already has, if nothing about it has changed. Otherwise it registers t.
func (w *World) redefine(t *Type) (*Type, error) {
	if w.typesByName[t.name] != nil {
		return t, w.register(t)
	}
	switch was := w.draft.takePredecessor(t); {
	case was == nil:
	case was.sameAs(t):
		w.typesByName[was.name] = was
		return was, nil
	default:
		w.draft.replace(was, t)
	}
	return t, w.register(t)
}

// takePredecessor returns the type whose data t inherits, or nil.
func (d *draft) takePredecessor(t *Type) *Type {
	present, former := typeKey{t.name, t.role}, typeKey{t.former, t.role}
	renamed := d.previous[former]
	if d.unused[renamed] { // as after going back to a version from before the rename
		renamed = cmp.Or(d.dormant[present], renamed)
	}
	was := cmp.Or(d.previous[present], renamed, d.dormant[present], d.dormant[former])
	if was == nil || was.owner != t.owner {
		return nil
	}
	delete(d.previous, typeKey{was.name, was.role})
	delete(d.dormant, typeKey{was.name, was.role})
	return was
}

func (t *Type) sameAs(other *Type) bool {
	return t.schema != nil && t.name == other.name && t.readOnly == other.readOnly && t.cancellable == other.cancellable && t.size == other.size &&
		t.schema.Handling == other.schema.Handling && slices.Equal(t.schema.Fields, other.schema.Fields) && t.schema.Equal(t.schema.Default, other.schema.Default)
}

func (d *draft) replace(was, now *Type) {
	d.replacements = append(d.replacements, replacement{was, now, schema.NewMigration(was.schema, now.schema, now.renames), now.discards})
}

// Adopt makes the world run a draft of it that has been started, between ticks.
// Entities, resources and delayed events stay, and migrate where their types have
// changed, as do packed entities. A change that would lose data is an error; see
// [schema.Migration.Check]. The data of a type that is no longer declared is kept for its return.
// Disabled owners run again, and start-up systems with new names run on the next
// tick. After an error nothing has changed. The draft is of no further use, but for [World.Changes].
func (w *World) Adopt(next *World) error {
	d := next.draft
	if !next.started || d.types != len(w.types) || d.owners != len(w.owners) {
		return errors.New("the draft was not started, or the world has gained types or owners since it was made")
	}
	w.Settle()
	refusal := errors.Join(w.review(next), w.checkGrowth(d))
	plan, err := w.planTables(next.keyed, w.keyed, func(o *Owner) int64 { return d.terms[o].limits.Bytes })
	if err := errors.Join(refusal, err); err != nil {
		return err
	}
	w.followPlan(plan)
	d.changes = append(d.changes, plan.changes...)

	previous := w.systems
	w.types, w.typesByName, w.owners, w.schedule = next.types, next.typesByName, next.owners, next.schedule
	for _, o := range w.owners[1:] {
		o.terms, o.disabled = terms{limits: o.limits}, false
		if renewed, ok := d.terms[o]; ok {
			o.terms = renewed
		}
	}
	w.carryOver(d)
	for _, q := range d.queries {
		q.world = w
	}
	w.ticks, w.spare, w.headroom = nil, nil, 0
	w.install()
	w.keepPlaceInHistory(previous)
	return nil
}

func (w *World) carryOver(d *draft) {
	w.timers.unreviewed = true
	for _, r := range d.replacements {
		w.replaceType(r)
	}
	for _, v := range d.resources {
		w.Set(v)
	}
}

func (t *Type) atDefault() bool { return t.schema.Equal(t.bytes(t.value), t.schema.Default) }

// retired takes the place of a type that was replaced, so that ids stay unique and nothing keeps the type.
var retired = &Type{name: "a type that a reload has replaced", role: RoleAction}

func (w *World) replaceType(r replacement) {
	was, now := r.was, r.now
	for _, t := range was.tables {
		w.replaceColumn(t, r)
	}
	now.tables, was.tables, was.columns = was.tables, nil, nil
	if was.role == RoleResource && !was.atDefault() {
		r.migration.Apply(now.bytes(now.value), was.bytes(was.value))
	}
	if was.role == RoleEvent {
		w.timers.migrate(r)
	}
	w.ledger.migrate(r)
	if was.tracker != nil {
		w.types[was.tracker.history.id] = retired
	}
	w.types[was.id], was.role = retired, retired.role
	w.dropEdges()
}

func (w *World) replaceColumn(t *table, r replacement) {
	delete(w.tablesByKey, tableKey(t.types))
	w.allocated -= cap(t.entities) * t.rowBytes
	rows := Chunk{table: t, to: len(t.entities)}
	before, _, _ := rows.ColumnBytes(r.was)
	t.removeColumn(r.was)
	if r.was.tracker != nil {
		t.removeColumn(r.was.tracker.history)
	}
	t.addColumn(r.now)
	if r.now.tracker != nil {
		r.now.tracker.addHistory(t)
	}
	if after, _, _ := rows.ColumnBytes(r.now); len(after) > 0 {
		r.migration.Apply(after, before)
	}
	t.types[slices.Index(t.types, r.was)] = r.now
	slices.SortFunc(t.types, byID)
	w.allocated += cap(t.entities) * t.rowBytes
	w.tablesByKey[tableKey(t.types)] = t
}

// keepPlaceInHistory lets a system that asks what has changed carry on from where its namesake was.
func (w *World) keepPlaceInHistory(previous []*system) {
	for _, was := range previous {
		i, kept := w.nodesByName[was.Name]
		if !kept || w.nodes[i].system == nil {
			continue
		}
		for j := range w.nodes[i].system.changes {
			now := &w.nodes[i].system.changes[j]
			if k := slices.IndexFunc(was.changes, func(c changeFilter) bool { return c.tracker == now.tracker }); k >= 0 {
				*now = was.changes[k]
			}
		}
	}
}
