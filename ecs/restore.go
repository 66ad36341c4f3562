package ecs

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// RestoreOptions adjust [World.Restore]. The zero value is ready to use.
type RestoreOptions struct {
	// Keep lists resources that keep their present values, such as settings.
	Keep []*Type
	// Renewed reports whether an owner's code has changed since the image was captured. Such an owner is treated as by
	// [World.Adopt]: it runs again if it was disabled, and its start-up systems that failed get another turn.
	Renewed func(owner string) bool
	// Room, unless it is 0, bounds the bytes that the image may ask for without holding them, such as for values
	// that are not saved: for each of today's owners, and for all the others together. Indexes may take as much again.
	Room int64
}

// restoration is a world on its way to an image. It first holds the image's data under the image's
// own types, where those differ from today's, and then migrates as it would to adopt a draft.
type restoration struct {
	*World
	image *Image
	// owners and types are by their places in the image.
	owners []*Owner
	types  []*Type
	// declared holds the types that were not dormant in the image.
	declared map[string]*Type
	changes  *draft
	// present counts today's owners, whose ids come before those that only the image has.
	present uint32
}

// Restore makes a world that has its types and systems, and has run no tick, go on from an image. What it holds
// already is replaced. Data migrates by name under the rules of [World.Adopt], and the result says how. That of types
// which are not defined is kept for their return. Observers are told nothing, and start-up systems that have run do
// not run again; the hooks of [World.Watch] hear [ReasonUnload] and [ReasonLoad]. After an error, discard the world.
func (w *World) Restore(im *Image, options RestoreOptions) ([]Change, error) {
	if w.now > 0 || w.restored {
		return nil, errors.New("only a world that has run no tick can be restored, and only once")
	}
	if err := w.Start(); err != nil {
		return nil, err
	}
	im.pack()
	r := &restoration{World: w, image: im, present: uint32(len(w.owners)), declared: map[string]*Type{}, changes: &draft{
		previous: map[typeKey]*Type{}, dormant: map[typeKey]*Type{}, unused: map[*Type]bool{}, terms: map[*Owner]terms{},
	}}
	for _, typ := range options.Keep {
		r.changes.resources = append(r.changes.resources, typ.ValueBytes(typ.bytes(typ.value)))
	}
	w.tellHooks(ReasonUnload)
	w.empty()
	w.restored, w.now = true, im.index.Tick
	for _, step := range []func() error{r.matchOwners, r.matchTypes, func() error { return r.checkRoom(options.Room) }, r.fillTables} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.fillSlots()
	r.fillValues()
	r.fillLedger()
	r.resumeSystems(options.Renewed)
	if err := w.Check(); err != nil {
		return nil, fmt.Errorf("the saved entities are damaged: %w", err)
	}
	if err := r.migrate(); err != nil {
		return nil, err
	}
	w.tellHooks(ReasonLoad)
	return r.changes.changes, nil
}

func (w *World) tellHooks(reason Reason) {
	for _, t := range w.tables {
		for _, typ := range t.watched {
			for i := 0; typ.hook != nil && i < len(t.entities); i++ {
				typ.hook(t.entities[i], reason)
			}
		}
	}
}

// empty drops the entities, tables and events of a world that has run no tick.
func (w *World) empty() {
	for _, t := range w.tables {
		t.id = nowhere // which tells bundles to look again
	}
	for _, q := range w.earlyQueries {
		q.tables, q.matches = nil, nil
		q.seen.Store(0)
	}
	for _, typ := range w.types {
		typ.tables, typ.columns = nil, nil
	}
	for _, c := range w.pending {
		c.filling.reset()
	}
	for _, o := range w.owners {
		o.entities, o.archetypes, o.timerBytes, o.promised = 0, 0, 0, 0
	}
	w.entities, w.storage, w.timers, w.ledger = entities{}, storage{}, timers{}, ledger{}
	w.pending, w.held, w.earlyQueries, w.headroom = nil, nil, nil, 0
	w.storage.init()
}

func (r *restoration) matchOwners() error {
	byName := map[string]*Owner{}
	for _, o := range r.World.owners {
		byName[o.Name] = o
	}
	unlimited := Limits{Bytes: math.MaxInt64}
	for _, described := range r.image.index.Owners {
		o := byName[described.Name]
		if o == nil {
			var err error
			if o, err = r.NewOwner(described.Name, unlimited, nil); err != nil {
				return err
			}
		}
		r.owners, r.changes.terms[o] = append(r.owners, o), o.terms
	}
	r.changes.terms[r.owners[0]] = terms{limits: unlimited}
	return nil
}

