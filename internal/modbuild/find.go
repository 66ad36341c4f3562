package modbuild

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

// Find returns every mod in dir, disabled ones included. If dir is one mod, it
// returns that and its dependencies. An unreadable manifest is an error in problems.
// What would only stop a mod from loading, such as a missing dependency, is a warning.
func Find(dir string, problems *problem.List) ([]*pack.Mod, error) {
	var loading problem.List
	mods, err := pack.Find(dir, pack.Options{}, &loading)
	if err != nil {
		return nil, err
	}
	if indexOf(mods, dir) < 0 {
		mods = withDisabled(mods, dir)
	}
	for _, p := range loading.Errors() {
		report := problems.Warnf
		// Only a manifest that could not be parsed has no line of its own.
		if slices.ContainsFunc(mods, func(m *pack.Mod) bool { return m.Place() == problem.Place{File: p.File} }) {
			report = problems.Errorf
		}
		report(problem.Place{File: p.File, Line: p.Line}, "%s", p.Message)
	}
	for _, p := range loading.Warnings() {
		problems.Warnf(problem.Place{File: p.File, Line: p.Line}, "%s", p.Message)
	}
	return mods, nil
}

// withDisabled adds the mods that a load of dir leaves out, by naming each on its own.
func withDisabled(mods []*pack.Mod, dir string) []*pack.Mod {
	entries, _ := os.ReadDir(dir) // pack.Find has just read it
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || indexOf(mods, folder) >= 0 {
			continue
		}
		alone, _ := pack.Find(folder, pack.Options{}, &problem.List{}) // fails for a file, which is no mod
		if i := indexOf(alone, folder); i >= 0 {
			mods = append(mods, alone[i])
		}
	}
	return mods
}

func indexOf(mods []*pack.Mod, dir string) int {
	dir = filepath.Clean(dir)
	return slices.IndexFunc(mods, func(m *pack.Mod) bool { return m.Dir == dir })
}
