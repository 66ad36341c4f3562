package archive_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/internal/archive"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	var zipped bytes.Buffer
	file := filepath.Join(dir, "mod.zip")
	err = archive.Write(&zipped, []string{"Server/note.txt"}, func(string) ([]byte, error) { return []byte("hello"), nil })
	if err := errors.Join(err, os.WriteFile(file, zipped.Bytes(), 0o600)); err != nil {
		log.Fatal(err)
	}

	files, err := archive.Open(file)
	if err != nil {
		log.Fatal(err)
	}
	text, err := fs.ReadFile(files, "Server/note.txt")
	fmt.Println(string(text), err)
	// Output: hello <nil>
}
