package tables_test

import (
	"fmt"

	"github.com/modhost/modhost/tables"
)

// A view shows a store as it would be with some changes, and leaves the store alone.
func Example() {
	var store tables.Store
	store.Put("ada", []byte("10"))
	store.Put("bob", []byte("20"))

	view := tables.View{Store: &store, Layers: [2]*tables.Changes{{}, {}}}
	view.Put("abe", []byte("5"))
	view.Put("bob", nil) // deletes
	view.Scan(tables.Range{}, func(key string, row []byte) bool {
		if row != nil { // nil stands for a deletion
			fmt.Println(key, string(row))
		}
		return true
	})
	fmt.Printf("stored: %q %q\n", store.Get("abe"), store.Get("bob"))
	// Output:
	// abe 5
	// ada 10
	// stored: "" "20"
}
