//go:build !cgo || !unix

package luajit

import (
	"errors"

	"github.com/modhost/modhost/abi"
)

var errNoCgo = errors.New("LuaJIT needs a build with cgo, on Unix")

// Load fails in this build.
func Load() error { return errNoCgo }

// State cannot be made in this build.
type State struct{}

// New fails in this build.
func New(string) (*State, error) { return nil, errNoCgo }

// Move fails in this build.
func (*State) Move([]abi.Position, []abi.Velocity, float32) error { return errNoCgo }

// Close does nothing.
func (*State) Close() {}
