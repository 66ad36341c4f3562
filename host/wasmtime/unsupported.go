//go:build !(cgo && (((linux || darwin) && (amd64 || arm64)) || (windows && amd64)) && !android && !ios)

package wasmtime

import (
	"errors"

	"github.com/modhost/modhost/internal/sandbox"
)

func newEngine() (sandbox.Engine, error) {
	return nil, errors.New("this build has no wasmtime, which needs cgo on Linux, macOS or Windows; " +
		"use the wazero engine, or rebuild with CGO_ENABLED=1 and a C compiler")
}
