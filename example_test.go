package modhost_test

import (
	"fmt"
	"io/fs"
	"path"

	"github.com/modhost/modhost"
)

// Each file system has its files at their paths in the repository.
func Example() {
	effects, _ := fs.Glob(modhost.DataSources, "examples/data/Server/Entity/Effects/*.json")
	for _, file := range effects {
		fmt.Println(path.Base(file))
	}
	// Output:
	// Frostbite.json
	// Warmth.json
}
