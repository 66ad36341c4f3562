package scaffold

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

const (
	group = "local"
	// sdkFolder holds the SDK in a new mod, laid out as in the repository.
	sdkFolder = "modhost"
)

// templates are by language. Each language's file adds its own.
var templates = map[string]template{}

// Languages lists what Write accepts.
func Languages() []string { return slices.Sorted(maps.Keys(templates)) }

type template struct {
	// sources has the folder example, which becomes the mod. The rest, less Go tests, goes into sdkFolder.
	sources fs.FS
	example string
	// name is what the example's manifest calls it.
	name string
	// ids are the example's effects and conditions. All mods share those
	// namespaces, so each gets the new mod's name as a prefix.
	ids []string
	// ignore is the text of .gitignore.
	ignore string
	// adapt, if set, edits and adds to the mod's files, which are by path.
	adapt func(files map[string]string, packageName string)
}

// render returns the files of a mod with this name, by path.
func (t template) render(name string) (map[string]string, error) {
	renames := []string{
		`"Group": "example"`, `"Group": "` + group + `"`,
		`"Name": "` + t.name + `"`, `"Name": "` + name + `"`,
		"../../sdk/", sdkFolder + "/sdk/",
	}
	for _, id := range t.ids {
		renames = append(renames, `"`+id+`"`, `"`+name+"_"+id+`"`, "/"+id+".json", "/"+name+"_"+id+".json")
	}
	rename := strings.NewReplacer(renames...).Replace

	example, err := readFolder(t.sources, t.example)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for file, text := range example {
		files[rename(file)] = rename(text)
	}
	return files, t.equip(files, name)
}

// equip adds to a mod's own files its SDK, and whatever else it needs to build outside the repository.
func (t template) equip(files map[string]string, name string) error {
	sources, err := readFolder(t.sources, ".")
	if err != nil {
		return err
	}
	for file, text := range sources {
		if !strings.HasPrefix(file, t.example+"/") {
			files[path.Join(sdkFolder, file)] = text
		}
	}
	files[".gitignore"] = t.ignore
	if t.adapt != nil {
		t.adapt(files, packageName(name))
	}
	return nil
}

// readFolder returns the files under dir, less Go tests, by their paths from there.
func readFolder(sources fs.FS, dir string) (map[string]string, error) {
	files := map[string]string{}
	err := fs.WalkDir(sources, dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(file, "_test.go") {
			return err
		}
		data, err := fs.ReadFile(sources, file)
		files[strings.TrimPrefix(file, dir+"/")] = string(data)
		return err
	})
	return files, err
}
