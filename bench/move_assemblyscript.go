package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func init() {
	addMoveGuest("assemblyscript", assemblyScriptGuest("move"))
	addMoveGuest("assemblyscript-simd", assemblyScriptGuest("move_simd"))
}

func assemblyScriptGuest(name string) guest {
	return func() ([]byte, error) {
		const dir = "guests/assemblyscript"
		if _, err := exec.LookPath("asc"); err != nil {
			return nil, fmt.Errorf("%w: it needs AssemblyScript's asc", errMissing)
		}
		if err := execute(dir, nil, "asc", name+".ts", "--outFile", name+".wasm"); err != nil {
			return nil, err
		}
		return os.ReadFile(filepath.Join(dir, name+".wasm"))
	}
}
