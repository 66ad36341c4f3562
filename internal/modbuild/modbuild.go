// Package modbuild makes mods' Wasm files, as their manifests' Build settings say.
// A Build setting can run any program, so nothing that loads mods imports this package.
package modbuild

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

// Result is the outcome of building one mod.
type Result struct {
	Mod string
	// Wasm is the file as the user would type it, and Bytes its size.
	Wasm  string
	Bytes int
	// Changed says that the file is new, or differs from what was there.
	Changed bool
	Failed  bool
	// Output is what the compiler or the command printed.
	Output string
	Took   time.Duration `json:"-"`
}

// Progress hears of each build. Its functions are never called at the same time.
type Progress struct {
	Started  func(*pack.Mod)
	Finished func(Result)
}

// Build builds each of mods that has a Build setting, and returns their results
// in the same order. Each failure is also an error in problems.
func Build(ctx context.Context, mods []*pack.Mod, progress Progress, problems *problem.List) []Result {
	var mu sync.Mutex
	finished := map[*pack.Mod]Result{}
	build := func(m *pack.Mod) {
		if ctx.Err() != nil {
			return
		}
		mu.Lock()
		progress.Started(m)
		mu.Unlock()
		result, err := buildOne(ctx, m)
		if ctx.Err() != nil {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if err != nil {
			problems.Errorf(m.Place("Build"), "cannot build %s: %v", m.ID, err)
		}
		finished[m] = result
		progress.Finished(result)
	}
	schedule(mods, build)
	results := []Result{}
	for _, m := range mods {
		if result, ok := finished[m]; ok {
			results = append(results, result)
		}
	}
	return results
}

// ErrOnlyData is why [Compile] refuses a mod that has nothing to build.
var ErrOnlyData = errors.New("has no Build setting")

// Compile builds the one mod in dir, and returns its Wasm. Only a command line
// writes to dir. An error ends with what the compiler printed.
func Compile(ctx context.Context, dir string) ([]byte, error) {
	var problems problem.List
	mods, err := pack.List(dir, &problems)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(mods, func(m *pack.Mod) bool { return filepath.Clean(m.Dir) == filepath.Clean(dir) })
	if i < 0 {
		return nil, errors.Join(fmt.Errorf("%s is not a mod", dir), problems.Err())
	}
	if setting(mods[i]) == "" {
		return nil, errors.Join(fmt.Errorf("%s %w", dir, ErrOnlyData), problems.Err())
	}
	var output bytes.Buffer
	wasm, err := makeWasm(ctx, mods[i], &output)
	if err != nil {
		return nil, fmt.Errorf("cannot build %s: %w\n%s", dir, err, &output)
	}
	return wasm, nil
}

// schedule runs the compilers side by side. Command lines come last and one at a
// time, since nothing is known of what they read and write.
func schedule(mods []*pack.Mod, build func(*pack.Mod)) {
	var running sync.WaitGroup
	var commands []*pack.Mod
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	first := map[string]*sync.Once{}
	for _, m := range mods {
		switch {
		case runsCommand(m):
			commands = append(commands, m)
		case setting(m) != "":
			once := cmp.Or(first[setting(m)], new(sync.Once))
			first[setting(m)] = once
			running.Go(func() {
				built := false
				if compilers[setting(m)].warmsCache {
					once.Do(func() { build(m); built = true })
				}
				if !built {
					slots <- struct{}{}
					build(m)
					<-slots
				}
			})
		}
	}
	running.Wait()
	for _, m := range commands {
		build(m)
	}
}

func setting(m *pack.Mod) string { return strings.ToLower(strings.TrimSpace(m.Manifest.Build)) }

// runsCommand reports whether the mod's Build setting is a command line.
func runsCommand(m *pack.Mod) bool { return setting(m) != "" && compilers[setting(m)].compile == nil }

// outputFile returns the Wasm file that building the mod writes, or "" if it is not built.
func outputFile(m *pack.Mod) string {
	if setting(m) == "" || m.Manifest.Wasm == "" {
		return ""
	}
	return m.Path(m.Manifest.Wasm)
}

func buildOne(ctx context.Context, m *pack.Mod) (Result, error) {
	began := time.Now()
	var output bytes.Buffer
	before, _ := fs.ReadFile(m.FS, m.Manifest.Wasm) // missing on the first build
	wasm, err := makeWasm(ctx, m, &output)
	changed := err == nil && !bytes.Equal(wasm, before)
	if changed && !runsCommand(m) {
		err = replaceFile(m.Dir, m.Manifest.Wasm, wasm)
	} else if err == nil && NewerSource(m) != "" {
		err = os.Chtimes(outputFile(m), time.Time{}, time.Now()) // it is up to date after all
	}
	return Result{
		Mod: m.ID, Wasm: outputFile(m), Bytes: len(wasm), Changed: changed && err == nil, Failed: err != nil,
		Output: output.String(), Took: time.Since(began),
	}, err
}

func makeWasm(ctx context.Context, m *pack.Mod, output *bytes.Buffer) ([]byte, error) {
	// The suffix also keeps a slip from overwriting the mod's source.
	if !strings.HasSuffix(strings.ToLower(m.Manifest.Wasm), ".wasm") {
		return nil, errors.New(`Build needs Wasm to name a .wasm file inside the mod's folder, such as "Wasm": "mod.wasm"`)
	}
	if c, ok := compilers[setting(m)]; ok {
		return c.build(ctx, m.Dir, output)
	}
	if err := run(shell(ctx, m.Manifest.Build), m.Dir, output); err != nil {
		return nil, err
	}
	wasm, err := fs.ReadFile(m.FS, m.Manifest.Wasm)
	if err != nil {
		return nil, fmt.Errorf("its command must write %s: %w", outputFile(m), err)
	}
	return wasm, nil
}
