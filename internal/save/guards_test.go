package save_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/testkit/savetest"
)

func TestASmallSaveCannotUnpackToALargeOne(t *testing.T) {
	zeros := make([]byte, 4<<20)
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	bomb := encoder.EncodeAll(zeros, nil)
	for name, crafted := range map[string][]byte{"one frame": bomb, "a second frame": append(encoder.EncodeAll([]byte{1}, nil), bomb...), "none": nil} {
		dir := saved(t, save.Memory{"k": zeros})
		if crafted != nil {
			sum := int64(xxh3.HashSeed(crafted, xxh3.HashStringSeed("k", xxh3.HashString("p"))))
			savetest.Execute(t, filepath.Join(dir, save.FileName), fmt.Sprintf(`UPDATE value SET data = x'%x', checksum = %d; UPDATE save SET digest = %[2]d`, crafted, sum))
		}
		s := open(t, dir)
		value, err := s.Reader("p").Get("k")
		if must(t, s.Close()); crafted == nil && !bytes.Equal(value, zeros) || crafted != nil && !errors.Is(err, save.ErrDamaged) {
			t.Errorf("%s: got %d bytes, %v", name, len(value), err)
		}
	}
}

func TestALargeValueLeavesLittleMemoryBehind(t *testing.T) {
	saved(t, save.Memory{"k": make([]byte, 1<<20)})
	// What the encoder keeps may date from an earlier test, so the whole heap counts.
	var stats runtime.MemStats
	runtime.GC()
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > 6<<20 {
		t.Errorf("%d KiB are in use", stats.HeapAlloc>>10)
	}
}

func TestDamageNeverPushesOutAGoodBackup(t *testing.T) {
	dir := saved(t, save.Memory{"k": {1}})
	s := open(t, dir)
	defer s.Close()
	good, err := s.BackUp(save.Upgrade, nil)
	must(t, err)
	savetest.Execute(t, filepath.Join(dir, save.FileName), `UPDATE value SET data = x'00'`)
	for range 3 {
		must(t, s.Commit(putAll("other", save.Memory{"k": {2}})))
		if _, err := s.BackUp(save.Upgrade, nil); !errors.Is(err, save.ErrDamaged) {
			t.Errorf("backing up damage gave %v", err)
		}
	}
	if backups, _ := save.Backups(dir); len(backups) != 1 || backups[0].Path != good {
		t.Errorf("the backups are %v", backups)
	}
}

func TestSavingToAFileThatHasGoneIsAnError(t *testing.T) {
	dir := saved(t, save.Memory{"k": {1}})
	s := open(t, dir)
	defer s.Close()
	if err := save.WriteCopy(filepath.Join(dir, save.FileName), s, nil); err == nil {
		t.Error("a copy replaced the save that it was made from")
	}
	if os.Rename(dir, dir+" moved") != nil {
		t.Skip("this system protects the file itself")
	}
	if err := s.Commit(putAll("p", save.Memory{"k": {2}})); err == nil || !strings.Contains(err.Error(), "put it back") {
		t.Errorf("got %v", err)
	}
	must(t, os.Rename(dir+" moved", dir))
	must(t, s.Commit(putAll("p", save.Memory{"k": {3}})))
}

func TestANewFolderIsPrivate(t *testing.T) {
	info, err := os.Stat(saved(t, save.Memory{"k": {1}}))
	if must(t, err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("its mode is %v", info.Mode())
	}
}

func TestASaveIsPrivateInAFolderThatIsNot(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	defer s.Close()
	must(t, s.Commit(putAll("p", save.Memory{"k": {1}})))
	backup, err := s.BackUp(save.Purge, func() bool { return true })
	must(t, err)
	file, duplicate := filepath.Join(dir, save.FileName), filepath.Join(dir, "copy.db")
	must(t, save.WriteCopy(duplicate, s, nil))
	for _, path := range []string{file, file + "-wal", backup, duplicate} {
		info, err := os.Stat(path)
		if must(t, err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("the mode of %s is %v", path, info.Mode())
		}
	}
}
