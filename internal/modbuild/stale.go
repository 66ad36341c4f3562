package modbuild

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/pack"
)

var sourceSuffixes = []string{".go", ".rs", ".c", ".cpp", ".h", ".hpp", ".zig", ".ts", ".wat"}

// NewerSource returns a source file of the mod that has changed since its Wasm was built, or "".
func NewerSource(m *pack.Mod) (newer string) {
	wasm, err := fs.Stat(m.FS, m.Manifest.Wasm)
	if err != nil || m.Manifest.Build == "" || m.Zipped {
		return ""
	}
	// What cannot be read cannot be compared, and the build would report it.
	_ = fs.WalkDir(m.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
		case entry.IsDir() && (base == "target" || base == "node_modules" || name != "." && strings.HasPrefix(base, ".")):
			return fs.SkipDir
		case slices.Contains(sourceSuffixes, path.Ext(name)):
			if info, err := entry.Info(); err == nil && info.ModTime().After(wasm.ModTime()) {
				newer = m.Path(name)
				return fs.SkipAll
			}
		}
		return nil
	})
	return newer
}
