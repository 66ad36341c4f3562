package abigen_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/modhost/modhost/internal/abigen"
)

// Files reads package abi from a checkout, and returns what `go generate` writes.
func Example() {
	files, err := abigen.Files("../..")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bytes.Contains(files["sdk/rust/src/abi_gen.rs"], []byte("pub struct ApplyEffect")))
	// Output: true
}
