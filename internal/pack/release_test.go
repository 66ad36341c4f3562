package pack_test

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/modhost/modhost/internal/pack"
)

func release(t *testing.T, dir string) (pack.Release, error) {
	t.Helper()
	mods, problems := find(t, dir, pack.Options{})
	return mods[0].WriteZip(pack.ReadAssets(mods, problems))
}

func TestAZipHasOnlyWhatAnOperatorNeedsAndTheSameBytes(t *testing.T) {
	var zips [][]byte
	for i, dir := range []string{"a", "somewhere else"} {
		contents := files{dir + "/manifest.json": manifest("a", "1.0", `"Wasm": "out/a.wasm"`)}
		for name := range strings.FieldsSeq(`out/a.wasm LICENSE-MIT README.de.md Server/Loot/A.json Server/Languages/en-US/a.lang tests/a.json
			out/old.wasm main.go readme.go package.json modhost/LICENSE target/a.json .env tests/a.rs tests/data/a.json
			Server/.hidden/A.json Server/Loot/A.json~ Server/Thumbs.db`) {
			contents[dir+"/"+name] = "{}"
		}
		write(t, contents)
		must(t, os.Chmod("mods/"+dir+"/out/a.wasm", os.FileMode(0o600+0o155*i)))
		must(t, os.Chtimes("mods/"+dir+"/out/a.wasm", time.Time{}, time.Unix(int64(i+1)<<29, 0)))
		r, err := release(t, "mods/"+dir)
		must(t, err)
		equal(t, r, "{x:a x-a-1.0.zip [LICENSE-MIT README.de.md Server/Languages/en-US/a.lang Server/Loot/A.json manifest.json out/a.wasm tests/a.json]}")
		data, err := os.ReadFile(r.Zip)
		must(t, err)
		zips = append(zips, data)
	}
	if !bytes.Equal(zips[0], zips[1]) {
		t.Error("the two zips differ")
	}
}

func TestZipNamesAreSafe(t *testing.T) {
	for text, want := range map[string]string{
		`{"Group": "../..", "Name": "a/b\\c: d", "Version": "1.0.0-rc.1+x"}`: "mod-a-b-c-d-1.0.0-rc.1+x.zip",
		`{"Group": "-rf", "Name": "$(雪)", "Version": "../2"}`:                "rf-雪-2.zip",
		`{"Group": "con.", "Name": "` + strings.Repeat("雪", 80) + `"}`:       "con-" + strings.Repeat("雪", 21) + "-0.0.0.zip",
	} {
		write(t, files{"a/manifest.json": text})
		r, err := release(t, "mods/a")
		must(t, err)
		equal(t, r.Zip, want)
	}
	write(t, files{"a/manifest.json": `{"Group": "x", "Name": "${name}"}`})
	if _, err := release(t, "mods/a"); err == nil || !strings.Contains(err.Error(), "fill in Group and Name") {
		t.Errorf("a mod that is named by its folder gave %v", err)
	}
}
