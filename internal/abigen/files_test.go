package abigen_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/internal/abigen"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	const root = "../.."
	files, err := abigen.Files(root)
	if err != nil || len(files) == 0 {
		t.Fatalf("generated %d files: %v", len(files), err)
	}
	for path, want := range files {
		if have, _ := os.ReadFile(filepath.Join(root, path)); !bytes.Equal(have, want) {
			t.Errorf("%s is stale; run go generate ./abi", path)
		}
	}
}
