package testkit

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Write makes a file, and the folders above it.
func Write(t testing.TB, file, text string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(file), 0o777))
	Must(t, os.WriteFile(file, []byte(text), 0o666))
}

// CopySources copies a file or a folder, without what earlier builds made.
// Building from a copy also tells Go's test cache which files a test depends on.
func CopySources(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || strings.HasSuffix(path, ".wasm") {
			return err
		}
		inside, err := filepath.Rel(from, path)
		switch {
		case err != nil:
			return err
		case entry.Name() == "target" || entry.Name() == "node_modules" || entry.Name() == ".zig-cache":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, inside), 0o777)
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, inside), content, 0o666)
	})
}
