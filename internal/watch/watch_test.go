package watch_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/modhost/modhost/internal/watch"
)

func TestWaitReportsWhatReallyChanged(t *testing.T) {
	t.Chdir(t.TempDir())
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(text string, files ...string) {
		for _, file := range files {
			must(os.MkdirAll(filepath.Dir(file), 0o777))
			must(os.WriteFile(file, []byte(text), 0o666))
		}
	}
	write("old", "mods/a/manifest.json", "mods/a/main.go", "mods/a/same.go")
	w, err := watch.New()
	must(err)
	defer w.Close()
	must(w.Add("mods"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	expect := func(want ...string) {
		t.Helper()
		got, err := w.Wait(ctx)
		must(err)
		for i := range got {
			got[i] = filepath.ToSlash(got[i])
		}
		if !slices.Equal(got, want) {
			t.Fatalf("changed: %q, want %q", got, want)
		}
	}

	write("new", "outside.txt", "mods/.git/HEAD", "mods/a/.main.go.swp", "mods/a/#main.go#", "mods/a/main.go___jb_tmp___",
		"mods/a/target/release/a.d", "mods/a/node_modules/x/y.js", "mods/a/4913", "mods/a/main.go~")
	must(os.Remove("mods/a/4913"))
	write("old", "mods/a/same.go")
	must(os.Rename("mods/a/main.go~", "mods/a/main.go"))
	expect("mods/a/main.go")

	// The same size and time, as two quick saves may have.
	info, err := os.Stat("mods/a/main.go")
	must(err)
	write("NEW", "mods/a/main.go")
	must(os.Chtimes("mods/a/main.go", info.ModTime(), info.ModTime()))
	expect("mods/a/main.go")

	write("1", "mods/a/Server/target/x.json")
	expect("mods/a/Server/target/x.json")
	write("2", "mods/a/Server/target/x.json")
	expect("mods/a/Server/target/x.json")

	must(os.Rename("mods/a/Server", "mods/a/Moved"))
	expect("mods/a/Moved/target/x.json", "mods/a/Server/target/x.json")
	write("3", "mods/a/Moved/target/x.json")
	expect("mods/a/Moved/target/x.json")

	must(os.RemoveAll("mods"))
	expect("mods/a/Moved/target/x.json", "mods/a/main.go", "mods/a/manifest.json", "mods/a/same.go")
	write("1", "mods/back.json")
	expect("mods/back.json")

	cancel()
	if _, err := w.Wait(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Wait returned %v once cancelled", err)
	}
}
