package pack

import (
	"path"
	"slices"

	"github.com/modhost/modhost/internal/problem"
)

// The terrain's kinds have names and folders that a mod may well choose for a kind of its own, so
// they yield. In a folder that both would read, the files of that mod and of those that depend on it
// are of its kind, and all others are the host's.

// readYielding keeps the kind's problems aside until Build, as Declare may yet take files from it.
func (a *Assets) readYielding(k *Kind) {
	problems := a.problems
	k.pending = &problem.List{}
	a.problems = k.pending
	a.load(k)
	a.problems = problems
}

// share divides the files between a declared kind and the yielding kinds that it overlaps.
func (a *Assets) share(declared *Kind, declarer *Mod) {
	isDeclarers := func(m *Mod) bool { return m == declarer || m.DependsOn(declarer) }
	for _, k := range a.kinds {
		if !k.yields || !overlaps(k.Folder, declared.Folder) {
			continue
		}
		k.skips = append(k.skips, func(m *Mod, file string) bool { return isDeclarers(m) && within(file, declared.Folder) })
		declared.skips = append(declared.skips, func(m *Mod, file string) bool { return !isDeclarers(m) && within(file, k.Folder) })
		a.readYielding(k)
	}
}

// inNamesake reports whether a declared kind that has the name of a yielding one has the id.
func (a *Assets) inNamesake(k *Kind, id string) bool {
	return k.yields && slices.ContainsFunc(a.kinds, func(other *Kind) bool { return path.Base(other.Name) == k.Name && other.byID[id] != nil })
}

func (a *Assets) reportPending() {
	for _, k := range a.kinds {
		if k.pending != nil {
			a.problems.Merge(k.pending)
			k.pending = nil
		}
	}
}
