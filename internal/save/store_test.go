package save_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/testkit/savetest"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
)

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func open(t fataler, dir string) *save.Store {
	s, err := save.Open(dir)
	must(t, err)
	return s
}

func putAll(part string, values save.Memory) []save.Write {
	return []save.Write{{Part: part, Values: func(w save.Writer) (err error) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			err = errors.Join(err, w.Put(key, values[key]))
		}
		return err
	}}}
}

func readAll(t fataler, r save.Reader, prefix string) save.Memory {
	keys, err := r.Keys(prefix)
	must(t, err)
	if !slices.IsSorted(keys) {
		t.Fatal("the keys are out of order: ", keys)
	}
	values := save.Memory{}
	for _, key := range keys {
		values[key], err = r.Get(key)
		must(t, err)
	}
	return values
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it never fails
	return data
}

// saved returns the folder of a save whose part "p" has these values.
func saved(t testing.TB, values save.Memory) string {
	dir := filepath.Join(t.TempDir(), "a world?#%20")
	s := open(t, dir)
	must(t, errors.Join(s.Commit(putAll("p", values)), s.Close()))
	return dir
}

func TestCommitsMatchAMapModel(t *testing.T) {
	file, errAbandoned := filepath.Join(t.TempDir(), "empty"), errors.New("abandoned")
	must(t, save.WriteCopy(file, nil, putAll("whole", save.Memory{"": {}})))
	keys := rapid.SampledFrom([]string{"", "a", "a\x00", "a\xff", "b", "\xff\xff", "1", "01"})
	rapid.Check(t, func(t *rapid.T) {
		s, err := save.OpenCopy(file)
		must(t, err)
		defer s.Close()
		model := map[string]save.Memory{"whole": {"": {}}, "some": {}}
		compare := func(reader func(string) save.Reader) {
			for _, part := range []string{"some", "whole"} {
				prefix := keys.Draw(t, "prefix")
				if got, want := readAll(t, reader(part), prefix), readAll(t, model[part], prefix); !reflect.DeepEqual(got, want) {
					t.Fatalf("%s has %q, want %q", part, got, want)
				}
			}
		}
		for range 3 {
			next, fail := map[string]save.Memory{"whole": {"": {}}, "some": maps.Clone(model["some"])}, rapid.Bool().Draw(t, "fail")
			change := func(part string) save.Write {
				return save.Write{Part: part, Incremental: part == "some", Values: func(w save.Writer) error {
					if part == "whole" {
						must(t, w.Put("", nil))
					}
					for _, key := range rapid.SliceOfN(keys, 0, 4).Draw(t, "keys") {
						if value := rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "value"); len(value) == 3 && key != "" {
							must(t, errors.Join(w.Delete(key), next[part].Delete(key)))
						} else {
							must(t, errors.Join(w.Put(key, value), next[part].Put(key, value)))
						}
					}
					if compare(s.Reader); fail && part == "whole" {
						return errAbandoned
					}
					return nil
				}}
			}
			if err := s.Commit([]save.Write{change("some"), change("whole")}); errors.Is(err, errAbandoned) != fail {
				t.Fatal(err)
			} else if err == nil {
				model = next
			}
			compare(s.Reader)
		}
		must(t, save.WriteCopy(file+"2", s, nil))
		view, err := save.Look(file + "2")
		must(t, err)
		defer view.Close()
		compare(view.Reader)
	})
}

func TestAStreamComesBackWhole(t *testing.T) {
	for _, size := range []int{0, 1, 1 << 20, 3<<20 + 1} {
		m, data := save.Memory{}, noise(size)
		must(t, save.PutStream(m, "s", func(w io.Writer) error {
			_, first := w.Write(data[:size/7])
			_, second := w.Write(data[size/7:])
			return errors.Join(first, second)
		}))
		if got, err := save.GetStream(m, "s"); err != nil || !bytes.Equal(got, data) {
			t.Errorf("%d bytes came back as %d: %v", size, len(got), err)
		}
	}
}

func TestASaveInUseCanBeReadButNotOpened(t *testing.T) {
	dir := saved(t, save.Memory{"k": {1}})
	first := open(t, dir)
	_, err := save.Open(dir)
	if _, restoring := save.Restore(dir, filepath.Join(dir, save.FileName)); !errors.Is(err, save.ErrInUse) || !errors.Is(restoring, save.ErrInUse) {
		t.Errorf("opening gave %v, and restoring %v", err, restoring)
	}
	view, err := save.Look(dir)
	must(t, err)
	must(t, first.Commit(putAll("p", save.Memory{"k": {2}})))
	if got := readAll(t, view.Reader("p"), ""); got["k"][0] != 1 {
		t.Errorf("a view changed to %v", got)
	}
	must(t, errors.Join(view.Close(), first.Close()))
	must(t, open(t, dir).Close())
}

func TestAnOlderWriteNeverReplacesANewerOne(t *testing.T) {
	dir := saved(t, save.Memory{"k": {1}})
	stale := open(t, dir)
	defer stale.Close()
	if os.Remove(filepath.Join(dir, "lock")) != nil {
		t.Skip("this system protects the lock itself")
	}
	fresh := open(t, dir)
	defer fresh.Close()
	must(t, fresh.Commit(putAll("p", save.Memory{"k": {2}})))
	if err := stale.Commit(putAll("p", save.Memory{"k": {3}})); err == nil || readAll(t, fresh.Reader("p"), "")["k"][0] != 2 {
		t.Errorf("the stale writer got %v", err)
	}
}

