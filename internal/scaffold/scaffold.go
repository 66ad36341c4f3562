// Package scaffold writes a new mod: one of the examples under a name of its own,
// with a copy of its SDK, so that it builds anywhere and without a registry.
package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/modhost/modhost"
	"github.com/modhost/modhost/internal/jsonc"
)

// Write makes a mod in dir, which must be missing or empty, and returns its id.
// lang is "go", "rust" or "data".
func Write(dir, lang string) (id string, err error) {
	t, ok := templates[lang]
	if !ok {
		return "", fmt.Errorf("there is no template for %q; choose go, rust or data", lang)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	switch entries, err := os.ReadDir(absolute); {
	case len(entries) > 0:
		return "", fmt.Errorf("the folder %s is not empty; name a new one", dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("cannot make a mod in %s: %w; name a new folder", dir, jsonc.Cause(err))
	}
	name := freeName(absolute)
	files, err := t.render(name)
	if err != nil {
		return "", err
	}
	for file, text := range files {
		file = filepath.Join(absolute, filepath.FromSlash(file))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return "", err
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return "", err
		}
	}
	return group + ":" + name, nil
}

// render returns the files of a mod with this name, by path.
func (t template) render(name string) (map[string]string, error) {
	renames := []string{
		`"Group": "example"`, `"Group": "` + group + `"`,
		`"Name": "` + t.name + `"`, `"Name": "` + name + `"`,
		`name = "` + t.name + `"`, `name = "` + packageName(name) + `"`,
		`path = "../../`, `path = "` + sdkFolder + "/",
	}
	for _, id := range t.ids {
		renames = append(renames, `"`+id+`"`, `"`+name+"_"+id+`"`, "/"+id+".json", "/"+name+"_"+id+".json")
	}
	rename := strings.NewReplacer(renames...).Replace

	files := t.extras(packageName(name))
	err := eachFile(t.example, func(file, text string) {
		files[rename(strings.TrimPrefix(file, t.example+"/"))] = rename(text)
	})
	for _, part := range t.sdk {
		err = errors.Join(err, eachFile(part, func(file, text string) { files[path.Join(sdkFolder, file)] = text }))
	}
	return files, err
}

func eachFile(root string, visit func(file, text string)) error {
	return fs.WalkDir(modhost.Sources, root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := modhost.Sources.ReadFile(file)
		visit(file, string(data))
		return err
	})
}
