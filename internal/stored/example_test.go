package stored_test

import (
	"fmt"
	"strings"

	"github.com/modhost/modhost/internal/stored"
)

// Three bytes of JSON can stand for a large struct, so a long list of them is refused.
func Example() {
	var rows []struct{ Name, Owner, World, Door string }
	fmt.Println(stored.Unmarshal([]byte(`[{"Name": "Ada"}]`), &rows), len(rows))
	fmt.Println(stored.Unmarshal([]byte("["+strings.Repeat("{},", 100_000)+"{}]"), &rows))
	// Output:
	// <nil> 1
	// it would take memory far beyond its size
}
