package ecs_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tables"
)

type (
	plot struct {
		X    int16
		Name string
	}
	slot struct {
		Item  uint8
		Count int32
	}
	chest struct {
		Coins int64
		Label string
		Slots []slot
	}
	// movedChest is what a reload turns a chest into, and back.
	movedChest struct {
		Slots []struct {
			Count int32
			Item  uint8
		}
		Spare uint8
		Coins int64
		Label string
	}
	purse struct{ Coins int64 }
)

func shapeOf[T any](name string) *schema.Packer[T] {
	p, err := schema.NewPacker(name, *new(T))
	if err != nil {
		panic(err)
	}
	return p
}

func layoutOf[K, V any](name string) *tables.Layout {
	l, err := tables.NewLayout(shapeOf[K](name).Shape, shapeOf[V](name).Shape)
	if err != nil {
		panic(err)
	}
	return l
}

type chests map[plot]chest

func (m chests) scan(prefix plot, fields int, open bool, after *plot, reverse bool) []plot {
	order := func(a, b plot) int {
		if reverse {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Name, b.Name))
	}
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(m), order), func(k plot) bool {
		named := k.Name == prefix.Name || open && strings.HasPrefix(k.Name, prefix.Name)
		return fields > 0 && k.X != prefix.X || fields > 1 && !named || after != nil && order(k, *after) <= 0
	})
}

// tableModel plays random runs on one table, and on a map beside it.
type tableModel struct {
	*fixture
	rt           *rapid.T
	keys         *schema.Packer[plot]
	rows         *schema.Packer[chest]
	purses       *schema.Packer[purse]
	table        *ecs.RawTable
	whole, coins *tables.Link
	knock        ecs.Event[number]
	want         chests
	// before is what want returns to if the latest run is dropped.
	before chests
}

var plots = rapid.Custom(func(t *rapid.T) plot {
	return plot{rapid.SampledFrom([]int16{-300, -1, 0, 255, 32767}).Draw(t, "x"), rapid.StringOfN(rapid.RuneFrom([]rune("\x00aé")), 0, 2, -1).Draw(t, "name")}
})

const modelBytes = 2500

func (m *tableModel) declare(w *ecs.World, layout *tables.Layout) {
	o, err := w.NewOwner("mod", ecs.Limits{Entities: 10, Archetypes: 10, Bytes: modelBytes}, nil)
	m.must(err)
	m.table, err = w.DefineTable(ecs.TableSpec{Layout: layout, Owner: o})
	m.must(err)
	m.whole, err = layout.Link(m.keys.Shape, m.rows.Shape)
	m.must(err)
	m.coins, err = layout.Link(m.keys.Shape, m.purses.Shape)
	m.must(err)
	for _, s := range []ecs.System{
		{Name: "serial", Uses: columns(ecs.Write(m.table)), Run: func(t *ecs.Tick) { m.run(t, true) }},
		{Name: "batch", Uses: columns(ecs.BatchWrite(m.table)), Run: func(t *ecs.Tick) { m.run(t, false) }},
		{Name: "first", On: ecs.Handle(m.knock), Uses: columns(ecs.Write(m.table)), Run: func(t *ecs.Tick) { m.run(t, true) }},
		{Name: "second", On: ecs.Handle(m.knock), Uses: columns(ecs.Write(m.table)), Run: func(t *ecs.Tick) { m.run(t, true) }},
	} {
		s.Owner, s.Transactional = o, true
		m.must(w.AddSystem(s))
	}
	m.must(w.Start())
}

func (m *tableModel) run(t *ecs.Tick, serial bool) {
	m.before, m.want = m.want, maps.Clone(m.want)
	seen := m.before
	if serial {
		seen = m.want
	}
	for range rapid.IntRange(0, 6).Draw(m.rt, "calls") {
		key := plots.Draw(m.rt, "key")
		packed := m.keys.Append(nil, &key)
		switch rapid.IntRange(0, 4).Draw(m.rt, "call") {
		case 0, 1:
			row := chest{Coins: rapid.Int64().Draw(m.rt, "coins"), Label: rapid.StringN(0, 9, -1).Draw(m.rt, "label")}
			row.Slots = append(row.Slots, rapid.SliceOfN(rapid.Make[slot](), 0, 5).Draw(m.rt, "slots")...)
			m.must(t.PutRow(m.table, m.whole, m.rows.Append(packed, &row)))
			m.want[key] = row
		case 2:
			row := m.want[key]
			row.Coins++
			m.must(t.PutRow(m.table, m.coins, m.purses.Append(packed, &purse{row.Coins})))
			m.want[key] = row
		case 3:
			m.must(t.DeleteRow(m.table, m.whole, packed))
			delete(m.want, key)
		}
		m.compare(t.Rows(m.table), seen)
	}
	if rapid.IntRange(0, 5).Draw(m.rt, "fault") == 0 {
		t.Abandon(errOnPurpose)
	}
}

