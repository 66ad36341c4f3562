package source_test

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/modhost/modhost/sdk/c/source"
)

func Example() {
	prelude, err := source.Parts.ReadFile("prelude.h")
	fmt.Println(bytes.Contains(prelude, []byte("#include <stdint.h>")), err, slices.Contains(source.Reserved, "restrict"))
	// Output: true <nil> true
}
