package watch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/zeebo/xxh3"
)

// state is what is known of a file. Its size and time save reading it again.
type state struct {
	size     int64
	modified time.Time
	digest   uint64
}

// scratch matches hidden files, and what editors and package managers leave about.
var scratch = regexp.MustCompile(`^[.#]|~$|\.(swp|swx|tmp|bak)$|___jb_\w+___$|^node_modules$`)

// scan records the files at or under path in found, and watches the folders.
// Whatever cannot be read counts as missing: it may have been removed just now.
func (w *Watcher) scan(path string, found map[string]state) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	if !info.IsDir() {
		if _, seen := found[path]; !seen && info.Mode().IsRegular() {
			found[path] = w.stateOf(path, info)
		}
		return nil
	}
	// The watch comes before the listing, so that no file can slip between them.
	if err := w.notify.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot watch %s: %w; the system's limit on watched folders may be too low", path, err)
	}
	entries, _ := os.ReadDir(path)
	builds := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "manifest.json" || e.Name() == "Cargo.toml" })
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		switch {
		case scratch.MatchString(entry.Name()), builds && entry.Name() == "target":
		case entry.Type()&fs.ModeSymlink != 0 && isFolder(inner):
			found[inner] = state{} // noted but not followed, since links may go round in circles
		default:
			if err := w.scan(inner, found); err != nil {
				return err
			}
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *Watcher) stateOf(path string, info fs.FileInfo) state {
	if known := w.files[path]; known.size == info.Size() && known.modified.Equal(info.ModTime()) {
		return known
	}
	file, err := os.Open(path)
	if err != nil {
		return state{}
	}
	defer file.Close()
	hash := xxh3.New()
	if _, err := io.Copy(hash, file); err != nil {
		return state{}
	}
	return state{size: info.Size(), modified: info.ModTime(), digest: hash.Sum64()}
}

func differences(before, after map[string]state) []string {
	var changed []string
	for file, now := range after {
		if was, known := before[file]; !known || was.digest != now.digest {
			changed = append(changed, file)
		}
	}
	for file := range before {
		if _, remains := after[file]; !remains {
			changed = append(changed, file)
		}
	}
	slices.Sort(changed)
	return changed
}
