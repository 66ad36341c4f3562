// Command cmd rewrites the generated files in the checkout that its argument names.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/internal/abigen"
)

func main() {
	root := os.Args[1]
	files, err := abigen.Files(root)
	if err != nil {
		log.Fatal(err)
	}
	for path, content := range files {
		if err := os.WriteFile(filepath.Join(root, path), content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
