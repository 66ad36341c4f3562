package pack

import (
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
// dir is a mods directory, or one mod. One mod is loaded even if it is disabled
// by default, along with those of its neighbours that it depends on.
//
// The error is for a dir that is no folder. Every other problem goes in problems,
// and mods that have one are returned too, so that their assets can be checked.
func Find(dir string, options Options, problems *problem.List) ([]*Mod, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the mods folder %s: %w", dir, jsonc.Cause(err))
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; name a mod's folder, or a folder of mods", dir)
	}
	dir = filepath.Clean(dir)
	r := resolver{options: options, problems: problems, searched: dir}
	if !isMod(dir) {
		mods, err := modsIn(dir, problems)
		if err != nil {
			return nil, fmt.Errorf("cannot open the mods folder %s: %w", dir, jsonc.Cause(err))
		}
		if len(mods) == 0 {
			problems.Warnf(problem.Place{File: dir}, "no mods here; a mod is a folder with a %s", manifestName)
		}
		r.index(mods)
		r.checkOptions()
		return r.resolve(slices.DeleteFunc(mods, r.disabled)), nil
	}
	r.named, r.searched = openFolder(dir), filepath.Join(dir, "..")
	mods := []*Mod{r.named}
	if r.named.namesOtherMods() {
		// Dependencies in a folder that cannot be listed are reported as missing.
		neighbours, _ := modsIn(r.searched, &problem.List{})
		mods = append(mods, slices.DeleteFunc(neighbours, func(m *Mod) bool { return strings.EqualFold(m.ID, r.named.ID) })...)
	}
	r.index(mods)
	return r.resolve(slices.DeleteFunc(mods[:1], r.disabled)), nil
}

func (m *Mod) namesOtherMods() bool {
	return slices.ContainsFunc(m.wants(), func(r relation) bool { return !isGameModule(r.id) })
}

// isMod also recognises a mod that lacks its manifest, which would otherwise be passed over in silence.
func isMod(dir string) bool {
	fsys := os.DirFS(dir)
	if _, err := fs.Lstat(fsys, findEntry(fsys, manifestName)); err == nil {
		return true
	}
	return slices.ContainsFunc(builtInKinds, func(k Kind) bool {
		_, err := fs.Stat(fsys, k.Folder)
		return err == nil
	})
}

func openFolder(dir string) *Mod {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		absolute = dir
	}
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
		case !info.IsDir():
			if hasSuffixFold(at.File, ".zip") || hasSuffixFold(at.File, ".jar") {
				problems.Warnf(at, "archives are not loaded; unpack it into a folder")
			}
		case isMod(at.File):
			mods = append(mods, openFolder(at.File))
		default:
			warnOfHiddenMod(at, problems)
		}
	}
	return mods, err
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

// Named returns the mod that dir is, among those that Find returned for it.
func Named(dir string, mods []*Mod) (*Mod, error) {
	if i := slices.IndexFunc(mods, func(m *Mod) bool { return m.Dir == filepath.Clean(dir) }); i >= 0 {
		return mods[i], nil
	}
	return nil, fmt.Errorf("%s is not a mod; name a folder that has a %s", dir, manifestName)
}

// IsZip reports whether a file with this name is taken for a zipped mod.
func IsZip(name string) bool { return hasSuffixFold(name, ".zip") }
