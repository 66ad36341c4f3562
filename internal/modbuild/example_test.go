package modbuild_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modhost/modhost/internal/modbuild"
)

// Compile builds a mod, and leaves its folder as it is.
func Example() {
	wasm, err := modbuild.Compile(context.Background(), "../../examples/go")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", wasm[:4])
	// Output: "\x00asm"
}
