package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

// Options is the operator's choice of mods, by id. Disable wins.
type Options struct{ Enable, Disable []string }

// Find returns the mods in dir in load order, reading only their manifests.
// dir is a mods directory, or one mod, as a folder or a zip. One mod is loaded even
// if it is disabled by default, along with those of its neighbours that it depends on.
//
// The error is for a dir that is neither. Every other problem goes in problems,
// and mods that have one are returned too, so that their assets can be checked.
func Find(dir string, options Options, problems *problem.List) ([]*Mod, error) {
	loaded, _, err := find(dir, options, problems)
	return loaded, err
}

// List is Find for tools that work on mods without loading them. After the mods that
// would load come the directory's others, such as disabled ones. Only a folder's
// unreadable manifest is an error: what would just stop a load is a warning.
func List(dir string, problems *problem.List) ([]*Mod, error) {
	var loading problem.List
	mods, inDir, err := find(dir, Options{}, &loading)
	for _, m := range inDir {
		if !slices.Contains(mods, m) {
			mods = append(mods, m)
		}
	}
	for _, m := range mods {
		if m.manifest == nil && !m.Zipped {
			problems.Merge(&m.problems)
		}
	}
	unreadable := problems.Errors()
	for _, p := range slices.Concat(loading.Errors(), loading.Warnings()) {
		if !slices.Contains(unreadable, p) {
			problems.Warnf(problem.Place{File: p.File, Line: p.Line}, "%s", p.Message)
		}
	}
	return mods, err
}

// Named returns the mod whose folder is dir, among those that Find returned for it.
func Named(dir string, mods []*Mod) (*Mod, error) {
	if i := slices.IndexFunc(mods, func(m *Mod) bool { return m.Dir == filepath.Clean(dir) && !m.Zipped }); i >= 0 {
		return mods[i], nil
	}
	return nil, fmt.Errorf("%s is not a mod's folder; name one that has a %s", dir, manifestName)
}

// find also returns all the mods in dir, if it is a mods directory.
func find(dir string, options Options, problems *problem.List) (loaded, inDir []*Mod, err error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot open the mods folder %s: %w", dir, jsonc.Cause(err))
	}
	dir = filepath.Clean(dir)
	r := resolver{options: options, problems: problems, searched: dir}
	switch {
	case !info.IsDir() && IsZip(dir):
		named, _ := openZip(dir) // the mod has the error on record
		return r.resolveOne(named), nil, nil
	case !info.IsDir():
		return nil, nil, fmt.Errorf("%s is a file; name a mod's folder or zip, or a folder of mods", dir)
	case isMod(os.DirFS(dir)):
		return r.resolveOne(openFolder(dir)), nil, nil
	}
	if inDir, err = modsIn(dir, problems); err != nil {
		return nil, nil, fmt.Errorf("cannot open the mods folder %s: %w", dir, jsonc.Cause(err))
	}
	if len(inDir) == 0 {
		problems.Warnf(problem.Place{File: dir}, "no mods here; a mod is a folder or a zip with a %s", manifestName)
	}
	r.index(inDir)
	r.checkOptions()
	return r.resolve(slices.DeleteFunc(slices.Clone(inDir), r.disabled)), inDir, nil
}

// resolveOne returns named, and those of its neighbours that it depends on, in load order.
func (r *resolver) resolveOne(named *Mod) []*Mod {
	r.named, r.searched = named, filepath.Join(named.Dir, "..")
	mods := []*Mod{named}
	if named.namesOtherMods() {
		// Dependencies in a folder that cannot be listed are reported as missing.
		neighbours, _ := modsIn(r.searched, &problem.List{})
		mods = append(mods, slices.DeleteFunc(neighbours, func(m *Mod) bool { return strings.EqualFold(m.ID, named.ID) })...)
	}
	r.index(mods)
	return r.resolve(slices.DeleteFunc(mods[:1], r.disabled))
}

func (m *Mod) namesOtherMods() bool {
	return slices.ContainsFunc(m.wants(), func(r relation) bool { return !isGameModule(r.id) })
}

// isMod also recognises a mod that lacks its manifest, which would otherwise be passed over in silence.
func isMod(fsys fs.FS) bool {
	if _, err := fs.Lstat(fsys, findEntry(fsys, manifestName)); err == nil {
		return true
	}
	return slices.ContainsFunc(builtInKinds, func(k Kind) bool {
		_, err := fs.Stat(fsys, k.Folder)
		return err == nil
	})
}

func absolutePath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

func openFolder(dir string) *Mod {
	absolute := absolutePath(dir)
	return openMod(folder(absolute), dir, filepath.Base(absolute))
}

func modsIn(dir string, problems *problem.List) ([]*Mod, error) {
	entries, err := os.ReadDir(dir)
	var mods []*Mod
	for _, entry := range entries {
		if isHidden(entry.Name()) {
			continue
		}
		at := problem.Place{File: filepath.Join(dir, entry.Name())}
		switch info, err := os.Stat(at.File); {
		case err != nil:
			problems.Warnf(at, "cannot open this, so it is not loaded: %v", jsonc.Cause(err))
		case !info.IsDir() && IsZip(at.File):
			if m, err := openZip(at.File); errors.Is(err, errNoMod) {
				problems.Warnf(at, "not loaded, since %v", err)
			} else {
				mods = append(mods, m)
			}
		case !info.IsDir():
			warnOfStrayFile(at, problems)
		case isMod(os.DirFS(at.File)):
			mods = append(mods, openFolder(at.File))
		default:
			warnOfHiddenMod(at, problems)
		}
	}
	return mods, err
}

// warnOfStrayFile explains a file that its owner may take for a mod.
func warnOfStrayFile(at problem.Place, problems *problem.List) {
	switch strings.ToLower(filepath.Ext(at.File)) {
	case ".jar":
		problems.Warnf(at, "not loaded; to load its data without its Java code, rename it to end in %s", zipSuffix)
	case ".wasm":
		problems.Warnf(at, "not loaded; put it in a folder of its own, with a %s that names it as Wasm", manifestName)
	case ".7z", ".rar", ".tar", ".tgz", ".gz":
		problems.Warnf(at, "not loaded, since a mod is a folder or a zip; unpack it")
	}
}

// warnOfHiddenMod explains a folder that is no mod, if it may hold one: unpacking an archive often adds a level.
func warnOfHiddenMod(at problem.Place, problems *problem.List) {
	entries, err := os.ReadDir(at.File)
	if err != nil {
		problems.Warnf(at, "cannot open this, so it is not loaded: %v", jsonc.Cause(err))
	}
	for _, entry := range entries {
		inner := filepath.Join(at.File, entry.Name())
		if _, err := os.Stat(filepath.Join(inner, manifestName)); err == nil && !isHidden(entry.Name()) {
			problems.Warnf(at, "not loaded, since it has no %s; if %s is the mod, move it up a level", manifestName, inner)
			return
		}
	}
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func hasSuffixFold(name, suffix string) bool {
	return len(name) >= len(suffix) && strings.EqualFold(name[len(name)-len(suffix):], suffix)
}
