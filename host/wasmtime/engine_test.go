//go:build cgo && (((linux || darwin) && (amd64 || arm64)) || (windows && amd64)) && !android && !ios

package wasmtime

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/bytecodealliance/wasmtime-go/v44"
)

// The sandbox refuses these before the engine sees them. The engine is a second line of defence.
func TestEngineAcceptsOnlyWasm2(t *testing.T) {
	engine, err := New()
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		"(func $f (return_call $f))": "tail calls",
		"(memory 1) (memory 1)":      "multiple memories",
		"(memory i64 1)":             "memory64",
		"(memory 1 1 shared)":        "threads",
	} {
		wasm, err := wasmtime.Wat2Wasm("(module " + source + ")")
		if err == nil {
			_, err = engine.Compile(wasm, "")
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

// On a stack smaller than wasmtime assumes, a guest's recursion would end the process.
func TestSmallThreadStacksAreRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the linker sets the size")
	}
	out, err := exec.Command("sh", "-c", `ulimit -s 1024 && exec "$0" -test.run OnlyWasm2`, os.Args[0]).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "they have 1024 KiB; raise ulimit -s") {
		t.Errorf("got %v: %s", err, out)
	}
}
