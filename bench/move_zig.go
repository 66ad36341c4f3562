package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func init() {
	addMoveGuest("zig", zigGuest("move"))
	addMoveGuest("zig-simd", zigGuest("move_simd"))
}

func zigGuest(name string) guest {
	return func() ([]byte, error) {
		if _, err := exec.LookPath("zig"); err != nil {
			return nil, fmt.Errorf("%w: it needs Zig", errMissing)
		}
		dir := filepath.Join("guests", "zig", name)
		if err := execute(dir, nil, "zig", "build-exe", "@build.args", "-femit-bin=mod.wasm"); err != nil {
			return nil, err
		}
		return os.ReadFile(filepath.Join(dir, "mod.wasm"))
	}
}