// matchTypes finds, for each of the image's types, today's if that is the same. Otherwise it adds the image's, with no name in the world.
func (r *restoration) matchTypes() error {
	d, places, counts := r.changes, map[*Type]int{}, r.image.Types()
	for i, described := range r.image.index.Types {
		was := &Type{name: described.Name, role: described.Role, owner: r.owners[described.Owner]}
		if was.defaults = was.newRows(1); described.Schema != nil {
			was = newType(TypeSpec{
				Schema: described.Schema, Role: was.role, Owner: was.owner, ReadOnly: described.ReadOnly, Cancellable: described.Cancellable,
			})
		}
		candidates := d.previous
		if described.Dormant {
			candidates = d.dormant
		}
		r.types, places[was], candidates[typeKey{was.name, was.role}] = append(r.types, was), i, was
		d.unused[was] = counts[i].Count == 0
	}
	for now := range r.Types() {
		switch was := d.takePredecessor(now); {
		case was == nil:
		case now.schema == nil && saved(was.schema) && was.size > 0 && !d.unused[was]:
			return fmt.Errorf("%s now holds pointers, so its saved values would be lost; change it back, or give it a new name", now.name)
		case now.schema == nil || was.sameAs(now):
			r.types[places[was]] = now
		default:
			if was.schema == nil {
				was.schema = was.packedSchema()
			}
			d.replace(was, now)
		}
	}
	for i, typ := range r.types {
		if typ.rank = i + 1; !r.image.index.Types[i].Dormant {
			r.declared[typ.name] = typ
		}
		if r.typesByName[typ.name] != typ {
			if err := r.enrol(typ); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *restoration) fillTables() error {
	id := uint32(emptyTable)
	for described, columns := range r.image.eachTable {
		types := make([]*Type, len(columns))
		for i, c := range columns {
			types[i] = r.types[c.typ]
		}
		slices.SortFunc(types, byID)
		t := r.tableOf(types)
		if t.id != id {
			return errors.New("the saved entities are damaged: an archetype is there twice")
		}
		if id++; t.maker != nil {
			t.maker.archetypes--
			t.maker = r.owners[described.Maker]
			t.maker.archetypes++
		}
		r.resize(t, described.Rows)
		t.entities, t.peak = t.entities[:described.Rows], described.Rows
		for _, c := range columns {
			switch typ := r.types[c.typ]; {
			case len(c.values) > 0:
				copy(t.rowsOf(typ), c.values)
			case typ.size > 0 && described.Rows > 0:
				typ.kernel.repeat(typ, t.column(typ).data, typ.defaults, described.Rows)
			}
			if tr := r.types[c.typ].tracker; tr != nil {
				copy(t.rowsOf(tr.history), c.history)
			}
		}
	}
	return nil
}

func (r *restoration) fillSlots() {
	x := &r.image.index
	r.slots, r.free = slices.Clone(r.image.slots), x.Free
	for i := range r.slots {
		s := &r.slots[i]
		owner := r.owners[s.owner()]
		s.home = s.table()<<ownerBits | owner.id
		if s.table() != nowhere {
			r.tables[s.table()].entities[s.row] = Entity(s.generation)<<32 | Entity(i)
			r.live++
		}
		if s.table() != nowhere || s.parked() {
			owner.entities++
		}
	}
	for i, gone := range x.Removals {
		r.removals[i] = removal{entity: gone.Entity, tick: gone.Tick, system: &gone.System, reason: gone.Reason}
	}
	r.removed = uint64(len(x.Removals))
}

func (r *restoration) fillValues() {
	for _, changed := range r.changes.replacements {
		changed.now.resetSaved()
	}
	for i, typ := range r.types {
		described := &r.image.index.Types[i]
		if typ.resetSaved(); described.Value != nil {
			copy(typ.bytes(typ.value), described.Value)
		}
		if h := described.History; h != nil && typ.tracker != nil {
			typ.tracker.scans, typ.tracker.lastChange = h.Scans, h.LastChange
		}
	}
	for t, value := range r.image.eachTimer {
		typ := r.types[t.Type]
		r.timers.add(r.now, t.Due-r.now, typ, t.To, typ.ValueBytes(value).data, r.owners[t.Sender])
	}
}

// resetSaved gives a resource its default, unless it is one that no image holds.
func (t *Type) resetSaved() {
	if t.role == RoleResource && saved(t.schema) {
		t.copy(t.value, t.defaults)
	}
}

func (r *restoration) resumeSystems(renewed func(owner string) bool) {
	x := &r.image.index
	same := func(o *Owner) bool { return renewed == nil || !renewed(o.Name) }
	for i, o := range r.owners {
		o.disabled = x.Owners[i].Disabled && same(o)
	}
	for _, name := range x.StartedUp {
		r.startedUp[name] = true
	}
	for _, described := range x.Systems {
		i, kept := r.nodesByName[described.Name]
		if !kept || r.nodes[i].system == nil {
			continue
		}
		s := r.nodes[i].system
		s.gathered.deliveredOn, s.gathered.deliveries = r.now, described.Deliveries
		for j, c := range s.changes {
			if at := slices.Index(r.types, c.typ); at >= 0 && x.Types[at].History != nil {
				s.changes[j].since = described.Since[at]
			}
		}
		for _, st := range r.startup {
			st.systems = slices.DeleteFunc(st.systems, func(other *system) bool { return other == s && described.Missed && same(s.Owner) })
		}
	}
}

func (r *restoration) migrate() error {
	today := &World{draft: r.changes, typesByName: r.typesByName}
	r.typesByName = r.declared
	err := errors.Join(r.review(today), r.checkGrowth(r.changes))
	if r.typesByName = today.typesByName; err != nil {
		return err
	}
	r.carryOver(r.changes)
	for _, t := range r.tables {
		t.listWatched()
	}
	for _, typ := range r.World.types {
		typ.touch()
	}
	r.headroom = 0
	return nil
}
