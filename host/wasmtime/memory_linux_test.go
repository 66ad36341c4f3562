//go:build cgo && (amd64 || arm64) && !android

package wasmtime

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
)

func residentBytes(t *testing.T) int {
	status, err := os.ReadFile("/proc/self/status")
	testkit.Must(t, err)
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	var kib int
	_, err = fmt.Sscan(rest, &kib)
	testkit.Must(t, err)
	return kib << 10
}

// Each reload may compile on another thread, to which the C library gives a heap of its own.
func TestCompilingOnManyThreadsKeepsNoMemory(t *testing.T) {
	engine, err := New()
	testkit.Must(t, err)
	const size = 8 << 20
	segment := append(binary.AppendUvarint([]byte{1, 1}, size), make([]byte, size)...) // one, and passive
	wasm := append(binary.AppendUvarint([]byte("\x00asm\x01\x00\x00\x00\x0b"), uint64(len(segment))), segment...)
	compile := func() {
		done := make(chan error)
		go func() {
			runtime.LockOSThread()
			code, err := engine.Compile(wasm, "")
			if err == nil {
				code.Close()
			}
			done <- err
			<-t.Context().Done()
		}()
		testkit.Must(t, <-done)
	}
	compile()
	before := residentBytes(t)
	for range 6 {
		compile()
	}
	if grown := residentBytes(t) - before; grown > size {
		t.Errorf("six more modules of %d MiB have left %d MiB", size>>20, grown>>20)
	}
}
