package pack_test

import (
	"testing"

	"github.com/modhost/modhost/internal/pack"
)

func TestManifestFromSource(t *testing.T) {
	write(t, files{"My Mod/Manifest.json": `{"group": "${group}",
		"Version": "${version}",
		"Main": "a.B",
		"DisabledByDefault": ${disabled},
		"IncludesAssetPack": false, "Authors": "anyone", "ServerVersion": "*", "Dependencies": [], "Build": "make ${TARGET}",
		"Dependency": {}}`})
	mods, problems := find(t, "mods", pack.Options{})
	expect(t, problems.Errors())
	expect(t, problems.Warnings(),
		`:1: Group is the unfilled placeholder ${group}; using "My Mod"`, `:1: Name is missing; using "My Mod"`,
		`:2: Version is the unfilled placeholder…0.0.0`, ":3: Main names Java code", ":4: DisabledByDefault is the unfilled placeholder",
		`:6: unknown key "Dependency"; did you mean "Dependencies"?`)
	equal(t, []any{mods[0], mods[0].Manifest.Build}, "[My Mod:My Mod 0.0.0 make ${TARGET}]")
}

func TestWasmPath(t *testing.T) {
	for written, want := range map[string]string{
		`./out\\mod.wasm`: "",
		"gone.wasm":       "mods/a/manifest.json:2: mods/a/gone.wasm does not exist; run `modhost build mods/a`",
		"out":             "not a regular file",
		"../outside.wasm": "inside the mod's folder",
		"/outside.wasm":   "inside the mod's folder",
		`C:\\mod.wasm`:    "inside the mod's folder",
	} {
		write(t, files{"a/manifest.json": manifest("a", "1", `"Wasm": "`+written+`"`), "a/out/mod.wasm": "code", "outside.wasm": "secret"})
		mods, problems := find(t, "mods", pack.Options{})
		got := []any{string(mods[0].ReadWasm(problems)), mods[0].Broken}
		if want == "" {
			expect(t, problems.Errors())
			equal(t, got, "[code false]")
		} else {
			expect(t, problems.Errors(), want)
			equal(t, got, "[ true]")
		}
	}
}
