package archive_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/internal/archive"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
)

type item struct {
	zip.FileHeader
	raw []byte
}

func stored(name, text string) item {
	size := uint64(len(text))
	return item{zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE([]byte(text)), CompressedSize64: size, UncompressedSize64: size}, []byte(text)}
}

func deflated(name, text string) item {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	i := stored(name, text)
	i.Method, i.raw, i.CompressedSize64 = zip.Deflate, packed.Bytes(), uint64(packed.Len())
	return i
}

func (i item) with(change func(*zip.FileHeader)) item {
	change(&i.FileHeader)
	return i
}

func (i item) claiming(size uint64) item {
	return i.with(func(h *zip.FileHeader) { h.UncompressedSize64 = size })
}

func zipOf(items ...item) []byte {
	var data bytes.Buffer
	z := zip.NewWriter(&data)
	for _, i := range items {
		w, _ := z.CreateRaw(&i.FileHeader)
		_, _ = w.Write(i.raw)
	}
	_ = z.Close()
	return data.Bytes()
}

func many(count int, each func(i int) item) []byte {
	items := make([]item, count)
	for i := range items {
		items[i] = each(i)
	}
	return zipOf(items...)
}

// overlapping has two entries that start at the same place.
func overlapping() []byte {
	data := zipOf(stored("a", "same"), stored("b", "same"))
	binary.LittleEndian.PutUint32(data[bytes.LastIndex(data, []byte("PK\x01\x02"))+42:], 0)
	return data
}

