package ecs

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
)

// Image is a copy of all that decides what a world does next, with the schemas that describe it.
// [World.Capture] fills one, [Image.WriteTo] and [ParseImage] turn it to bytes and back, and [World.Restore] resumes it.
type Image struct {
	index imageIndex
	// slots also say which entity is in each row. Their tables are numbered as in the world, until pack has run.
	slots []slot
	// columns holds, for each table and each of its types, the values and then their history.
	columns []byte
	timers  []imageTimer
	values  []byte // of the timers, one after another

	// These are as the world had them, until pack has run.
	captured bool
	tableIDs []uint32
	removals []removal
}

// imageIndex is stored as JSON, so the names of its fields, and of a schema's, are part of the format.
// Owners and types are referred to by their places in it.
type imageIndex struct {
	Tick     uint64
	TickRate int
	Owners   []imageOwner
	Types    []imageType
	// Tables leaves out nowhere.
	Tables    []imageTable
	Systems   []imageSystem
	StartedUp []string
	// Removals are the recent ones, oldest first.
	Removals      []GoneError
	Slots, Timers int
	Free          uint32
	// Layouts and PackedHash are the ledger.
	Layouts    []imageLayout
	PackedHash uint64
}

type imageOwner struct {
	Name     string
	Disabled bool `json:",omitempty"`
}

type imageType struct {
	Name                           string
	Role                           Role
	Owner                          int
	ReadOnly, Cancellable, Dormant bool `json:",omitempty"`
	// Schema is nil for a Go type that holds pointers.
	Schema *schema.Schema
	// Value is that of a resource that is not at its default.
	Value   []byte        `json:",omitempty"`
	History *imageHistory `json:",omitempty"`
}

type imageHistory struct{ Scans, LastChange uint64 }

type imageTable struct {
	Types       []int
	Rows, Maker int
}

type imageSystem struct {
	Name string
	// Since is its place in the history of each type that it follows.
	Since      map[int]uint64 `json:",omitempty"`
	Deliveries uint64         `json:",omitempty"` // on this tick
	// Missed marks a start-up system that had its turn, and failed.
	Missed bool `json:",omitempty"`
}

type imageTimer struct {
	Due          uint64
	To           Entity
	Type, Sender uint32
}

// saved reports whether the values of a type with this schema outlast the process.
func saved(s *schema.Schema) bool { return s != nil && !s.Unsaved }

// sizes returns the bytes that an image holds for one value, and for its history.
func (t *imageType) sizes() (value, history int) {
	if !saved(t.Schema) {
		return 0, 0
	}
	if t.History != nil {
		history = int(historySize(uintptr(t.Schema.Size)))
	}
	return t.Schema.Size, history
}

// byRank orders types as they were defined, however many restores ago that was.
func byRank(a, b *Type) int {
	return cmp.Or(cmp.Compare(cmp.Or(a.rank, math.MaxInt), cmp.Or(b.rank, math.MaxInt)), byID(a, b))
}

// Capture settles the world and copies it, between ticks. It reuses the image's memory, and does little
// more than copy columns. The image shares nothing that changes, so another goroutine may then write it.
func (w *World) Capture(im *Image) {
	w.Settle()
	im.index = imageIndex{Tick: w.now, TickRate: w.options.TickRate, Free: w.free, StartedUp: slices.Sorted(maps.Keys(w.startedUp))}
	for _, o := range w.owners {
		im.index.Owners = append(im.index.Owners, imageOwner{o.Name, o.disabled})
	}
	types, numbers := im.captureTypes(w)
	im.captureTables(w, types, numbers)
	im.captureSystems(w, numbers)
	im.captureTimers(w, numbers)
	im.captureLedger(&w.ledger, numbers)
	im.slots = append(im.slots[:0], w.slots...)
	oldest := w.removed % recentRemovals
	im.removals = append(append(im.removals[:0], w.removals[oldest:]...), w.removals[:oldest]...)
	im.captured = true
}

