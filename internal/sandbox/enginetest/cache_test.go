package enginetest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
)

// checkCached loads a module through a cache, as a new process would, and checks its result and names.
func checkCached(t *testing.T, e sandbox.Engine, dir string) {
	t.Helper()
	c := config()
	c.CacheDir = dir
	wasm := module(t, importAsk+"(func $divide (param i32) (result i32) (i32.div_u (i32.const 84) (local.get 0)))", "(call $ask (call $divide (local.get $arg)))")
	in := instantiate(t, must(newRuntime(t, e, c).Load(wasm)), &host{})
	got, _ := call(t, in, 2)
	_, _, err := in.Call(0, 0, plenty)
	if stack := wantFault(t, err, sandbox.Trap, "divided by zero").Stack; got != 43 || !slices.Equal(stack, []string{"divide", "run"}) {
		t.Errorf("got %d and the stack %q", got, stack)
	}
}

func filesIn(dir string) map[string]fs.FileInfo {
	files := map[string]fs.FileInfo{}
	_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			files[path] = info
		}
		return nil
	})
	return files
}

func TestWarmLoadsCompileNothing(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		dir := filepath.Join(t.TempDir(), "new", "cache")
		checkCached(t, e, dir)
		cold := filesIn(dir)
		checkCached(t, e, dir)
		warm := filesIn(dir)
		if len(cold) != 3 || len(warm) != 3 {
			t.Fatalf("want a module, its native code and a checksum, got %v and then %v", cold, warm)
		}
		for path, info := range cold {
			if !os.SameFile(info, warm[path]) || !info.ModTime().Equal(warm[path].ModTime()) {
				t.Errorf("%s was written again", path)
			}
		}
		if mode := must(os.Stat(dir)).Mode().Perm(); mode != 0o700 && runtime.GOOS != "windows" {
			t.Errorf("the folder has mode %o", mode)
		}
	})
}

func TestDamagedEntriesAreReplaced(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		dir := t.TempDir()
		checkCached(t, e, dir)
		for path := range filesIn(dir) {
			for _, damage := range []func([]byte) []byte{
				func(b []byte) []byte { b[len(b)/2] ^= 1; return b },
				func(b []byte) []byte { return b[:len(b)/2] },
				func([]byte) []byte { return nil },
			} {
				damaged := damage(must(os.ReadFile(path)))
				if err := os.WriteFile(path, damaged, 0o600); err != nil {
					t.Fatal(err)
				}
				if checkCached(t, e, dir); slices.Equal(must(os.ReadFile(path)), damaged) {
					t.Errorf("%s is still damaged", path)
				}
			}
		}
	})
}

func TestUnusableCacheFoldersAreLeftAlone(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		file, public := filepath.Join(t.TempDir(), "file"), t.TempDir()
		if err := errors.Join(os.WriteFile(file, nil, 0o600), os.Chmod(public, 0o777)); err != nil {
			t.Fatal(err)
		}
		checkCached(t, e, filepath.Join(file, "cache"))
		if checkCached(t, e, public); len(filesIn(public)) > 0 && runtime.GOOS != "windows" {
			t.Error("code was cached where anyone can replace it")
		}

		for dir, advice := range map[string]string{"": "set HOME", filepath.Join(file, "cache"): "make that folder", public: "mode 700"} {
			if err := sandbox.CheckCacheDir(dir); runtime.GOOS != "windows" && (err == nil || !strings.Contains(err.Error(), advice)) {
				t.Errorf("the folder %q gets %v", dir, err)
			}
		}

		c := config()
		c.CacheDir = filepath.Join(t.TempDir(), "gone")
		if err := sandbox.CheckCacheDir(c.CacheDir); err != nil {
			t.Error(err)
		}
		r := newRuntime(t, e, c)
		if err := errors.Join(os.Remove(c.CacheDir), os.WriteFile(c.CacheDir, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
		call(t, instantiate(t, must(r.Load(module(t, "", "(i32.const 0)"))), &host{}), 0)
	})
}

func TestCachedModulesMeetTheCurrentConfig(t *testing.T) {
	wasm := module(t, importAsk+`(memory 2) (func (export "other") (param i32) (result i32) (i32.const 2))`, "(i32.const 1)")
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		dir := t.TempDir()
		loadWith := func(change func(*sandbox.Config)) (*sandbox.Module, error) {
			c := config()
			c.CacheDir = dir
			change(&c)
			return newRuntime(t, e, c).Load(wasm)
		}
		must(loadWith(func(*sandbox.Config) {}))
		for want, change := range map[string]func(*sandbox.Config){
			"unknown import":  func(c *sandbox.Config) { c.Imports = nil },
			"limit is 64 KiB": func(c *sandbox.Config) { c.MemoryBytes = 64 << 10 },
			"too old":         func(c *sandbox.Config) { c.CheckExports = func([]string) error { return errors.New("too old") } },
		} {
			if _, err := loadWith(change); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
		m := must(loadWith(func(c *sandbox.Config) { c.Entries = []string{"other"} }))
		if got, _ := call(t, instantiate(t, m, &host{}), 0); got != 2 {
			t.Error("the entry of another Config was called")
		}
	})
}
