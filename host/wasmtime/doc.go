// Package wasmtime supplies the wasmtime engine, which runs mods faster than
// the built-in wazero but needs cgo. Only programs that import this package
// link wasmtime.
//
// On glibc, the first use sets malloc's trim and mmap thresholds for the whole
// process, so that the compiler's memory goes back to the system.
package wasmtime

import "github.com/modhost/modhost/internal/sandbox"

// New returns the engine. It fails in a build without cgo, and on platforms
// other than Linux and macOS (amd64, arm64) and Windows (amd64).
func New() (sandbox.Engine, error) { return newEngine() }