// captureTypes returns the types that the image lists, and by id, their places in that list or -1.
func (im *Image) captureTypes(w *World) (types []*Type, numbers []int) {
	types = slices.DeleteFunc(slices.Clone(w.types), func(t *Type) bool { return t.owner == nil || t.role > RoleResource })
	slices.SortFunc(types, byRank)
	numbers = slices.Repeat([]int{-1}, len(w.types))
	for i, t := range types {
		numbers[t.id] = i
		described := imageType{Name: t.name, Role: t.role, Owner: int(t.owner.id), ReadOnly: t.readOnly, Cancellable: t.cancellable, Schema: t.schema}
		described.Dormant = w.typesByName[t.name] != t
		if t.role == RoleResource && saved(t.schema) && !t.atDefault() {
			described.Value = slices.Clone(t.bytes(t.value))
		}
		if t.tracker != nil && saved(t.schema) {
			described.History = &imageHistory{t.tracker.scans, t.tracker.lastChange}
		}
		im.index.Types = append(im.index.Types, described)
	}
	return types, numbers
}

func (im *Image) captureTables(w *World, types []*Type, numbers []int) {
	size := 0
	for _, t := range w.tables {
		size += len(t.entities) * (t.rowBytes - 8)
	}
	if cap(im.columns) < size {
		im.columns = make([]byte, 0, size+size/4)
	}
	im.columns, im.tableIDs = im.columns[:0], append(im.tableIDs[:0], nowhere)
	for _, t := range w.tables[emptyTable:] {
		described := imageTable{Types: make([]int, len(t.types)), Rows: len(t.entities), Maker: int(cmp.Or(t.maker, w.owners[0]).id)}
		for i, typ := range t.types {
			described.Types[i] = numbers[typ.id]
		}
		if slices.Contains(described.Types, -1) { // purged, and so empty
			im.tableIDs = append(im.tableIDs, nowhere)
			continue
		}
		slices.Sort(described.Types)
		im.index.Tables = append(im.index.Tables, described)
		im.tableIDs = append(im.tableIDs, uint32(len(im.index.Tables)))
		for _, number := range described.Types {
			if typ := types[number]; saved(typ.schema) {
				im.columns = append(im.columns, t.rowsOf(typ)...)
				if typ.tracker != nil {
					im.columns = append(im.columns, t.rowsOf(typ.tracker.history)...)
				}
			}
		}
	}
}

func (t *table) rowsOf(typ *Type) []byte {
	c := t.column(typ)
	return c.bytes(c.data, 0, len(t.entities))
}

func (im *Image) captureSystems(w *World, numbers []int) {
	for _, s := range w.systems {
		described := imageSystem{Name: s.Name}
		described.Missed = s.On.kind == onStartup && w.started && !w.startedUp[s.Name] &&
			!slices.ContainsFunc(w.startup, func(st *stage) bool { return slices.Contains(st.systems, s) })
		if s.gathered.deliveredOn == w.now {
			described.Deliveries = s.gathered.deliveries
		}
		if len(s.changes) > 0 {
			described.Since = map[int]uint64{}
		}
		for _, c := range s.changes {
			described.Since[numbers[c.typ.id]] = c.since
		}
		if described.Missed || described.Deliveries > 0 || described.Since != nil {
			im.index.Systems = append(im.index.Systems, described)
		}
	}
}

func (im *Image) captureTimers(w *World, numbers []int) {
	im.timers, im.values = im.timers[:0], im.values[:0]
	for _, due := range slices.Sorted(maps.Keys(w.timers.due)) {
		a := w.timers.due[due]
		for _, d := range a.events {
			im.timers = append(im.timers, imageTimer{due, d.to, uint32(numbers[d.typ.id]), d.sender.id})
			im.values = append(im.values, a.value(d)...)
		}
	}
}

// pack does what a capture has left for another goroutine.
func (im *Image) pack() {
	if !im.captured {
		return
	}
	im.captured, im.index.Slots, im.index.Timers = false, len(im.slots), len(im.timers)
	for i := range im.slots {
		s := &im.slots[i]
		s.home = im.tableIDs[s.table()]<<ownerBits | s.owner()
	}
	for _, r := range im.removals {
		if r.entity != Nobody {
			im.index.Removals = append(im.index.Removals, r.explain())
		}
	}
	for i := range im.index.Types {
		im.index.Types[i].Schema = withCanonicalDefault(im.index.Types[i].Schema)
	}
	im.eachValue((*schema.Schema).Canonicalize)
}

func withCanonicalDefault(s *schema.Schema) *schema.Schema {
	if s == nil {
		return nil
	}
	own := *s
	own.Default = slices.Clone(s.Default)
	own.Canonicalize(own.Default)
	return &own
}
