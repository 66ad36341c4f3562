//go:build cgo && unix

package luajit

/*
#cgo linux LDFLAGS: -ldl
#include <stdlib.h>

int bridge_load(void);
void *bridge_new(void);
void bridge_close(void *state);
const char *bridge_run(void *state, const char *script);
const char *bridge_move(void *state, float *positions, float *velocities, size_t count, float delta);
*/
import "C"

import (
	"errors"
	"unsafe"

	"github.com/modhost/modhost/abi"
)

// Load finds LuaJIT's functions. Call it before New.
func Load() error {
	if C.bridge_load() == 0 {
		return errors.New("it needs the library libluajit-5.1")
	}
	return nil
}

// mustCompile keeps a LuaJIT whose compiler does not work from being timed.
const mustCompile = `
for _ = 1, 1000 do end
assert(require("jit.util").traceinfo(1), "LuaJIT could not compile a loop")
`

// State is one interpreter. Only one may run at a time.
type State struct{ lua unsafe.Pointer }

// New runs a script, which must define move(count, dt, positions, velocities).
func New(script string) (*State, error) {
	s, text := &State{C.bridge_new()}, C.CString(mustCompile+script)
	defer C.free(unsafe.Pointer(text))
	if err := failure(C.bridge_run(s.lua, text)); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Move calls the script's move.
func (s *State) Move(positions []abi.Position, velocities []abi.Velocity, delta float32) error {
	p, v := (*C.float)(&positions[0].X), (*C.float)(&velocities[0].X)
	return failure(C.bridge_move(s.lua, p, v, C.size_t(len(positions)), C.float(delta)))
}

// Close frees the interpreter.
func (s *State) Close() { C.bridge_close(s.lua) }

func failure(message *C.char) error {
	if message == nil {
		return nil
	}
	return errors.New(C.GoString(message))
}
