//go:build cgo && (((linux || darwin) && (amd64 || arm64)) || (windows && amd64)) && !android && !ios

package wat

import (
	"testing"

	"github.com/bytecodealliance/wasmtime-go/v44"
)

func compile(_ testing.TB, source string) ([]byte, error) { return wasmtime.Wat2Wasm(source) }
