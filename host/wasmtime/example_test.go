//go:build cgo && (((linux || darwin) && (amd64 || arm64)) || (windows && amd64)) && !android && !ios

package wasmtime_test

import (
	"fmt"

	"github.com/modhost/modhost/host/wasmtime"
)

// Give the engine to a host, as its option Engine.
func ExampleNew() {
	engine, err := wasmtime.New()
	if err != nil {
		fmt.Println(err) // stay with wazero, which needs no cgo
		return
	}
	fmt.Println("mods run on", engine.Name())
	// Output: mods run on wasmtime
}
