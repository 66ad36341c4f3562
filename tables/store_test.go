package tables_test

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/tables"
)

// Runs of keys make the store grow and shrink many times.
func TestEveryWayOfGettingAgreesWithAMap(t *testing.T) {
	var keys []string
	for i := range 200 {
		keys = append(keys, strconv.Itoa(i))
	}
	write := func(t *rapid.T, want map[string][]byte, put func(key string, row []byte)) {
		from := rapid.IntRange(0, len(keys)).Draw(t, "from")
		row := rapid.SampledFrom([][]byte{nil, nil, {}, {1}, {2}, []byte("a longer row")}).Draw(t, "row")
		for _, key := range keys[from:rapid.IntRange(from, len(keys)).Draw(t, "to")] {
			if put(key, row); row == nil {
				delete(want, key)
			} else {
				want[key] = row
			}
		}
	}
	compare := func(t *rapid.T, view tables.View, want map[string][]byte) {
		for group := range slices.Chunk(keys, tables.GroupSize) {
			var rows [tables.GroupSize][]byte
			view.GetGroup(group, rows[:])
			for i, key := range group {
				for _, got := range [][]byte{rows[i], view.Get(key)} {
					if row, there := want[key]; !slices.Equal(got, row) || there != (got != nil) {
						t.Fatalf("row %s is %#v, want %#v", key, got, row)
					}
				}
			}
		}
		if view.Len() != len(want) {
			t.Fatalf("there are %d rows, want %d", view.Len(), len(want))
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		var store tables.Store
		var changes tables.Changes
		want := map[string][]byte{}
		for range 10 {
			write(t, want, store.Put)
			compare(t, tables.View{Store: &store}, want)

			changes.Reset()
			view, seen := tables.View{Store: &store, Layers: [2]*tables.Changes{&changes}}, maps.Clone(want)
			write(t, seen, func(key string, row []byte) { view.Put(key, row) })
			compare(t, view, seen)
		}
	})
}
