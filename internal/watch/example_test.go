package watch_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/internal/watch"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	w, err := watch.New()
	if err != nil {
		log.Fatal(err)
	}
	defer w.Close()
	if err := errors.Join(w.Add(dir), os.WriteFile(filepath.Join(dir, "manifest.json"), []byte("{}"), 0o600)); err != nil {
		log.Fatal(err)
	}

	changed, err := w.Wait(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(filepath.Base(changed[0]))
	// Output: manifest.json
}
