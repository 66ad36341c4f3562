package modbuild

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const rustTarget = "wasm32-unknown-unknown"

// compilers return the Wasm of the mod in dir, by Build setting.
var compilers = map[string]func(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error){
	"go":   compileGo,
	"rust": compileRust,
}

func compileGo(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "modhost-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	file := filepath.Join(scratch, "mod.wasm")
	// The linker's -s would also drop the names that stack traces need.
	cmd := exec.CommandContext(ctx, "go", "build", "-buildmode=c-shared", "-trimpath", "-ldflags=-w -buildid=", "-o", file, ".")
	// An empty GOFLAGS would fall back on the one saved by `go env -w`.
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GO111MODULE=on", "GOWORK=off", "GOFLAGS=-buildvcs=false")
	switch err := run(cmd, dir, output); {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("there is no `go` on PATH; install Go from https://go.dev/dl")
	case err != nil:
		return nil, err
	}
	return os.ReadFile(file)
}

func compileRust(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "cargo", "build", "--release", "--quiet", "--target", rustTarget, "--message-format=json-render-diagnostics")
	var messages bytes.Buffer
	cmd.Stdout = &messages
	addTarget := "`rustup target add " + rustTarget + "`"
	switch err := run(cmd, dir, output); {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("there is no `cargo` on PATH; install Rust from https://rustup.rs, then run " + addTarget)
	case err != nil && strings.Contains(output.String(), "target may not be installed"):
		return nil, errors.New("the Rust toolchain has no WebAssembly target; run " + addTarget)
	case err != nil:
		return nil, err
	}
	file := lastArtifact(messages.Bytes())
	if file == "" {
		return nil, errors.New(`cargo made no Wasm file; put crate-type = ["cdylib"] under [lib] in Cargo.toml`)
	}
	return os.ReadFile(file)
}

// lastArtifact finds the mod's own library among cargo's messages: it comes after all that it depends on.
func lastArtifact(messages []byte) (file string) {
	for line := range bytes.Lines(messages) {
		var message struct {
			Target    struct{ Kind []string }
			Filenames []string
		}
		// Macros may print lines of their own.
		if json.Unmarshal(line, &message) != nil || !slices.Contains(message.Target.Kind, "cdylib") {
			continue
		}
		for _, name := range message.Filenames {
			if filepath.Ext(name) == ".wasm" {
				file = name
			}
		}
	}
	return file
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
