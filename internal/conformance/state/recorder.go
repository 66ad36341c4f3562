package state

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/schema"
)

// Recorder compares a world with how it last saw it.
type Recorder struct {
	game          *game.Game
	all           *ecs.Query
	world, living table
	livingHash    uint64
	tables        map[string]*seenTable
	changes       []Change
}

// fields maps names to values as text. The name "" stands for the row's presence.
type fields map[string]string

// table keeps each row's bytes, so that only rows that have changed are spelt out.
type table struct {
	rows map[Key]*row
	pass int
}

type row struct {
	raw    string
	fields fields
	pass   int
}

// NewRecorder starts from the world as it is.
func NewRecorder(g *game.Game) *Recorder {
	r := &Recorder{game: g, all: g.World.Query(ecs.Any()), world: table{rows: map[Key]*row{}}, living: table{rows: map[Key]*row{}}, tables: map[string]*seenTable{}}
	r.Landed("")
	r.Take()
	return r
}

// Take returns the changes since it was last called.
func (r *Recorder) Take() []Change {
	changes := r.changes
	r.changes = nil
	return changes
}

// Landed puts what has changed down to the system. It suits [game.Options.OnLanded].
func (r *Recorder) Landed(system string) {
	first := len(r.changes)
	r.readWorld()
	r.sweep(&r.world)
	r.readTables()
	if hash := r.game.Living.Engine.Hash(); hash != r.livingHash {
		r.livingHash = hash
		r.readLiving()
		r.sweep(&r.living)
	}
	for i := range r.changes[first:] {
		r.changes[first+i].System = system
	}
	slices.SortFunc(r.changes[first:], func(a, b Change) int { return a.compare(b.Key) })
}

func (r *Recorder) readWorld() {
	world := r.game.World
	for chunk := range r.all.Chunks {
		for _, e := range chunk.Entities() {
			r.see(&r.world, Key{Entity: e}, nil, func() fields { return fields{"": "present"} })
		}
	}
	for typ := range world.Types() {
		switch role := typ.Spec().Role; {
		case typ.Schema() == nil:
		case role == ecs.RoleResource:
			value, _ := world.Bytes(ecs.Nobody, typ)
			r.seeValue(Key{Type: typ.Name()}, typ, value)
		case role == ecs.RoleComponent:
			r.readComponent(typ)
		}
	}
	counts := map[Key]int{}
	for d := range world.Delayed {
		key := Key{Entity: d.To, Type: fmt.Sprintf("%s(due on tick %d)", d.Event.Name(), d.Due)}
		if counts[key]++; counts[key] > 1 {
			key.Type += "#" + strconv.Itoa(counts[key])
		}
		r.seeValue(key, d.Event, d.Value)
	}
}

func (r *Recorder) readComponent(typ *ecs.Type) {
	for chunk := range r.all.Chunks {
		for _, e := range chunk.Entities() {
			value, has := r.game.World.Bytes(e, typ)
			if !has {
				break
			}
			r.seeValue(Key{Entity: e, Type: typ.Name()}, typ, value)
		}
	}
}

func (r *Recorder) seeValue(key Key, typ *ecs.Type, value []byte) {
	r.see(&r.world, key, value, func() fields {
		f := fields(Fields(r.game, typ.Schema(), value))
		f[""] = "present"
		return f
	})
}

func (r *Recorder) see(t *table, key Key, raw []byte, spell func() fields) {
	old := t.rows[key]
	if old != nil && old.raw == string(raw) {
		old.pass = t.pass
		return
	}
	now := &row{string(raw), spell(), t.pass}
	r.compare(key, cmp.Or(old, &row{}).fields, now.fields)
	t.rows[key] = now
}

// sweep ends a pass: the rows that were not seen have gone.
func (r *Recorder) sweep(t *table) {
	for key, old := range t.rows {
		if old.pass != t.pass {
			r.compare(key, old.fields, nil)
			delete(t.rows, key)
		}
	}
	t.pass++
}

func (r *Recorder) compare(key Key, before, after fields) {
	for name, value := range after {
		if key.Field = name; before[name] != value {
			r.changes = append(r.changes, Change{Key: key, Was: cmp.Or(before[name], Absent), Value: value})
		}
	}
	for name, was := range before {
		if key.Field = name; after[name] == "" {
			r.changes = append(r.changes, Change{Key: key, Was: was, Value: Absent})
		}
	}
}

// Fields spells out a row. Nested fields and elements have dotted names, and no value is empty.
func Fields(g *game.Game, s *schema.Schema, value []byte) map[string]string {
	f := fields{}
	f.flatten("", jsonc.RowValues(s, value, jsonc.Names{
		Asset:  func(_ string, asset schema.Asset) string { return g.Name(asset) },
		Entity: schema.Entity.String,
	}))
	return f
}

func (f fields) flatten(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, part := range value {
			f.flatten(path+"."+name, part)
		}
	case []any:
		for i, part := range value {
			f.flatten(path+"."+strconv.Itoa(i), part)
		}
	case string:
		f[path[1:]] = strconv.Quote(value)
	case nil:
		f[path[1:]] = "null"
	default:
		f[path[1:]] = fmt.Sprint(value)
	}
}
