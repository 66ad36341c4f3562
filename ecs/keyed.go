package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tables"
)

// TableSpec describes a table for [World.DefineTable].
type TableSpec struct {
	// Layout gives the name, which no other type may have.
	Layout *tables.Layout
	// These are as in [TypeSpec].
	Owner    *Owner
	ReadOnly bool
	Former   string
	Renames  map[string]string
	Discards []string
}

// RawTable is a table whose keys and rows are bytes; see package tables. [Table] is its typed form.
type RawTable struct {
	// typ stands for it in systems' declarations. It is nil for one that was saved, and that no owner has declared since.
	typ   *Type
	spec  TableSpec
	store *tables.Store
	// hasEntities repeats the layout's. bound is as for a [Type].
	hasEntities, bound bool
}

// Type lets a system name the table in its Uses.
func (t *RawTable) Type() *Type { return t.typ }

// Layout describes the keys and rows.
func (t *RawTable) Layout() *tables.Layout { return t.spec.Layout }

// Name is unique in the table's world.
func (t *RawTable) Name() string { return t.spec.Layout.Name() }

// Store holds the rows, for reading between ticks. A reload may replace it.
func (t *RawTable) Store() *tables.Store { return t.store }

// DefineTable adds a table.
func (w *World) DefineTable(spec TableSpec) (*RawTable, error) {
	handle := &schema.Schema{Name: spec.Layout.Name()}
	_ = handle.Check() // it has no fields
	typ, err := w.Define(TypeSpec{Schema: handle, Role: RoleTable, Owner: spec.Owner, ReadOnly: spec.ReadOnly, Former: spec.Former})
	if err != nil {
		return nil, err
	}
	t := &RawTable{typ: typ, spec: spec, store: &tables.Store{}, hasEntities: spec.Layout.HasEntities()}
	if w.draft != nil {
		if was := tableNamed(w.draft.keyed, t.Name()); was != nil && was.typ == typ && was.Layout().Same(spec.Layout) {
			t = was
		}
	}
	w.keyed = append(w.keyed, t)
	return t, nil
}

