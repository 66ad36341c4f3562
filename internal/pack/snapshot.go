package pack

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/archive"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

// Snapshot returns a zip of the files that loading m reads, which loads as m does under any name.
// Folders are those of the kinds of asset. The same files give the same bytes.
func (m *Mod) Snapshot(folders []string) ([]byte, error) {
	var problems problem.List
	names := m.loadedFiles(folders, &problems)
	if problems.Failed() {
		return nil, problems.Err()
	}
	top := ""
	if m.namedByFolder {
		top = m.folderName + "/"
	}
	for i := range names {
		names[i] = top + names[i]
	}
	var zip bytes.Buffer
	err := archive.Write(&zip, names, func(name string) ([]byte, error) { return m.readWhole(strings.TrimPrefix(name, top)) })
	return zip.Bytes(), err
}

// Folders lists those of the kinds of asset.
func (a *Assets) Folders() (folders []string) {
	for _, k := range a.Kinds() {
		folders = append(folders, k.Folder)
	}
	return folders
}

func (m *Mod) loadedFiles(folders []string, problems *problem.List) []string {
	names := slices.Concat([]string{findEntry(m.FS, manifestName)}, m.files("Server", ".json", problems), m.files(languagesFolder, ".lang", problems))
	// A kind's own folder may be a link, which the search of Server does not follow.
	for _, folder := range folders {
		names = append(names, m.files(folder, ".json", problems)...)
	}
	if m.Manifest.Wasm != "" {
		names = append(names, m.Manifest.Wasm)
	}
	return names
}

func (m *Mod) readWhole(name string) ([]byte, error) {
	data, err := jsonc.ReadBytes(m.FS, name, maxWasmSize)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", m.Path(name), err)
	}
	return data, nil
}
