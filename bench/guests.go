package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// guest builds a module from the folder guests.
type guest func() ([]byte, error)

func rustGuest(name string) guest {
	return func() ([]byte, error) { return cargoBuild("guests/rust", name) }
}

func extismGuest() ([]byte, error) {
	if err := execute("guests/extism", nil, "cargo", "fetch", "--locked", "--quiet"); err != nil {
		return nil, fmt.Errorf("%w: it needs cargo and the crate extism-pdk: %w", errMissing, err)
	}
	return cargoBuild("guests/extism", "move")
}

func cargoBuild(dir, name string) ([]byte, error) {
	const target = "wasm32-unknown-unknown"
	library, _ := exec.Command("rustc", "--print", "target-libdir", "--target", target).Output()
	if _, err := os.Stat(strings.TrimSpace(string(library))); err != nil {
		return nil, fmt.Errorf("%w: it needs Rust with the target %s", errMissing, target)
	}
	if err := execute(dir, nil, "cargo", "build", "--release", "--quiet", "--target-dir", "target", "--example", name); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, "target", target, "release", "examples", name+".wasm"))
}

func goGuest(name string) guest {
	return func() ([]byte, error) {
		dir := filepath.Join("guests", "go", name)
		if err := execute(dir, []string{"GOOS=wasip1", "GOARCH=wasm"}, "go", "build", "-buildmode=c-shared", "-o", "mod.wasm"); err != nil {
			return nil, err
		}
		return os.ReadFile(filepath.Join(dir, "mod.wasm"))
	}
}

func execute(dir string, env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(cmd.Environ(), env...)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s %s in %s: %w", program, args[0], dir, err)
	}
	return nil
}