func tableNamed(all []*RawTable, name string) *RawTable {
	if i := slices.IndexFunc(all, func(t *RawTable) bool { return t.Name() == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// Table finds a declared table by name, or returns nil.
func (w *World) Table(name string) *RawTable {
	if t := tableNamed(w.keyed, name); t != nil && w.declares(t) {
		return t
	}
	return nil
}

func (w *World) declares(t *RawTable) bool { return t.typ != nil && w.typesByName[t.typ.name] == t.typ }

// Tables lists the tables by name, with those that are kept for an owner that no longer declares them.
func (w *World) Tables() []*RawTable {
	return slices.SortedFunc(slices.Values(w.keyed), func(a, b *RawTable) int { return cmp.Compare(a.Name(), b.Name()) })
}

// DropTable forgets a table that nothing declares.
func (w *World) DropTable(t *RawTable) {
	w.keyed = slices.DeleteFunc(w.keyed, func(other *RawTable) bool { return other == t && !w.declares(t) })
}

// PutRow stores a row at once, or deletes it if row is nil. Both are in their stored form.
func (w *World) PutRow(t *RawTable, key string, row []byte) {
	t.store.Put(key, row)
	w.headroom = 0
}

// SavedTable is a table as another world had it.
type SavedTable struct {
	Layout *tables.Layout
	Store  *tables.Store
}

// RestoreTables gives the world saved rows, in place of those of the tables that they were saved from. They
// migrate as for [World.Adopt], and those that nothing declares are kept. After an error nothing has changed.
func (w *World) RestoreTables(saved []SavedTable) ([]Change, error) {
	var former []*RawTable
	for _, s := range saved {
		former = append(former, &RawTable{spec: TableSpec{Layout: s.Layout}, store: s.Store})
	}
	w.measureBytes()
	declared := slices.DeleteFunc(slices.Clone(w.keyed), func(t *RawTable) bool { return !w.declares(t) })
	plan, err := w.planTables(declared, former, func(o *Owner) int64 { return o.limits.Bytes })
	if err == nil {
		w.followPlan(plan)
	}
	return plan.changes, err
}

// tablePlan is the tables that a world is to have, and the rows of each.
type tablePlan struct {
	tables  []*RawTable
	stores  []*tables.Store
	changes []Change
}

// planTables hands the rows of former tables on to declared ones. Owners' bytes must have been measured.
func (w *World) planTables(declared, former []*RawTable, limit func(*Owner) int64) (plan tablePlan, err error) {
	former = slices.Clone(former)
	for _, t := range declared {
		was, store := tableNamed(former, t.Name()), t.store
		if was == nil && tableNamed(declared, t.spec.Former) == nil {
			was = tableNamed(former, t.spec.Former)
		}
		if was != nil {
			former = slices.DeleteFunc(former, func(other *RawTable) bool { return other == was })
			var refusal error
			store, refusal = w.migrateTable(&plan, was, t, limit(t.typ.owner))
			err = errors.Join(err, refusal)
		}
		plan.tables, plan.stores = append(plan.tables, t), append(plan.stores, store)
	}
	for _, t := range former {
		if t.store.Len() > 0 || t.bound {
			plan.tables, plan.stores = append(plan.tables, t), append(plan.stores, t.store)
		}
		if t.store.Len() > 0 && w.declares(t) {
			plan.note(t, "no mod declares it, and its data is kept for its return")
		}
	}
	return plan, err
}

func (p *tablePlan) note(t *RawTable, text string) {
	p.changes = append(p.changes, Change{t.Name(), schema.Change{Text: text}})
}

func (w *World) migrateTable(plan *tablePlan, was, now *RawTable, limit int64) (*tables.Store, error) {
	if was.bound && was != now {
		return nil, fmt.Errorf("%s has changed, and the host program uses it; restart the program instead", was.Name())
	}
	o := now.typ.owner
	if w.declares(was) {
		o.bytes -= was.store.Weight()
	}
	terms := tables.Terms{Renames: now.spec.Renames, MostWeight: math.MaxInt64}
	terms.Discards, terms.Removed = now.spec.Discards, w.options.DropRemovedFields
	if o.limited() {
		terms.MostWeight = max(limit-o.bytes, was.store.Weight())
	}
	store, changes, err := tables.Migrate(was.store, was.Layout(), now.Layout(), terms)
	if errors.Is(err, tables.ErrTooLarge) {
		err = fmt.Errorf("%s has grown, and would take its mod past %d bytes; %w", now.Name(), limit, ErrStorage)
	}
	if err != nil {
		return nil, err
	}
	if o.bytes += store.Weight(); store.Len() > 0 && was.Name() != now.Name() {
		plan.note(now, "it takes over from "+was.Name())
	}
	for _, c := range changes {
		plan.changes = append(plan.changes, Change{now.Name(), c})
	}
	return store, nil
}

func (w *World) followPlan(plan tablePlan) {
	for i, t := range plan.tables {
		t.store = plan.stores[i]
	}
	w.keyed, w.headroom, w.heldView = plan.tables, 0, overlay{} // which may know tables that have been replaced
}

// hostTables returns those that a draft starts with.
func (w *World) hostTables() []*RawTable {
	return slices.DeleteFunc(slices.Clone(w.keyed), func(t *RawTable) bool { return t.typ == nil || t.typ.owner.limited() })
}

func (w *World) chargeTables() {
	for _, t := range w.keyed {
		if w.declares(t) {
			t.typ.owner.bytes += t.store.Weight()
		}
	}
}

func (w *World) hashTables() (sum uint64) {
	for _, t := range w.keyed {
		if t.store.Len() > 0 {
			sum += xxh3.HashStringSeed(t.Name(), t.store.Hash())
		}
	}
	return sum
}
