package suggest_test

import (
	"fmt"
	"slices"

	"github.com/modhost/modhost/internal/suggest"
)

func Example() {
	known := slices.Values([]string{"Fire", "Poison"})
	for _, name := range []string{"Posion", "Lightning"} {
		fmt.Printf("unknown cause %q%s\n", name, suggest.Hint(name, known))
	}
	// Output:
	// unknown cause "Posion"; did you mean "Poison"?
	// unknown cause "Lightning"
}
