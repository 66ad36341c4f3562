//go:build unix

package pack_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/modhost/modhost/internal/pack"
)

func TestLinksAndPipes(t *testing.T) {
	write(t, files{
		"a/manifest.json": manifest("a", "1", `"Wasm": "mod.wasm"`), "a" + itemsDir + "Real.json": "{}", "a/Server/Entity/x": "",
		"b/x": "", "secret.json": "{}", "../elsewhere/manifest.json": manifest("linked", "1", ""),
	})
	for link, target := range map[string]string{
		"a/mod.wasm": "../secret.json", "a" + itemsDir + "Out.json": "../../../../secret.json", "a" + itemsDir + "In.json": "Real.json",
		"a" + itemsDir + "Self.json": "Self.json", "a" + itemsDir + "loop": "..", "a/Server/Models": "../../b", "c": "../elsewhere", "d": "d",
	} {
		must(t, os.Symlink(target, "mods/"+link))
	}
	for _, pipe := range []string{"a" + itemsDir + "Pipe.json", "a/Server/Entity/Effects", "b/manifest.json", "pipe"} {
		must(t, syscall.Mkfifo("mods/"+pipe, 0o644))
	}
	mods, problems := find(t, "mods", pack.Options{})
	equal(t, ids(mods), "b:b a linked")
	if wasm := mods[1].ReadWasm(problems); wasm != nil {
		t.Errorf("read %q from outside the mod", wasm)
	}
	equal(t, pack.ReadAssets(mods, problems).Kind(pack.KindItem).IDs(), "[In Out Pipe Real Self]")
	expect(t, problems.Errors(),
		"Out.json: cannot read the file: path escapes", "Pipe.json: cannot read the file: it is not a regular file",
		"Self.json: cannot read the file", "Server/Models: cannot open this…inside the mod's folder",
		"mods/a/manifest.json:2: cannot read mods/a/mod.wasm…inside the mod's folder", "mods/b/manifest.json: …not a regular file")
	expect(t, problems.Warnings(), "loop: links to folders are not followed", "mods/d: cannot open this")
}
