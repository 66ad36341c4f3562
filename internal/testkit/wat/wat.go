// Package wat compiles WebAssembly text for tests. It links wasmtime, so the
// tests of packages that embedders import must not use it.
package wat

import "testing"

// Compile returns the binary form of source, which need not be a valid module.
func Compile(t testing.TB, source string) []byte {
	t.Helper()
	wasm, err := compile(t, source)
	if err != nil {
		t.Fatalf("compiling WebAssembly text: %v", err)
	}
	return wasm
}
