package modbuild

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	rustTarget    = "wasm32-unknown-unknown"
	addRustTarget = "`rustup target add " + rustTarget + "`"
)

func init() {
	compilers["rust"] = compiler{compile: compileRust, install: "install Rust from https://rustup.rs, then run " + addRustTarget}
}

func compileRust(ctx context.Context, dir string, output *bytes.Buffer) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "cargo", "build", "--release", "--quiet", "--target", rustTarget, "--message-format=json-render-diagnostics")
	var messages bytes.Buffer
	cmd.Stdout = &messages
	switch err := run(cmd, dir, output); {
	case err != nil && strings.Contains(output.String(), "target may not be installed"):
		return nil, errors.New("the Rust toolchain has no WebAssembly target; run " + addRustTarget)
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
