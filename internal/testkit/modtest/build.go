// Package modtest builds mods for tests as `modhost build` does, and plays them.
package modtest

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/internal/modbuild"
	"github.com/modhost/modhost/internal/testkit"
	// Mods are built by another process, so this is what makes go test notice a change to the Go SDK.
	_ "github.com/modhost/modhost/sdk/go/mod"
)

// Main runs a package's tests with a folder that lasts for all of them, whose path
// it puts in scratch. It first installs the mods in that folder's "mods".
func Main(m *testing.M, scratch *string, mods ...string) {
	var err error
	if *scratch, err = os.MkdirTemp("", "modtest-"); err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(*scratch)
	if err := Install(filepath.Join(*scratch, "mods"), mods...); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// Install puts a built copy of each mod's folder in the mods directory dir.
func Install(dir string, mods ...string) error {
	for _, source := range mods {
		target := filepath.Join(dir, filepath.Base(source))
		if err := testkit.CopySources(source, target); err != nil {
			return err
		}
		if err := Build(source, target); err != nil && !errors.Is(err, modbuild.ErrOnlyData) {
			return err
		}
	}
	return nil
}

// Build compiles the mod in the folder source to mod.wasm in the folder target.
func Build(source, target string) error {
	wasm, err := modbuild.Compile(context.Background(), source)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(target, "mod.wasm"), wasm, 0o666)
}
