package pack_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/pack"
)

func TestIDs(t *testing.T) {
	assets, problems := read(t, files{
		"a/server/item/ITEMS/deep/er/Axe.JSON": "{}",
		"a/server/item/ITEMS/File.json":        `{"id": "Bow"}`,
		"a/server/item/ITEMS/z/Bow.json":       "{}",
		"a/server/item/ITEMS/._Axe.json":       "\x00", "a/server/item/ITEMS/.git/X.json": "", "a/server/item/ITEMS/Y.json.txt": "{}",
		"a/server/Prefabs/House.prefab.json": `{"blocks": []}`, "a/server/Other/X.json": "{",
		"b" + effectsDir + "Axe.json": "{}",
	})
	equal(t, []any{assets.Kind(pack.KindItem).IDs(), assets.Kind(pack.KindPrefab).IDs()}, "[[Axe Bow] []]")
	expect(t, problems.Errors(), `z/Bow.json:1: duplicate item "Bow": mods/a/server/item/ITEMS/File.json has the same id`)
	expect(t, problems.Warnings(), "Y.json.txt: not loaded")
}

func TestAnAccentIsTheSameHoweverItIsStored(t *testing.T) {
	assets, problems := read(t, files{
		"a" + effectsDir + "Gele\u0301.json": "{}",
		"a" + effectsDir + "A.json":          "{\"Parent\": \"Gel\u00e9\"}",
		"a" + effectsDir + "B.json":          "{\"Parent\": \"Gele\u0301\"}",
	})
	expect(t, problems.Errors())
	equal(t, assets.Kind(pack.KindEffect).Get("Gel\u00e9") != nil, "true")
}

func TestOverriding(t *testing.T) {
	assets, problems := read(t, files{
		"a" + effectsDir + "Poison.json": "{}",
		"b/manifest.json":                manifest("b", "1", `"Dependencies": {"x:a": "*"}`),
		"c/manifest.json":                manifest("c", "1", `"Dependencies": {"x:b": "*"}`),
		"c" + effectsDir + "Poison.json": "{}",
		"d" + effectsDir + "Poison.json": "{}",
	})
	expect(t, problems.Warnings(), `mods/d/Server/Entity/Effects/Poison.json:1: x:d replaces the effect "Poison" of x:c`)
	var authors []*pack.Mod
	for asset := assets.Kind(pack.KindEffect).Get("Poison"); asset != nil; asset = asset.Replaces {
		authors = append(authors, asset.Mod)
	}
	equal(t, ids(authors), "d c a modhost:builtin")
}

func TestBadParents(t *testing.T) {
	_, problems := read(t, files{
		"a" + effectsDir + "A.json":     `{"Parent": "B"}`,
		"a" + effectsDir + "B.json":     `{"Parent": "C"}`,
		"a" + effectsDir + "C.json":     "{\n\"Parent\": \"B\"}",
		"a" + effectsDir + "D.json":     `{"Parent": "Poisom"}`,
		"a" + effectsDir + "E.json":     `{"Parent": "E"}`,
		"a" + effectsDir + "F.json":     `{"Parent": ["A"]}`,
		"a" + effectsDir + "G.json":     `{"Parent": null}`,
		"a" + itemsDir + "Axe.json":     `{"Parent": "Template"}`,
		"a/Server/Models/M.json":        `{"Parent": "Player"}`,
		"a/Server/NPC/Groups/G.json":    `{"Parent": "Prey"}`,
		"a/Server/NPC/Roles/Sheep.json": `{"Parent": "Livestock"}`,
	})
	expect(t, problems.Errors(),
		"B.json:1: Parent cycle: B -> C -> B", `D.json:1: unknown parent effect "Poisom"; did you mean "Poison"?`,
		`E.json:1: unknown parent effect "E"; its own id`, "F.json:1: Parent must be text")
	expect(t, problems.Warnings(), "unknown parent item", "unknown parent model", "unknown parent group", "unknown parent role")
}

func TestInheritanceHasALimit(t *testing.T) {
	fs := files{"a" + itemsDir + "Big.json": `{"Text": "` + strings.Repeat("x", 2<<20) + `"}`}
	for i := range pack.MaxInherited>>21 + 5 {
		fs[fmt.Sprint("a", itemsDir, i, ".json")] = `{"Parent": "Big"}`
	}
	_, problems := read(t, fs)
	expect(t, problems.Errors(), "inherit more than the limit of 32 MiB")
}
