// Package testkit holds what the tests of several packages share.
package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips the test unless the program is on PATH. Under CI=true it fails
// instead, so that CI cannot pass by skipping.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		Missing(t, program)
	}
}

// Missing ends a test that cannot run without the named toolchain.
func Missing(t testing.TB, toolchain string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed, and CI must run every test", toolchain)
	}
	t.Skipf("%s is not installed", toolchain)
}
