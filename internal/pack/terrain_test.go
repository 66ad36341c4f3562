package pack_test

import (
	"testing"

	"github.com/modhost/modhost/internal/pack"
)

func TestMistakesInTerrainFiles(t *testing.T) {
	_, problems := build(t, files{
		"a/Server/Terrain/Blocks/Ice.json":         "{\"Color\": \"blue\",\n\"Light\": 16}",
		"a/Server/Terrain/Fluids/Oil.json":         `{"Opacity": -1`,
		"a/Server/Terrain/Generators/Default.json": "{\"Hills\": [{\"Height\": 3}],\n\"Layers\": [{},\n{\"Block\": \"Gras\"}],\n\"Sea\": \"Stone\"}",
		"a/Server/Terrain/Generators/Spare.json":   `{}`,
	})
	expect(t, problems.Errors(),
		`Ice.json:1: Color is "blue"`, "Ice.json:2: Light is 16, and must be from 0 to 15", "Oil.json:1",
		"Default.json:1: Width is 0", `Default.json:3: unknown block "Gras"; did you mean "Grass"?`, `Default.json:4: unknown fluid "Stone"`)
	expect(t, problems.Warnings(), `Spare.json:1: the generator "Spare" is not used`)
}

func TestAModsOwnKindKeepsTheNameAndFolderOfBlocks(t *testing.T) {
	for _, folder := range []string{"Server/Terrain", "Server/Terrain/Blocks", "Server/Terrain/Blocks/Own"} {
		assets, problems := read(t, files{
			"a/Server/Terrain/Blocks/Own/Brick.json": `{"Light": 200}`,
			"b/manifest.json":                        manifest("b", "1", `"Dependencies": {"x:a": "*"}`),
			"b/Server/Terrain/Blocks/Own/Tile.json":  `{"Parent": "Brick"}`,
			"c/Server/Terrain/Blocks/Own/Ice.json":   `{"Parent": "Glass"}`,
		})
		rows := assets.Declare([]pack.Declaration{{Mod: assets.Mods[1], Name: "x:a/Block", Folder: folder, Schema: schemaOf(t, struct{ Light uint8 }{})}})
		assets.Build(nil)
		expectNone(t, problems)
		equal(t, rows[0], "map[Brick:[200] Tile:[200]]")
		equal(t, assets.Kind(pack.KindBlock).IDs(), "[Dirt Glass Grass Ice Lamp Leaves Sand Stone Wood]")
		_, err := assets.Resolve("Block", "Brick")
		must(t, err)
	}
}
