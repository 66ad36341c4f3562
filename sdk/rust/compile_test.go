package rust_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
)

// Each file in testdata/rejected opens with a part of the error that it must get.
func TestUnsoundModsDoNotCompile(t *testing.T) {
	testkit.OnlyExercises(t, "cargo")
	library := built(t, "libmodhost.rlib")
	files, err := os.ReadDir("testdata/rejected")
	testkit.Must(t, err)
	for _, file := range files {
		path := filepath.Join("testdata/rejected", file.Name())
		source, err := os.ReadFile(path)
		testkit.Must(t, err)
		want, _, _ := strings.Cut(strings.TrimPrefix(string(source), "// want: "), "\n")
		out, err := exec.Command("rustc", "--edition=2024", "--crate-type=cdylib", "--target="+testkit.RustTarget, "--error-format=short",
			"--extern=modhost="+library, "--out-dir="+t.TempDir(), path).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("%s should fail with %q, and got:\n%s", path, want, out)
		}
	}
}
