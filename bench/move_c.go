package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/modhost/modhost/internal/modbuild"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

func init() {
	addMoveGuest("c", func() ([]byte, error) { return buildC("guests/c/plain") })
	addMoveGuest("c-simd", func() ([]byte, error) { return buildC("guests/c/simd") })
}

// buildC builds as `modhost build` does, whose compiler arguments are part of what is measured.
func buildC(dir string) ([]byte, error) {
	if _, err := exec.LookPath("zig"); err != nil {
		return nil, fmt.Errorf("%w: it needs Zig, to compile C", errMissing)
	}
	var problems problem.List
	mods, err := pack.List(dir, &problems)
	if err != nil {
		return nil, err
	}
	progress := modbuild.Progress{Started: func(*pack.Mod) {}, Finished: func(r modbuild.Result) { fmt.Fprint(os.Stderr, r.Output) }}
	modbuild.Build(context.Background(), mods, progress, &problems)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return os.ReadFile(dir + "/mod.wasm")
}
