package modbuild

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// compilers are by Build setting. Each language's file adds its own.
var compilers = map[string]compiler{}

type compiler struct {
	// compile returns the Wasm of the mod in dir.
	compile func(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error)
	// install says what to do if a program that compile runs is not on PATH.
	install string
	// warmsCache says that the first build should go ahead of the language's
	// others, or on a cold cache each would compile the standard library.
	warmsCache bool
}

func (c compiler) build(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error) {
	wasm, err := c.compile(ctx, dir, output)
	if missing, ok := errors.AsType[*exec.Error](err); ok && errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("there is no `%s` on PATH; %s", missing.Name, c.install)
	}
	return wasm, err
}

// runToFile runs a command that writes a temporary file, and returns what it wrote.
func runToFile(dir string, output *bytes.Buffer, command func(file string) *exec.Cmd) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "modhost-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	file := filepath.Join(scratch, "mod.wasm")
	if err := run(command(file), dir, output); err != nil {
		return nil, err
	}
	return os.ReadFile(file)
}

// run runs cmd in dir, and gathers what it prints in output.
func run(cmd *exec.Cmd, dir string, output *bytes.Buffer) error {
	cmd.Dir, cmd.Stderr = dir, output
	if cmd.Stdout == nil {
		cmd.Stdout = output
	}
	// A build may leave a daemon behind that holds the pipes open.
	cmd.WaitDelay = 2 * time.Second
	cancelWithChildren(cmd)
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s failed: %w", filepath.Base(cmd.Path), err)
	}
	return nil
}
