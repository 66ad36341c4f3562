package replay

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

// namedFiles is how many of a mod's changed files are listed.
const namedFiles = 8

// ModChange is a mod that is not as it was recorded.
type ModChange struct {
	Mod string
	// Change is "changed", "added" or "removed".
	Change string
	// Files are the first few that differ.
	Files []string `json:",omitempty"`
}

func (c ModChange) String() string {
	switch c.Change {
	case "added":
		return c.Mod + " is not in the recording, and is added"
	case "removed":
		return c.Mod + " is in the recording but not in the folder, and is left out"
	}
	return c.Mod + " differs from the recorded one in " + strings.Join(c.Files, ", ")
}

// cast says how a replay's mods differ from the recorded ones. With the zero value, they do not.
type cast struct {
	changes []ModChange
	// standIns maps a recorded version to the blob that replaces it, or to "".
	standIns map[modVersion]string
	added    []modVersion
	// dirs holds where the user's mods came from, by blob.
	dirs map[string]string
}

// castFrom compares the mods in dir with all their recorded versions. One that equals none stands in for
// the last that has its version number, or else for the last of all. Dir may be one mod, and the rest are then as recorded.
func (r *recording) castFrom(dir string) (c cast, err error) {
	if dir == "" {
		return c, nil
	}
	c.standIns, c.dirs = map[modVersion]string{}, map[string]string{}
	versions, folders := map[string][]modVersion{}, map[string]bool{}
	for _, l := range r.loads {
		for _, v := range l.Mods {
			versions[v.ID] = append(versions[v.ID], v)
		}
		for _, folder := range l.Folders {
			folders[folder] = true
		}
	}
	mods, alone, err := r.find(dir, slices.Collect(maps.Keys(versions)))
	if err != nil {
		return c, err
	}
	for _, mod := range mods {
		data, err := mod.Snapshot(slices.Collect(maps.Keys(folders)))
		if err == nil {
			err = c.consider(r, mod, data, versions[mod.ID])
		}
		if err != nil {
			return c, err
		}
		delete(versions, mod.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(versions)) {
		// Of one that came or went with a reload, the folder can show only one side.
		if !alone && len(versions[id]) == len(r.loads) {
			c.changes = append(c.changes, ModChange{Mod: id, Change: "removed"})
			for _, v := range versions[id] {
				c.standIns[v] = ""
			}
		}
	}
	return c, nil
}

// find returns the mods in dir that were recorded or would load. Their dependencies may be in the recording alone.
func (r *recording) find(dir string, recorded []string) (mods []*pack.Mod, alone bool, err error) {
	var problems problem.List
	if mods, err = pack.List(dir, &problems); err != nil || problems.Failed() {
		return nil, false, cmp.Or(err, problems.Err())
	}
	if i := slices.IndexFunc(mods, func(m *pack.Mod) bool { return m.Dir == filepath.Clean(dir) }); i >= 0 {
		return mods[i : i+1], true, nil
	}
	var disabled []string
	_ = json.Unmarshal(r.loads[len(r.loads)-1].Config["Disable"], &disabled) // loading reports a bad one
	return slices.DeleteFunc(mods, func(m *pack.Mod) bool {
		off := m.Manifest.DisabledByDefault || slices.ContainsFunc(disabled, func(id string) bool { return strings.EqualFold(id, m.ID) })
		return off && !slices.Contains(recorded, m.ID)
	}), false, nil
}

func (c *cast) consider(r *recording, mod *pack.Mod, data []byte, recorded []modVersion) error {
	own := modVersion{mod.ID, mod.Version.Original(), blobName(data)}
	if slices.ContainsFunc(recorded, func(v modVersion) bool { return v.Blob == own.Blob }) {
		return nil
	}
	c.dirs[own.Blob] = mod.Dir
	if len(recorded) == 0 {
		c.added, c.changes = append(c.added, own), append(c.changes, ModChange{Mod: mod.ID, Change: "added"})
		return os.WriteFile(r.blob(own.Blob), data, 0o600)
	}
	replaced := recorded[len(recorded)-1]
	for _, v := range recorded {
		if v.Version == own.Version {
			replaced = v
		}
	}
	before, err := os.ReadFile(r.blob(replaced.Blob))
	if err != nil {
		return err
	}
	c.standIns[replaced] = own.Blob
	c.changes = append(c.changes, ModChange{mod.ID, "changed", changedFiles(before, data)})
	return os.WriteFile(r.blob(own.Blob), data, 0o600)
}

func changedFiles(before, after []byte) (names []string) {
	var checksums [2]map[string]uint64
	for i, data := range [...][]byte{before, after} {
		checksums[i] = map[string]uint64{}
		if z, _ := zip.NewReader(bytes.NewReader(data), int64(len(data))); z != nil { // a damaged one has no files
			for _, f := range z.File {
				checksums[i][f.Name] = 1<<32 | uint64(f.CRC32)
				names = append(names, f.Name)
			}
		}
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return checksums[0][name] == checksums[1][name] })
	if len(names) > namedFiles {
		return append(names[:namedFiles], fmt.Sprintf("and %d more", len(names)-namedFiles))
	}
	return names
}

// mods returns those to load in place of a load's.
func (c *cast) mods(l *load) (mods []modVersion) {
	for _, v := range l.Mods {
		if blob, replaced := c.standIns[v]; replaced {
			v.Blob = blob
		}
		if v.Blob != "" {
			mods = append(mods, v)
		}
	}
	return append(mods, c.added...)
}