func open(t testing.TB, file string, data []byte) (fs.FS, error) {
	t.Helper()
	if err := os.WriteFile(file, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return archive.Open(file)
}

func scratch(t testing.TB) string { return filepath.Join(t.TempDir(), "a.zip") }

func TestZipsAsPeopleMakeThem(t *testing.T) {
	fsys, err := open(t, scratch(t), zipOf(
		stored("/", ""), stored("./", ""), deflated("./top.txt", "top"), stored(`windows\`, ""), deflated(`windows\deep\b.txt`, "b"),
		stored("caf\x82.txt", "DOS"), stored("late/c.txt", ""), stored("late/", ""), stored("empty/", ""),
		deflated("zeros.wasm", strings.Repeat("\x00", 1<<20)),
	))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := fs.ReadFile(fsys, "windows/deep/b.txt"); string(text) != "b" {
		t.Errorf("read %q, %v", text, err)
	}
	if err := fstest.TestFS(fsys, "top.txt", "windows/deep/b.txt", "café.txt", "late/c.txt", "empty", "zeros.wasm"); err != nil {
		t.Error(err)
	}
}

func TestBadZipsAreRefused(t *testing.T) {
	whole, padding := zipOf(stored("a", "text")), strings.Repeat("x", 1<<20)
	for _, c := range []struct {
		want string
		data []byte
	}{
		{"not a zip", nil},
		{"only part of one", whole[:len(whole)-5]},
		{`"../a" leads out`, zipOf(stored("../a", ""))},
		{"leads out", zipOf(stored(`a\..\..\b`, ""))},
		{"leads out", zipOf(stored("/a", ""))},
		{"leads out", zipOf(stored(`C:\a`, ""))},
		{"is a link", zipOf(stored("a", "b").with(func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink) }))},
		{"has a password", zipOf(stored("a", "").with(func(h *zip.FileHeader) { h.Flags = 1 }))},
		{"other than Deflate", zipOf(stored("a", "").with(func(h *zip.FileHeader) { h.Method = 14 }))},
		{"another entry has", zipOf(stored("a/b", ""), stored(`.\a\b`, ""))},
		{"another entry has", zipOf(stored("a", ""), stored("a/b", ""))},
		{"another entry has", zipOf(stored("a/b", ""), stored("a", ""))},
		{"another entry has", zipOf(stored("", ""))},
		{"longer than 1024", zipOf(stored(strings.Repeat("a/", 600), ""))},
		{"is damaged", zipOf(stored("a", "").with(func(h *zip.FileHeader) { h.CompressedSize64 = 1 << 63 }))},
		{`"a" and "b" overlap`, overlapping()},
		{"more than 512 MiB", zipOf(deflated("a", "").claiming(1 << 63))},
		{"more than 512 MiB", many(11, func(i int) item { return stored(fmt.Sprint(i), padding).claiming(50 << 20) })},
		{"over 50 times", zipOf(stored("padding", padding), deflated("a", "").claiming(17<<20))},
		{"over 50 times", many(17, func(i int) item { return deflated(fmt.Sprint(i), "").claiming(1 << 20) })},
		{"more than 50000 files", many(archive.MaxEntries+1, func(i int) item { return stored(fmt.Sprint(i), "") })},
		{"names are too long", many(300, func(i int) item { return stored(fmt.Sprint(i, padding[:60_000]), "") })},
		{"one too many", many(200, func(i int) item { return stored(fmt.Sprint(i, strings.Repeat("/a", 400)), "") })},
	} {
		if _, err := open(t, scratch(t), c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestFilesAreHeldToWhatTheZipStates(t *testing.T) {
	file := scratch(t)
	fsys, err := open(t, file, zipOf(
		stored("replaced", "old"), deflated("longer", strings.Repeat("a", 1<<20)).claiming(10), deflated("shorter", "a").claiming(10),
		stored("flipped", "a").with(func(h *zip.FileHeader) { h.CRC32++ }),
	))
	if err != nil {
		t.Fatal(err)
	}
	refused := func(name string) {
		if text, err := fs.ReadFile(fsys, name); len(text) > 0 || err == nil || !strings.Contains(err.Error(), "damaged, or was replaced") {
			t.Errorf("%s gave %d bytes, %v", name, len(text), err)
		}
	}
	refused("longer")
	refused("shorter")
	refused("flipped")
	if _, err := open(t, file, zipOf(stored("replaced", "new"))); err != nil {
		t.Fatal(err)
	}
	refused("replaced")
}

func write(files map[string]string, names []string) ([]byte, error) {
	var data bytes.Buffer
	err := archive.Write(&data, names, func(name string) ([]byte, error) { return []byte(files[name]), nil })
	return data.Bytes(), err
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	file := scratch(t)
	rapid.Check(t, func(r *rapid.T) {
		files := rapid.MapOf(rapid.StringMatching(`([aé雪 ]/){0,2}[a-c]\.json`), rapid.String()).Draw(r, "files")
		data, _ := write(files, slices.Collect(maps.Keys(files)))
		fsys, err := open(t, file, data)
		if err != nil {
			r.Fatal(err)
		}
		for name, want := range files {
			if got, err := fs.ReadFile(fsys, name); err != nil || string(got) != want {
				r.Fatalf("%s has %q, %v", name, got, err)
			}
		}
	})
}

func TestWrittenBytesNeverChange(t *testing.T) {
	data, err := write(map[string]string{"a": "one", "b/é": "two"}, []string{"b/é", "a", "a"})
	if sum := fmt.Sprintf("%x", sha256.Sum256(data)); err != nil || sum != "0a695dda0a4d8889b20245609976a3a74fe6ce7b406fa11ea0ce2ea2fb710690" {
		t.Errorf("the zip has the SHA-256 %s, %v", sum, err)
	}
	if _, err := write(nil, []string{`a\b`}); err == nil {
		t.Error("a name that would read back as another was written")
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(zipOf(deflated("a/b.json", strings.Repeat("{}", 50)), stored(`c\d`, "text"), stored("e/", "")))
	f.Add(zipOf(deflated("a", "aaaa").claiming(1 << 40)))
	f.Add(overlapping())
	file := scratch(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		fsys, err := open(t, file, data)
		if err != nil {
			return
		}
		total := int64(0)
		err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			info, _ := entry.Info()
			total += info.Size()
			if text, err := fs.ReadFile(fsys, name); !fs.ValidPath(name) || strings.Contains(name, `\`) || err == nil && int64(len(text)) != info.Size() {
				t.Errorf("%q states %d bytes, and has %d", name, info.Size(), len(text))
			}
			return nil
		})
		if err != nil || total > int64(len(data))*archive.MaxRatio+archive.RatioAllowance {
			t.Errorf("%d bytes unpack to %d: %v", len(data), total, err)
		}
	})
}
