package modbuild

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/modhost/modhost/internal/pack"
)

const (
	// rewrites is how many builds in a row must change a file before it counts as their product.
	rewrites = 3
	// fileClockLag allows for file times, which come from a coarser clock.
	fileClockLag = 20 * time.Millisecond
)

// Products tells the files that builds write from those that people do, so that
// building on every change does not go on for ever. The zero value is ready to use.
type Products struct {
	mods         []*pack.Mod
	began, ended time.Time
	streaks      map[string]int
}

// Built notes that mods were built from began until now.
func (p *Products) Built(mods []*pack.Mod, began time.Time) {
	p.mods, p.began, p.ended = mods, began.Add(-fileClockLag), time.Now()
}

// Without returns the changed files other than each mod's Wasm, and those that
// a command line keeps rewriting, such as its log.
func (p *Products) Without(changed []string) []string {
	if p.streaks == nil {
		p.streaks = map[string]int{}
	}
	return slices.DeleteFunc(slices.Clone(changed), func(file string) bool {
		if p.streaks[file]++; !p.changedUnderCommand(file) {
			delete(p.streaks, file)
		}
		return p.streaks[file] >= rewrites || slices.ContainsFunc(p.mods, func(m *pack.Mod) bool { return outputFile(m) == file })
	})
}

func (p *Products) changedUnderCommand(file string) bool {
	info, err := os.Stat(file)
	if err != nil || info.ModTime().Before(p.began) || info.ModTime().After(p.ended) {
		return false
	}
	return slices.ContainsFunc(p.mods, func(m *pack.Mod) bool {
		inside, err := filepath.Rel(m.Dir, file)
		return runsCommand(m) && err == nil && filepath.IsLocal(inside)
	})
}
