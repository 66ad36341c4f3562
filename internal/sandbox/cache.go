package sandbox

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/internal/meter"
)

const (
	maxCacheBytes   = 1 << 30
	maxCacheEntries = 1000

	entryFile = "module"
	sumFile   = "sum"
)

// DefaultCacheDir returns the user's own folder for compiled code, or "" if there is none.
func DefaultCacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "modhost", "code")
}

// A cache keeps a folder for each module: its cacheEntry, the engine's files,
// and a checksum of them all. A folder is filled under a temporary name and then
// renamed, so processes can share a cache. Every failure is just a miss.
type cache struct{ dir string }

type cacheEntry struct {
	Outline meter.Outline
	Metered []byte
}

func openCache(dir string) cache {
	if makePrivateDir(dir) != nil {
		return cache{}
	}
	return cache{dir}
}

// makePrivateDir refuses a folder that others can write to, since what a cache holds is run unchecked.
func makePrivateDir(dir string) error {
	if dir == "" {
		return errors.New("this user has no cache folder; set HOME")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("%w; let this user make that folder", err)
	}
	if info, err := os.Stat(dir); err != nil || !private(info) {
		return fmt.Errorf("others can write to %s; make it this user's own, with mode 700", dir)
	}
	return nil
}

// CheckCacheDir says why compiled code cannot be kept in dir, and what to do.
func CheckCacheDir(dir string) error {
	if err := makePrivateDir(dir); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(dir, "probe")
	if err != nil {
		return fmt.Errorf("%w; let this user write to that folder", err)
	}
	return os.Remove(probe)
}

func cacheKey(engine string, entries []string, wasm []byte) string {
	h := sha256.New()
	fmt.Fprintf(h, "%d %q %q\n", meter.Version, engine, entries)
	h.Write(wasm)
	return hex.EncodeToString(h.Sum(nil))
}

// cacheFolder matches what the cache made, and so may remove.
var cacheFolder = regexp.MustCompile(`^[0-9a-f]{64}(\.\d+)?$`)

// get returns an intact entry and the folder with the engine's files.
func (c cache) get(key string) (entry cacheEntry, dir string, ok bool) {
	if c.dir == "" {
		return entry, "", false
	}
	dir = filepath.Join(c.dir, key)
	want, err := os.ReadFile(filepath.Join(dir, sumFile))
	if err != nil {
		return entry, "", false
	}
	sum, encoded, err := checksum(dir, key)
	if err != nil || !bytes.Equal(sum, want) || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&entry) != nil {
		return entry, "", false
	}
	_ = os.Chtimes(dir, time.Time{}, time.Now()) // for trim
	return entry, dir, true
}

// put stores an entry with whatever compile writes into the folder it is given.
// It does not call compile if it cannot make that folder.
func (c cache) put(key string, entry cacheEntry, compile func(dir string) error) {
	if c.dir == "" {
		return
	}
	draft, err := os.MkdirTemp(c.dir, key+".")
	if err != nil {
		return
	}
	defer os.RemoveAll(draft)
	var encoded bytes.Buffer
	if gob.NewEncoder(&encoded).Encode(entry) != nil ||
		os.WriteFile(filepath.Join(draft, entryFile), encoded.Bytes(), 0o600) != nil || compile(draft) != nil {
		return
	}
	sum, _, err := checksum(draft, key)
	if err != nil || os.WriteFile(filepath.Join(draft, sumFile), sum, 0o600) != nil {
		return
	}
	dir := filepath.Join(c.dir, key)
	_ = os.RemoveAll(dir)
	_ = os.Rename(draft, dir)
	c.trim(maxCacheBytes, maxCacheEntries)
}

// checksum covers the key and every file but the sum. It also returns the entry file.
func checksum(dir, key string) (sum, entry []byte, err error) {
	h, folder := xxh3.New(), os.DirFS(dir)
	fmt.Fprintln(h, key)
	err = fs.WalkDir(folder, ".", func(name string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() || name == sumFile {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		if name == entryFile {
			entry = content
		}
		fmt.Fprintln(h, name, len(content), xxh3.Hash128(content))
		return err
	})
	return h.Sum(nil), entry, err
}

// trim removes the least recently used folders beyond the limits, abandoned drafts among them.
func (c cache) trim(maxBytes int64, maxEntries int) {
	files, _ := os.ReadDir(c.dir)
	var folders []fs.FileInfo
	for _, file := range files {
		if info, err := file.Info(); err == nil && cacheFolder.MatchString(file.Name()) {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, folder := range folders {
		dir := filepath.Join(c.dir, folder.Name())
		if total += folderBytes(dir); total > maxBytes || i >= maxEntries {
			_ = os.RemoveAll(dir)
		}
	}
}

func folderBytes(dir string) (total int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return nil
	})
	return total
}
