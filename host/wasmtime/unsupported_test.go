//go:build !(cgo && (((linux || darwin) && (amd64 || arm64)) || (windows && amd64)) && !android && !ios)

package wasmtime

import (
	"strings"
	"testing"
)

func TestNewSaysWhatIsMissing(t *testing.T) {
	if engine, err := New(); engine != nil || err == nil || !strings.Contains(err.Error(), "CGO_ENABLED=1") {
		t.Errorf("got %v, %v", engine, err)
	}
}
