package pack

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

// CommandsFolder holds a mod's text commands, one in each file.
const CommandsFolder = "Server/Commands"

// CommandFile is one of those files. They are not assets, since two mods may each keep a command of one name.
type CommandFile struct {
	Mod *Mod
	// Name is that of the file, without .json.
	Name string
	Tree *jsonc.Node
}

// CommandFiles returns those that can be read, the host's first and then in load order. Call it after [Assets.Declare].
func (a *Assets) CommandFiles() (files []CommandFile) {
	for _, m := range a.Mods {
		names := slices.DeleteFunc(m.files(CommandsFolder, ".json", a.problems), func(name string) bool {
			i := slices.IndexFunc(a.kinds, func(k *Kind) bool { return within(name, k.Folder) })
			if i < 0 || m == a.Mods[0] {
				return false
			}
			a.problems.Warnf(problem.Place{File: m.Path(name)}, "not read as a command, since its folder holds the kind of asset %q", a.kinds[i].Name)
			return true
		})
		for i, tree := range m.parseAll(names, a.problems) {
			if base := norm.NFC.String(path.Base(names[i])); tree != nil {
				files = append(files, CommandFile{m, base[:len(base)-len(".json")], tree})
			}
		}
	}
	return files
}

// Find returns the asset that a person means by an id, which they may write in another letter case, or nil.
func (k *Kind) Find(id string) *Asset {
	if asset := k.byID[id]; asset != nil {
		return asset
	}
	return k.byID[k.byLower[strings.ToLower(id)]]
}
