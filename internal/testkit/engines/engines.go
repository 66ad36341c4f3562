// Package engines runs a test on every Wasm engine. It links wasmtime, so the
// tests of packages that embedders import must not use it.
package engines

import (
	"testing"

	"github.com/modhost/modhost/host/wasmtime"
	"github.com/modhost/modhost/internal/sandbox"
)

// All returns the engines of this build: wazero and, with cgo, wasmtime.
func All() []sandbox.Engine {
	all := []sandbox.Engine{sandbox.Wazero()}
	if engine, err := wasmtime.New(); err == nil {
		all = append(all, engine)
	}
	return all
}

// Each runs test as a subtest for each of All.
func Each(t *testing.T, test func(t *testing.T, e sandbox.Engine)) {
	t.Helper()
	for _, engine := range All() {
		t.Run(engine.Name(), func(t *testing.T) { test(t, engine) })
	}
}
