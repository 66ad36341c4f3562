package pack

import (
	"slices"
	"strings"
)

// order sorts mods by dependency, then by id, and reports conflicts and cycles.
func (r *resolver) order(mods []*Mod) []*Mod {
	slices.SortFunc(mods, byID)
	follows := make(map[*Mod][]*Mod, len(mods))
	for _, m := range mods {
		follows[m] = append(follows[m], m.Dependencies...)
		for _, later := range m.relations[keyLoadBefore] {
			if other := r.matching(later); other != nil {
				follows[other] = append(follows[other], m)
			}
		}
		for _, conflict := range m.relations[keyConflicts] {
			if other := r.matching(conflict); other != nil && other != m {
				r.problems.Errorf(conflict.Place, "%s conflicts with %s in %s; remove or disable one%s", m, other, other.Dir, conflict.wayOut())
			}
		}
	}
	ordered := make([]*Mod, 0, len(mods))
	placed := make(map[*Mod]bool, len(mods))
	waitsFor := func(m *Mod) *Mod {
		for len(follows[m]) > 0 && placed[follows[m][0]] {
			follows[m] = follows[m][1:]
		}
		if len(follows[m]) == 0 {
			return nil
		}
		return follows[m][0]
	}
	for len(mods) > 0 {
		i := slices.IndexFunc(mods, func(m *Mod) bool { return waitsFor(m) == nil })
		if i < 0 {
			i = slices.Index(mods, r.reportCycle(mods[0], waitsFor))
		}
		ordered, placed[mods[i]] = append(ordered, mods[i]), true
		mods = slices.Delete(mods, i, i+1)
	}
	return ordered
}

// wayOut is advice on a conflict that only some versions have.
func (r relation) wayOut() string {
	if r.constraints == nil {
		return ""
	}
	return ", or install a version of " + r.id + " outside " + r.versions
}

// reportCycle follows waitsFor until it comes round, and returns a mod of the cycle.
func (r *resolver) reportCycle(m *Mod, waitsFor func(*Mod) *Mod) *Mod {
	for seen := map[*Mod]bool{}; !seen[m]; m = waitsFor(m) {
		seen[m] = true
	}
	names := []string{m.String()}
	for next := waitsFor(m); next != m; next = waitsFor(next) {
		names = append(names, next.String())
	}
	first := waitsFor(m)
	at := first.Place(keyLoadBefore, m.ID)
	for _, dependency := range m.wants() {
		if strings.EqualFold(dependency.id, first.ID) {
			at = dependency.Place
		}
	}
	r.problems.Errorf(at, "dependency cycle, in which each mod must load after the next: %s -> %s; remove one of these entries from Dependencies, OptionalDependencies or LoadBefore",
		strings.Join(names, " -> "), m.ID)
	m.Broken = true
	return m
}
