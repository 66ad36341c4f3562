package command

import (
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

// Table holds the commands of one load of the mods.
type Table struct {
	// All are in order of path.
	All    []*Command
	byName map[string]entry
}

type entry struct {
	*Command
	pack.CommandFile
}

// fullName reaches a command whichever other mods are loaded.
func (e entry) fullName() string {
	return strings.ToLower(notName.ReplaceAllString(e.Mod.Manifest.Group, "_") + ":" + notName.ReplaceAllString(e.Mod.Manifest.Name, "_") + ":" + e.names[0])
}

// newTable gives each name to the first that wants it, names before aliases. A mod replaces a command of its dependency.
func newTable(entries []entry, host *pack.Mod, problems *problem.List) *Table {
	t := &Table{byName: map[string]entry{}}
	namesakes := map[string][]entry{}
	for _, e := range entries {
		namesakes[e.names[0]] = append(namesakes[e.names[0]], e)
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		return e.Mod != host && slices.ContainsFunc(namesakes[e.names[0]], func(other entry) bool { return other.Mod.DependsOn(e.Mod) })
	})
	for _, e := range entries {
		t.byName[e.fullName()], t.All = e, append(t.All, e.Command)
		if e.setPath(e.fullName()); t.claim(e.names[0], e, problems) {
			e.setPath(e.names[0])
		}
	}
	for _, e := range entries {
		for _, alias := range e.names[1:] {
			t.claim(alias, e, problems)
		}
	}
	slices.SortFunc(t.All, func(a, b *Command) int { return strings.Compare(a.Path, b.Path) })
	return t
}

func (t *Table) claim(name string, e entry, problems *problem.List) bool {
	holder, taken := t.byName[name]
	switch {
	case !taken:
		t.byName[name] = e
	case holder.Mod == e.Mod:
		problems.Errorf(e.Tree.Place, "/%s is also a name in %s; rename one", name, holder.Tree.File)
	default:
		problems.Warnf(e.Tree.Place, "/%s belongs to %s, so this command is typed as /%s; rename it, or give it an alias", name, holder.Mod.ID, e.Path)
	}
	return !taken
}
