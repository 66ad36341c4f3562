package pack

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/problem"
)

// resolver chooses the mods to load from those that were found. Ids match in any letter case.
type resolver struct {
	options  Options
	problems *problem.List
	searched string
	named    *Mod // the one mod that the user named, if any
	found    map[string][]*Mod
	loaded   map[string]*Mod
	// unreadable are those found that have no manifest to say who they are.
	unreadable []*Mod
}

func (r *resolver) index(mods []*Mod) {
	r.found, r.loaded = map[string][]*Mod{}, map[string]*Mod{}
	for _, m := range mods {
		key := strings.ToLower(m.ID)
		r.found[key] = append(r.found[key], m)
		if m.manifest == nil {
			r.unreadable = append(r.unreadable, m)
		}
	}
}

func (r *resolver) ids(yield func(string) bool) {
	for _, mods := range r.found {
		if !yield(mods[0].ID) {
			return
		}
	}
}

func (r *resolver) checkOptions() {
	for _, id := range slices.Concat(r.options.Enable, r.options.Disable) {
		if r.found[strings.ToLower(id)] == nil {
			r.problems.Warnf(problem.Place{File: r.searched}, "no mod %q to enable or disable%s", id, r.problems.Hint(id, r.ids))
		}
	}
}

func (r *resolver) disabled(m *Mod) bool {
	is := func(id string) bool { return strings.EqualFold(id, m.ID) }
	return slices.ContainsFunc(r.options.Disable, is) ||
		m.Manifest.DisabledByDefault && m != r.named && !slices.ContainsFunc(r.options.Enable, is)
}

// resolve returns wanted and their dependencies, in load order.
func (r *resolver) resolve(wanted []*Mod) []*Mod {
	var mods []*Mod
	for queue := slices.Clone(wanted); len(queue) > 0; queue = queue[1:] {
		m := queue[0]
		if first := r.loaded[strings.ToLower(m.ID)]; first != nil {
			if first != m {
				r.problems.Errorf(m.Place("Name"), "%s is here twice: version %s in %s, and version %s in %s; remove one",
					m.ID, first.Version.Original(), first.Dir, m.Version.Original(), m.Dir)
			}
			continue
		}
		r.loaded[strings.ToLower(m.ID)] = m
		r.problems.Merge(&m.problems)
		mods = append(mods, m)
		for _, key := range []string{keyDependencies, keyOptional} {
			for _, dependency := range m.relations[key] {
				queue = append(queue, r.depend(m, dependency, key == keyOptional)...)
			}
		}
		slices.SortFunc(m.Dependencies, byID)
		m.Dependencies = slices.Compact(m.Dependencies)
	}
	return r.order(mods)
}

func byID(a, b *Mod) int { return strings.Compare(a.ID, b.ID) }

// depend links m to a dependency, and returns every enabled mod that answers to its id.
func (r *resolver) depend(m *Mod, dependency relation, optional bool) []*Mod {
	found := r.candidates(dependency.id)
	enabled := slices.DeleteFunc(slices.Clone(found), r.disabled)
	switch {
	case len(enabled) > 0:
		m.Dependencies = append(m.Dependencies, enabled[0])
		if slices.ContainsFunc(enabled, dependency.allows) {
			return enabled
		}
		r.problems.Errorf(dependency.Place, "%s needs %s %s, but %s has version %s; install a version that fits",
			m, dependency.id, dependency.versions, enabled[0].Dir, enabled[0].Version.Original())
	case optional:
		m.Absent = append(m.Absent, dependency.id)
		return nil
	case isGameModule(dependency.id):
		return nil
	case len(found) > 0:
		r.problems.Errorf(dependency.Place, "%s needs %s, which is disabled; enable it, or disable %s too", m, found[0], m.ID)
	default:
		advice := r.problems.Hint(dependency.id, r.ids)
		if advice == "" {
			advice = "; put that mod there"
		}
		r.problems.Errorf(dependency.Place, "%s needs %s, which is missing from the folder %q%s",
			m, strings.TrimSpace(dependency.id+" "+strings.Trim(dependency.versions, "*")), r.searched, advice)
	}
	m.Broken = true
	return enabled
}

// candidates returns the mods with this id. Failing that, a folder or zip of that name
// whose manifest is unreadable is the likely one, and its error is the one to show.
func (r *resolver) candidates(id string) []*Mod {
	id = strings.ToLower(id)
	if mods := r.found[id]; mods != nil {
		return mods
	}
	name := id[strings.LastIndex(id, ":")+1:]
	packed := strings.ReplaceAll(id, ":", "-") + "-"
	return slices.DeleteFunc(slices.Clone(r.unreadable), func(m *Mod) bool {
		file := strings.ToLower(filepath.Base(m.Dir))
		return strings.TrimSuffix(file, zipSuffix) != name && (!m.Zipped || !strings.HasPrefix(file, packed))
	})
}

// matching returns the loaded mod that a relation names, if its version is in range.
func (r *resolver) matching(to relation) *Mod {
	if m := r.loaded[strings.ToLower(to.id)]; m != nil && to.allows(m) {
		return m
	}
	return nil
}
