package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/modhost/modhost/internal/modbuild"
)

// guest builds a module from the folder guests.
type guest func() ([]byte, error)

var builtOnce = map[string]guest{}

// once shares one build among all the subjects that load a module.
func once(path string, build guest) guest {
	if builtOnce[path] == nil {
		builtOnce[path] = sync.OnceValues(build)
	}
	return builtOnce[path]
}

func rustGuest(name string) guest {
	return once("rust/"+name, func() ([]byte, error) { return cargoBuild("guests/rust", name) })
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
	return compiled("guests/go/"+name, "mod.wasm", []string{"GOOS=wasip1", "GOARCH=wasm"}, "go", "build", "-buildmode=c-shared", "-o", "mod.wasm")
}

func assemblyScriptGuest(name string) guest {
	return compiled("guests/assemblyscript", name+".wasm", nil, "asc", name+".ts", "--outFile", name+".wasm")
}

func zigGuest(name string) guest {
	return compiled("guests/zig/"+name, "mod.wasm", nil, "zig", "build-exe", "@build.args", "-femit-bin=mod.wasm")
}

// cGuest builds as `modhost build` does, whose compiler arguments are part of what is measured.
func cGuest(name string) guest {
	dir := "guests/c/" + name
	return once(dir, needing("zig", func() ([]byte, error) { return modbuild.Compile(context.Background(), dir) }))
}

// compiled is the file that a program writes in dir.
func compiled(dir, file string, env []string, program string, args ...string) guest {
	return once(dir+"/"+file, needing(program, func() ([]byte, error) {
		if err := execute(dir, env, program, args...); err != nil {
			return nil, err
		}
		return os.ReadFile(filepath.Join(dir, file))
	}))
}

func needing(program string, build guest) guest {
	return func() ([]byte, error) {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("%w: it needs %s", errMissing, program)
		}
		return build()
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
