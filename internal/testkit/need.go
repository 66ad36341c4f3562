// Package testkit holds what the tests of several packages share.
package testkit

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// RustTarget is what Rust mods are built for.
const RustTarget = "wasm32-unknown-unknown"

// Need skips the test unless the program is on PATH, and for cargo or rustc unless
// Rust has [RustTarget]. Under CI=true it fails instead, so that CI cannot pass by skipping.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		Missing(t, program)
	}
	if (program == "cargo" || program == "rustc") && !hasRustTarget() {
		Missing(t, "Rust's target "+RustTarget)
	}
}

var hasRustTarget = sync.OnceValue(func() bool {
	library, _ := exec.Command("rustc", "--print", "target-libdir", "--target", RustTarget).Output()
	_, err := os.Stat(strings.TrimSpace(string(library)))
	return err == nil
})

// OnlyExercises is [Need] for a test of little but that toolchain. It also skips under -short,
// since the race detector and a build without cgo have nothing to add to such a test.
func OnlyExercises(t testing.TB, program string) {
	t.Helper()
	if testing.Short() {
		t.Skipf("-short leaves out tests that only exercise %s", program)
	}
	Need(t, program)
}

// Missing ends a test that cannot run without the named toolchain.
func Missing(t testing.TB, toolchain string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed, and CI must run every test", toolchain)
	}
	t.Skipf("%s is not installed", toolchain)
}
