// Package gomods builds the checkout's Go mods for tests, without writing into the checkout.
package gomods

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	// The mods are built by another process, so this is what makes go test notice a change to the SDK.
	_ "github.com/modhost/modhost/sdk/go/mod"
)

// Build copies each mod's folder into the mods directory dir, and builds its mod.wasm there.
func Build(dir string, mods ...string) error {
	for _, source := range mods {
		target := filepath.Join(dir, filepath.Base(source))
		if err := os.CopyFS(target, os.DirFS(source)); err != nil {
			return err
		}
		build := exec.Command("go", "build", "-buildvcs=false", "-buildmode=c-shared", "-o", filepath.Join(target, "mod.wasm"))
		build.Dir, build.Env = source, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", source, err, output)
		}
	}
	return nil
}
