package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/modhost/modhost/internal/modbuild"
)

func init() {
	addMoveGuest("assemblyscript", assemblyScriptGuest("move"))
	addMoveGuest("assemblyscript-simd", assemblyScriptGuest("move_simd"))
	addMoveGuest("c", cGuest("plain"))
	addMoveGuest("c-simd", cGuest("simd"))
	addMoveGuest("go", goGuest("move"))
	addMoveGuest("rust", rustGuest("move"))
	addMoveGuest("rust-simd", rustGuest("move_simd"))
	addMoveGuest("zig", zigGuest("move"))
	addMoveGuest("zig-simd", zigGuest("move_simd"))
}

func assemblyScriptGuest(name string) guest {
	return compiled("guests/assemblyscript", name+".wasm", "asc", name+".ts", "--outFile", name+".wasm")
}

func zigGuest(name string) guest {
	return compiled("guests/zig/"+name, "mod.wasm", "zig", "build-exe", "@build.args", "-femit-bin=mod.wasm")
}

// cGuest builds as `modhost build` does, whose compiler arguments are part of what is measured.
func cGuest(name string) guest {
	return needing("zig", func() ([]byte, error) { return modbuild.Compile(context.Background(), "guests/c/"+name) })
}

// compiled is the file that a program writes in dir.
func compiled(dir, file, program string, args ...string) guest {
	return needing(program, func() ([]byte, error) {
		if err := execute(dir, nil, program, args...); err != nil {
			return nil, err
		}
		return os.ReadFile(filepath.Join(dir, file))
	})
}

func needing(program string, build guest) guest {
	return func() ([]byte, error) {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("%w: it needs %s", errMissing, program)
		}
		return build()
	}
}
