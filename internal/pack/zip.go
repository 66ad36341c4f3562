package pack

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/archive"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

const zipSuffix = ".zip"

// IsZip reports whether a file with this name is taken for a zipped mod.
func IsZip(name string) bool { return hasSuffixFold(name, zipSuffix) }

var errNoMod = errors.New("there is no " + manifestName + " at its top, or one folder down")

// openZip returns the mod in file. With an error, the mod is Broken and empty, and has that error on record.
func openZip(file string) (*Mod, error) {
	name := filepath.Base(file)
	fsys, name, err := unwrap(file, name[:len(name)-len(zipSuffix)])
	if err != nil {
		m := &Mod{FS: embed.FS{}, Dir: file, Zipped: true, Broken: true}
		m.problems.Errorf(problem.Place{File: file}, "cannot load this zip: %v; remove it, or make it again with `modhost pack`", jsonc.Cause(err))
		m.identify(name)
		return m, err
	}
	m := openMod(fsys, file, name)
	m.Zipped, m.Manifest.Build = true, ""
	return m, nil
}

// unwrap finds the mod in a zip. Zipping a folder puts it one level down, and that folder's name then replaces name.
func unwrap(file, name string) (fs.FS, string, error) {
	fsys, err := archive.Open(absolutePath(file))
	if err != nil || isMod(fsys) {
		return fsys, name, err
	}
	entries, err := fs.ReadDir(fsys, ".")
	if err != nil {
		return nil, name, err
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		inner, err := fs.Sub(fsys, entry.Name())
		return err != nil || isHidden(entry.Name()) || strings.EqualFold(entry.Name(), "__MACOSX") || !isMod(inner)
	})
	switch len(entries) {
	case 0:
		return nil, name, errNoMod
	case 1:
		fsys, err = fs.Sub(fsys, entries[0].Name())
		return fsys, entries[0].Name(), err
	}
	return nil, name, fmt.Errorf("it holds both %q and %q, and each mod needs its own", entries[0].Name(), entries[1].Name())
}
