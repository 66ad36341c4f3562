//go:build cgo && (((linux || darwin) && (amd64 || arm64)) || (windows && amd64)) && !android && !ios

package wasmtime

// #include "shim.h"
import "C"

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/cgo"
	"strings"
	"sync"
	"unsafe"

	_ "github.com/bytecodealliance/wasmtime-go/v44" // links the library that the shim calls

	"github.com/modhost/modhost/internal/sandbox"
)

const (
	// stackBytes is above what the sandbox's own depth limit lets a guest use.
	stackBytes = 1536 << 10
	// Guests run on the stacks of cgo's threads, and wasmtime assumes that stackBytes fit.
	threadStackBytes = 2 << 20
)

// shared is the process's one wasmtime engine. It holds only settings.
var shared = sync.OnceValue(func() unsafe.Pointer { return C.shim_engine_new(stackBytes) })

type engine struct{}

func newEngine() (sandbox.Engine, error) {
	if bytes := C.shim_thread_stack(); bytes < threadStackBytes {
		return nil, fmt.Errorf("wasmtime needs thread stacks of %d KiB, and they have %d KiB; raise ulimit -s, or use wazero",
			threadStackBytes>>10, bytes>>10)
	}
	return engine{}, nil
}

func (engine) Name() string { return "wasmtime" }

func (engine) Compile(wasm []byte, dir string) (sandbox.Code, error) {
	defer C.shim_release_free_memory() // glibc would keep the compiler's
	if dir == "" {
		return newCode(wasm, 0)
	}
	path := filepath.Join(dir, "native")
	if native, err := os.ReadFile(path); err == nil {
		return newCode(native, 1)
	}
	c, err := newCode(wasm, 0)
	if err != nil {
		return nil, err
	}
	if err := c.(code).save(path); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

type code struct{ module unsafe.Pointer }

func newCode(data []byte, compiled C.int) (sandbox.Code, error) {
	var c code
	failure := C.shim_module_new(shared(), (*C.uint8_t)(unsafe.SliceData(data)), C.size_t(len(data)), compiled, &c.module)
	if failure != nil {
		return nil, asError(failure)
	}
	return c, nil
}

func (c code) save(path string) error {
	var native C.shim_bytes
	if failure := C.shim_module_serialize(c.module, &native); failure != nil {
		return asError(failure)
	}
	defer C.wasm_byte_vec_delete(&native)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) // never over a file that another process may be reading
	if err != nil {
		return err
	}
	_, err = file.Write(view(native))
	return errors.Join(err, file.Close())
}

func (c code) Close() { C.wasmtime_module_delete(c.module) }

type guest struct {
	shim *C.shim_guest
	host cgo.Handle
}

func (c code) Instantiate(host func([]uint64)) (sandbox.Guest, error) {
	g := &guest{host: cgo.NewHandle(host)}
	if failure := C.shim_guest_new(shared(), c.module, C.uintptr_t(g.host), &g.shim); failure != nil {
		g.Close()
		return nil, asError(failure)
	}
	return g, nil
}

//export modhostServe
func modhostServe(host C.uintptr_t, words *C.uint64_t) {
	cgo.Handle(host).Value().(func([]uint64))(unsafe.Slice((*uint64)(words), C.SHIM_HOST_WORDS))
}

func (g *guest) Enter(words *[3]uint64) *sandbox.Crash {
	results := C.shim_guest_enter(g.shim, C.uint64_t(words[0]), C.uint64_t(words[1]), C.uint64_t(words[2]))
	if results.failure != nil {
		return asCrash(results.failure)
	}
	for i, word := range results.words {
		words[i] = uint64(word)
	}
	return nil
}

func (g *guest) Memory() []byte { return view(C.shim_guest_memory(g.shim)) }

func (g *guest) Close() {
	C.shim_guest_delete(g.shim)
	g.host.Delete()
}

func view(b C.shim_bytes) []byte { return unsafe.Slice((*byte)(b.data), b.size) }

// causes translates wasmtime_trap_code_t.
var causes = map[C.int]sandbox.Cause{
	0: sandbox.CauseStack,
	1: sandbox.CauseMemory,
	3: sandbox.CauseTable,
	4: sandbox.CauseTable,
	5: sandbox.CauseSignature,
	6: sandbox.CauseOverflow,
	7: sandbox.CauseDivision,
	8: sandbox.CauseConversion,
	9: sandbox.CauseUnreachable,
}

// asCrash consumes failure.
func asCrash(failure *C.shim_failure) *sandbox.Crash {
	crash := &sandbox.Crash{Cause: causes[failure.code]}
	for _, index := range failure.frames[:failure.frame_count] {
		crash.Frames = append(crash.Frames, uint32(index))
	}
	if err := asError(failure); crash.Cause == "" {
		crash.Cause = sandbox.Cause("trapped: " + err.Error())
	}
	return crash
}

// asError consumes failure.
func asError(failure *C.shim_failure) error {
	defer C.shim_failure_delete(failure)
	return errors.New(strings.Join(strings.Fields(C.GoString(failure.message)), " "))
}
