package scaffold_test

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/internal/scaffold"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	mod := filepath.Join(dir, "frost")
	id, err := scaffold.Write(mod, "data")
	if err != nil {
		log.Fatal(err)
	}
	tests, _ := fs.Glob(os.DirFS(mod), "tests/*.json")
	fmt.Println(id, tests)
	// Output: local:frost [tests/warmth-halves-frostbite.json]
}
