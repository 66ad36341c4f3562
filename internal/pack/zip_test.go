package pack_test

import (
	"archive/zip"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/pack"
)

func zipped(t *testing.T, contents files) string {
	t.Helper()
	var data strings.Builder
	z := zip.NewWriter(&data)
	for name, text := range contents {
		w, err := z.Create(name)
		must(t, err)
		_, err = w.Write([]byte(text))
		must(t, err)
	}
	must(t, z.Close())
	return data.String()
}

func TestZipsLoadLikeFolders(t *testing.T) {
	write(t, files{
		"a.zip": zipped(t, files{"manifest.json": manifest("a", "1.0", `"Build": "make", "Wasm": "m.wasm"`), "m.wasm": "code"}),
		"Mac.ZIP": zipped(t, files{
			"b/Manifest.json": manifest("b", "1.0", `"Dependencies": {"x:a": "*"}`), "b" + effectsDir + "B.json": "{}", "b" + effectsDir + "._B.json": "\x00",
			"__MACOSX/b/._manifest.json": "\x00", "__MACOSX" + effectsDir + "._B.json": "\x00", ".DS_Store": "", "readme.txt": "",
		}),
		"windows.zip":         zipped(t, files{`c\manifest.json`: manifest("c", "1.0", ""), `c\Server\Entity\Effects\C.json`: `{"Parent": "B"}`}),
		"d.zip/manifest.json": manifest("d", "1.0", ""),
	})
	mods, problems := find(t, "mods", pack.Options{})
	effects := pack.ReadAssets(mods, problems).Kind(pack.KindEffect)
	equal(t, []any{ids(mods), string(mods[0].ReadWasm(problems)), mods[0].Manifest.Build == "", mods[3].Zipped}, "[a b c d code true false]")
	expectNone(t, problems)
	equal(t, effects.Get("C").File, mods[2].Path("Server/Entity/Effects/C.json"))

	mods, problems = find(t, "mods/Mac.ZIP", pack.Options{})
	expectNone(t, problems)
	equal(t, ids(mods), "a b")
}

func TestZipsThatDoNotLoad(t *testing.T) {
	write(t, files{
		"backup.zip":      zipped(t, files{"notes.txt": ""}),
		"both.zip":        zipped(t, files{"p/manifest.json": "{}", "q/manifest.json": "{}"}),
		"codeless.zip":    zipped(t, files{"manifest.json": manifest("codeless", "1.0", `"Wasm": "m.wasm"`)}),
		"out.zip":         zipped(t, files{"manifest.json": "{}", "../x": ""}),
		"x-core-1.0.zip":  "half a download",
		"a/manifest.json": manifest("a", "1.0", `"Dependencies": {"x:core": "^1"}`),
	})
	mods, problems := find(t, "mods", pack.Options{})
	pack.ReadAssets(mods, problems)
	for _, m := range mods {
		m.ReadWasm(problems)
	}
	expect(t, problems.Errors(), `mods/both.zip: …both "p" and "q"`, "codeless.zip/m.wasm…make the zip again",
		`mods/out.zip: …"../x" leads out of the mod`, "mods/x-core-1.0.zip: …not a zip")
	expect(t, problems.Warnings(), "mods/backup.zip: not loaded, since there is no manifest.json")

	_, problems = find(t, "mods/a", pack.Options{})
	expect(t, problems.Errors(), "mods/x-core-1.0.zip: …not a zip")
	_, problems = find(t, "mods/backup.zip", pack.Options{})
	expect(t, problems.Errors(), "there is no manifest.json")
}

func TestLoadingLeavesNothingOpen(t *testing.T) {
	openFiles := func() int {
		entries, err := os.ReadDir("/dev/fd")
		if err != nil {
			t.Skip(err)
		}
		return len(entries)
	}
	write(t, withManifests(files{"a" + effectsDir + "A.json": "{}", "a" + effectsDir + "deep/B.json": "{}"}))
	must(t, os.WriteFile("mods/b.zip", []byte(zipped(t, files{"manifest.json": "{}", effectsDir[1:] + "C.json": "{}"})), 0o666))
	must(t, os.WriteFile("mods/bad.zip", nil, 0o666))
	// The collector would close what was forgotten.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	before := openFiles()
	assets := pack.ReadAssets(find(t, "mods", pack.Options{}))
	if after := openFiles(); after > before || assets.Kind(pack.KindEffect).Get("C") == nil {
		t.Errorf("%d files were open, and now %d are; the effects are %v", before, after, assets.Kind(pack.KindEffect).IDs())
	}
}
