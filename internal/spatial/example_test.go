package spatial_test

import (
	"fmt"

	"github.com/modhost/modhost/internal/spatial"
	"github.com/modhost/modhost/schema"
)

func Example() {
	var index spatial.Index
	index.Add([]schema.Entity{1, 2, 3}, []schema.Vec3{{X: 10}, {X: 2}, {Z: -4}})
	index.Build()

	var searcher spatial.Searcher
	for _, found := range searcher.Nearest(&index, schema.Vec3{}, 2, 100, nil) {
		fmt.Println(found.Entity.Index(), found.Position)
	}
	// Output:
	// 2 {2 0 0}
	// 3 {0 0 -4}
}
