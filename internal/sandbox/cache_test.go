package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTrimDropsWhatWasUsedLongestAgo(t *testing.T) {
	c := openCache(t.TempDir())
	stranger := filepath.Join(c.dir, "notes")
	err := os.Mkdir(stranger, 0o700)
	var keys []string
	for i := range 4 {
		key := cacheKey("engine", nil, []byte{byte(i)})
		c.put(key, cacheEntry{Metered: make([]byte, 10_000)}, func(string) error { return nil })
		err = errors.Join(err, os.Chtimes(filepath.Join(c.dir, key), time.Time{}, time.Unix(int64(1000+i), 0)))
		keys = append(keys, key)
	}
	if _, _, ok := c.get(keys[0]); !ok || err != nil {
		t.Fatal(ok, err)
	}
	check := func(want ...bool) {
		t.Helper()
		for i, key := range keys {
			if _, err := os.Stat(filepath.Join(c.dir, key)); (err == nil) != want[i] {
				t.Errorf("entry %d: %v", i, err)
			}
		}
	}
	c.trim(1<<20, 3)
	check(true, false, true, true)
	c.trim(25_000, 3)
	check(true, false, false, true)
	c.trim(0, 0)
	if _, err := os.Stat(stranger); err != nil {
		t.Errorf("trimming removed a folder that is not the cache's: %v", err)
	}
}
