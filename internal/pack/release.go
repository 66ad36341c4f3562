package pack

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/archive"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

// maxNamePart is in bytes, and keeps a zip's name within what file systems allow.
const maxNamePart = 64

var (
	paperwork       = regexp.MustCompile(`(?i)^(readme|licen[cs]e|copying|notice)([-_.][a-z0-9.-]+\.(md|txt)|([-_][a-z0-9-]+)?(\.(md|txt|rst))?)$`)
	unfitForName    = regexp.MustCompile(`[^\pL\pM\pN_]+`)
	unfitForVersion = regexp.MustCompile(`[^A-Za-z0-9.+]+`)
)

// Release is a zip that has been written.
type Release struct {
	Mod, Zip string
	Files    []string
}

// WriteZip puts what an operator needs of m, which is one of the mods of assets, in a zip in the current folder.
func (m *Mod) WriteZip(assets *Assets) (Release, error) {
	var problems problem.List
	if m.namedByFolder {
		problems.Errorf(m.Place("Name"), "fill in Group and Name before packing, or the mod's id would change with the zip's name")
	}
	r := Release{Mod: m.ID, Zip: m.zipName(), Files: m.releaseFiles(assets, &problems)}
	if problems.Failed() {
		return r, problems.Err()
	}
	if err := m.replaceZip(r); err != nil {
		return r, fmt.Errorf("cannot write %s: %w", r.Zip, err)
	}
	return r, nil
}

func (m *Mod) zipName() string {
	part := func(unfit *regexp.Regexp, text string) string {
		text = unfit.ReplaceAllString(text, "-")
		return cmp.Or(strings.Trim(strings.ToValidUTF8(text[:min(len(text), maxNamePart)], ""), "-."), "mod")
	}
	return part(unfitForName, m.Manifest.Group) + "-" + part(unfitForName, m.Manifest.Name) + "-" + part(unfitForVersion, m.Version.Original()) + zipSuffix
}

func (m *Mod) releaseFiles(assets *Assets, problems *problem.List) []string {
	names := m.loadedFiles(assets.Folders(), problems)
	names = append(names, slices.DeleteFunc(m.files("tests", ".json", problems), func(name string) bool { return strings.Count(name, "/") > 1 })...)
	top, _ := fs.ReadDir(m.FS, ".") // files has reported a failure
	for _, entry := range top {
		if !entry.IsDir() && paperwork.MatchString(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// replaceZip renames a finished file, so that a host which watches the folder never sees half of one.
func (m *Mod) replaceZip(r Release) error {
	hidden := "." + rand.Text() + path.Ext(r.Zip)
	file, err := os.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return jsonc.Cause(err)
	}
	defer os.Remove(hidden) // gone once it is renamed
	err = archive.Write(file, r.Files, m.readWhole)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if _, err := archive.Open(hidden); err != nil {
		return fmt.Errorf("no host would load it: %w", err)
	}
	return os.Rename(hidden, r.Zip)
}