func (m *tableModel) stored(key plot, fields int, open bool) string {
	stored, _, err := m.whole.Keys.AppendPrefix(nil, m.keys.Append(nil, &key), fields, open)
	m.must(err)
	return string(stored)
}

func (m *tableModel) compare(view tables.View, want chests) {
	prefix, fields := plots.Draw(m.rt, "prefix"), rapid.IntRange(0, 2).Draw(m.rt, "fields")
	open := fields == 2 && rapid.Bool().Draw(m.rt, "open")
	after := rapid.Ptr(plots, true).Draw(m.rt, "after")
	span := tables.Range{Prefix: m.stored(prefix, fields, open), Reverse: rapid.Bool().Draw(m.rt, "reverse")}
	if after != nil {
		span.After = m.stored(*after, 2, false)
	}
	var got []plot
	view.Scan(span, func(stored string, row []byte) bool {
		if key, _ := m.keys.Unpack(m.whole.Keys.Pack(nil, stored)); row != nil {
			got = append(got, key)
		}
		return true
	})
	if keys := want.scan(prefix, fields, open, after, span.Reverse); !slices.Equal(got, keys) || view.Len() != len(want) {
		m.rt.Fatalf("scanned %q of %d rows, want %q of %d", fmt.Sprint(got), view.Len(), fmt.Sprint(keys), len(want))
	}
	for key, row := range want {
		if got, _ := m.rows.Unpack(m.whole.PackRow(nil, view.Get(m.stored(key, 2, false)))); !reflect.DeepEqual(got, row) {
			m.rt.Fatalf("%v is %v, want %v", key, got, row)
		}
	}
}

func (m *tableModel) reload(layout *tables.Layout) {
	m.Settle()
	draft := m.Draft()
	if layout == nil {
		m.must(draft.Start())
	} else {
		m.declare(draft, layout)
	}
	m.must(m.Adopt(draft))
}

func TestTablesMatchAMap(t *testing.T) {
	overLimit := 0
	rapid.Check(t, func(rt *rapid.T) {
		m := &tableModel{rt: rt, keys: shapeOf[plot]("key"), rows: shapeOf[chest]("row"), purses: shapeOf[purse]("row"), want: chests{}}
		m.fixture = &fixture{t: rt, World: ecs.NewWorld(ecs.Options{Workers: 1, OnFault: func(f ecs.Fault) {
			if m.want = m.before; errors.Is(f.Err, ecs.ErrStorage) {
				overLimit++
			} else if !errors.Is(f.Err, errOnPurpose) {
				rt.Fatal(f.Err)
			}
		}})}
		m.knock = ecs.NewEvent[number](m.World, "Knock", ecs.Cancellable)
		m.declare(m.World, layoutOf[plot, chest]("mod/Chests"))
		var snapshot *tables.Snapshot
		var snapped []string
		entries := func(all func(func(string, []byte) bool)) (list []string) {
			for key, row := range all {
				list = append(list, key+string(row))
			}
			return list
		}
		rt.Repeat(map[string]func(*rapid.T){
			"tick": func(*rapid.T) { m.step(1) },
			"hold commands": func(*rapid.T) {
				m.Consult(m.knock, []ecs.Entity{ecs.Nobody}, make([]byte, 4), []bool{false})
			},
			"send": func(*rapid.T) { m.Send(ecs.Nobody, m.knock.Value(number{})) },
			"change the layout, and change it back": func(*rapid.T) {
				m.Settle()
				hash := m.Hash()
				if m.table.Store().Weight()+int64(len(m.want)) <= modelBytes {
					m.reload(layoutOf[plot, movedChest]("mod/Chests"))
					m.compare(tables.View{Store: m.table.Store()}, m.want)
				}
				if m.reload(layoutOf[plot, chest]("mod/Chests")); m.Hash() != hash {
					rt.Fatal("the hash has changed")
				}
			},
			"leave and return": func(*rapid.T) {
				m.reload(nil)
				m.step(1)
				m.reload(layoutOf[plot, chest]("mod/Chests"))
			},
			"snapshot": func(*rapid.T) {
				snapshot, snapped = m.table.Store().Snapshot(), entries(m.table.Store().All)
			},
			"check": func(*rapid.T) {
				m.Settle()
				store, fresh := m.table.Store(), &tables.Store{}
				m.compare(tables.View{Store: store}, m.want)
				for key, row := range store.All {
					if fresh.Put(key, row); !m.table.Layout().Verify(key, row) {
						rt.Fatalf("%q is not stored as it should be", key)
					}
				}
				if store.Hash() != fresh.Hash() || store.Weight() != fresh.Weight() || store.Weight() > modelBytes {
					rt.Fatalf("the store has hash %x and weight %d, want %x and %d", store.Hash(), store.Weight(), fresh.Hash(), fresh.Weight())
				}
				if snapshot != nil && !slices.Equal(entries(snapshot.All), snapped) {
					rt.Fatal("a snapshot has changed")
				}
			},
		})
	})
	if overLimit == 0 {
		t.Error("no run reached the limit")
	}
}
