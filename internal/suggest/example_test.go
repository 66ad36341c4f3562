package suggest_test

import (
	"fmt"
	"slices"

	"github.com/modhost/modhost/internal/suggest"
)

func Example() {
	known := slices.Values([]string{"Fire", "Poison"})
	for _, name := range []string{"Poisn", "Lightning"} {
		fmt.Printf("unknown cause %q%s\n", name, suggest.Hint(name, known))
	}
	// Output:
	// unknown cause "Poisn"; did you mean "Poison"?
	// unknown cause "Lightning"
}
