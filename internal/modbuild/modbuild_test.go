package modbuild_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/modhost/modhost/internal/modbuild"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/testkit"
)

func find(t *testing.T, dir string) []*pack.Mod {
	t.Helper()
	mods, err := pack.List(dir, &problem.List{})
	if err != nil {
		t.Fatal(err)
	}
	return mods
}

func TestWasmIsReplacedWholeAndOnlyIfItDiffers(t *testing.T) {
	// The mod has no go.mod of its own, like those in this repository.
	root := t.TempDir()
	testkit.Write(t, filepath.Join(root, "go.mod"), "module outer\n")
	dir := filepath.Join(root, "a")
	testkit.Write(t, filepath.Join(dir, "manifest.json"), `{"Wasm": "out/mod.wasm", "Build": "go"}`)
	build := func(body string) os.FileInfo {
		t.Helper()
		testkit.Write(t, filepath.Join(dir, "main.go"), "package main\nfunc init() {"+body+"}\nfunc main() {}\n")
		var problems problem.List
		results := modbuild.Build(t.Context(), find(t, dir), modbuild.Progress{Started: func(*pack.Mod) {}, Finished: func(modbuild.Result) {}}, &problems)
		info, err := os.Stat(filepath.Join(dir, "out", "mod.wasm"))
		if err != nil || problems.Failed() {
			t.Fatal(err, problems.Err(), results)
		}
		return info
	}
	first := build("println(1)")
	if again := build("println(1) /* no change to the code */"); !os.SameFile(first, again) {
		t.Error("an unchanged file was written")
	}
	if os.SameFile(first, build("println(2)")) {
		t.Error("a changed file was left, or written in place")
	}
	if entries, _ := os.ReadDir(filepath.Join(dir, "out")); len(entries) != 1 {
		t.Errorf("the build left %v", entries)
	}
}

func TestProductsEndALoopButKeepEdits(t *testing.T) {
	t.Chdir(t.TempDir())
	testkit.Write(t, "a/manifest.json", `{"Wasm": "mod.wasm", "Build": "make"}`)
	testkit.Write(t, "b/manifest.json", `{"Wasm": "mod.wasm", "Build": "go"}`)
	testkit.Write(t, "c/manifest.json", `{"Wasm": "mod.wasm"}`)
	wasm, log := filepath.Join("a", "mod.wasm"), filepath.Join("a", "log")
	edited, prebuilt := filepath.Join("b", "main.go"), filepath.Join("c", "mod.wasm")
	all := []string{wasm, log, edited, prebuilt}
	var products modbuild.Products
	for round, want := range [][]string{all[1:], all[1:], all[2:], all[2:]} {
		began := time.Now()
		for _, file := range all {
			testkit.Write(t, file, began.String())
		}
		products.Built(find(t, "."), began)
		if got := products.Without(all); !slices.Equal(got, want) {
			t.Errorf("after build %d: %v, want %v", round, got, want)
		}
	}
	later := time.Now().Add(time.Minute)
	if err := os.Chtimes(log, later, later); err != nil {
		t.Fatal(err)
	}
	if got := products.Without([]string{log}); len(got) != 1 {
		t.Error("an edit between builds was passed over")
	}
}