// checkDamaged demands that a file is either refused and left alone, or gives the values that were saved.
func checkDamaged(t *testing.T, dir string, data []byte, want save.Memory) (refused bool) {
	file := filepath.Join(dir, save.FileName)
	must(t, os.WriteFile(file, data, 0o666))
	s, err := save.Open(dir)
	if err == nil {
		defer s.Close()
		if got := readAll(t, s.Reader("p"), ""); !reflect.DeepEqual(got, want) {
			t.Fatalf("it opened with %d of %d values, or others", len(got), len(want))
		}
		return false
	}
	if after, _ := os.ReadFile(file); !bytes.Equal(after, data) {
		t.Fatalf("it was refused with %v, and changed", err)
	}
	return true
}

func sample(t testing.TB) (data []byte, values save.Memory) {
	values = save.Memory{"large": noise(9000), "a": noise(30), "b": {}}
	data, err := os.ReadFile(filepath.Join(saved(t, values), save.FileName))
	must(t, err)
	return data, values
}

func TestDamageIsRefusedOrHarmless(t *testing.T) {
	data, values := sample(t)
	dir, refused := t.TempDir(), 0
	for at := 0; at < len(data); at += 97 {
		flipped := slices.Clone(data)
		if flipped[at] ^= 1 << (at % 8); checkDamaged(t, dir, flipped, values) {
			refused++
		}
	}
	if refused < 9000/97 {
		t.Errorf("only %d flips were refused", refused)
	}
	for _, size := range []int{0, 50, 4096, len(data) - 4096, len(data) - 1} {
		if !checkDamaged(t, dir, data[:size], values) && size < len(data)-1 {
			t.Errorf("%d of %d bytes were accepted", size, len(data))
		}
	}
}

func FuzzOpen(f *testing.F) {
	data, values := sample(f)
	f.Add(uint16(100), []byte{0xff, 0})
	f.Add(uint16(8190), []byte{1, 2, 3, 4})
	f.Fuzz(func(t *testing.T, at uint16, patch []byte) {
		patched := slices.Clone(data)
		copy(patched[int(at)%len(data):], patch)
		checkDamaged(t, t.TempDir(), patched, values)
	})
}

func TestASaveThatWasTamperedWithIsRefused(t *testing.T) {
	for statement, want := range map[string]error{
		`DELETE FROM value WHERE key = x'61'`:          save.ErrDamaged,
		`UPDATE value SET key = x'63' WHERE key=x'61'`: save.ErrDamaged,
		`UPDATE save SET version = 0`:                  save.ErrDamaged,
		`DROP TABLE save`:                              save.ErrDamaged,
		`CREATE VIEW other AS SELECT 1`:                save.ErrDamaged,
		`UPDATE save SET format = 2; DROP TABLE value`: save.ErrNewer,
	} {
		dir := saved(t, save.Memory{"a": {1}, "b": {2}})
		savetest.Execute(t, filepath.Join(dir, save.FileName), statement)
		if _, err := save.Open(dir); !errors.Is(err, want) {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestBackupsAreFewAndRestore(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	for version := range byte(6) {
		must(t, s.Commit(putAll("p", save.Memory{"k": {version}})))
		for _, reason := range []string{save.Daily, save.Upgrade, save.Upgrade} {
			_, err := s.BackUp(reason, nil)
			must(t, err)
		}
		must(t, s.Commit(putAll("p", save.Memory{"k": {version}})))
		_, err := s.BackUp(save.Upgrade, func() bool { return false })
		must(t, err)
	}
	must(t, s.Close())
	backups, err := save.Backups(dir)
	must(t, err)
	value := func(path string) byte {
		view, err := save.Look(path)
		must(t, err)
		defer view.Close()
		return readAll(t, view.Reader("p"), "")["k"][0]
	}
	var kept []string
	for _, b := range backups {
		kept = append(kept, fmt.Sprint(b.Reason, value(b.Path)))
	}
	if got := strings.Join(kept, " "); got != "daily0 upgrade3 upgrade4 upgrade5" {
		t.Fatalf("the backups are %s", got)
	}
	if former, err := save.Restore(dir, backups[1].Path); err != nil || value(dir) != 3 || value(former) != 5 {
		t.Fatalf("restoring gave %q, %v", former, err)
	}

	file := filepath.Join(dir, save.FileName)
	must(t, os.WriteFile(file, []byte("junk"), 0o666))
	former, err := save.Restore(dir, backups[0].Path)
	if junk, _ := os.ReadFile(filepath.Join(former, save.FileName)); err != nil || value(dir) != 0 || string(junk) != "junk" {
		t.Fatalf("restoring over damage gave %q, %v", former, err)
	}
	must(t, os.Remove(file))
	if _, err := save.Open(dir); !errors.Is(err, save.ErrDamaged) {
		t.Errorf("a folder with backups and no world gave %v", err)
	}
}
