package pack_test

import (
	"testing"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/schema"
)

type lootID uint64

func (lootID) AssetKind() string { return "Loot" }

type loot struct {
	Next  lootID
	Note  schema.Asset
	Range struct{ Min, Max int32 }
}

func schemaOf[T any](t testing.TB, defaults T) *schema.Schema {
	s, err := schema.Of("T", defaults)
	must(t, err)
	return s
}

func TestDeclaredKinds(t *testing.T) {
	assets, problems := read(t, files{
		"a/Server/Loot/Base.json":     `{"Range": {"Min": 1, "Max": 2}, "Note": "rare", "Tags": {"Tier": ["Low"]}}`,
		"a/Server/Loot/Chest.json":    `{"Parent": "Base", "range": {"m_ax": 5}, "Next": "Base"}`,
		"b/manifest.json":             manifest("b", "1", `"Dependencies": {"x:a": "*"}`),
		"b/Server/Loot/Chest.json":    `{"Parent": "Chest", "Note": null}`,
		"b/Server/Loot/Bad.json":      "{\"Next\": \"Chset\",\n\"Rnage\": {}}",
		"b" + itemsDir + "Axe.json":   `{"Price": 7, "Icon": "axe.png"}`,
		"b" + itemsDir + "Great.json": `{"Parent": "Axe"}`,
		"b" + itemsDir + "Rock.json":  `{}`,
	})
	lootSchema := schemaOf(t, loot{})
	rows := assets.Declare([]pack.Declaration{
		{Mod: assets.Mods[1], Name: "x:a/Loot", Folder: "Server/Loot/", Schema: lootSchema},
		{Mod: assets.Mods[1], Name: "x:a/Price", Folder: "Server/Item/Items", Schema: schemaOf(t, struct{ Price uint8 }{1})},
	})
	expect(t, problems.Errors(), `Bad.json:1: Next: unknown x:a/Loot "Chset"; did you mean "Chest"?`)
	expect(t, problems.Warnings(), `Bad.json:2: unknown key "Rnage"; did you mean "Range"?`)
	names := jsonc.Names{Asset: func(_ string, asset schema.Asset) string { return assets.Name(asset) }}
	equal(t, jsonc.RowValues(lootSchema, rows[0]["Base"], names), "map[Next:<nil> Note:rare Range:map[Max:2 Min:1]]")
	equal(t, jsonc.RowValues(lootSchema, rows[0]["Chest"], names), "map[Next:Base Note:<nil> Range:map[Max:5 Min:1]]")
	equal(t, rows[1], "map[Axe:[7] Great:[7] Rock:[1]]")
}

func TestBadDeclarations(t *testing.T) {
	plain := schemaOf(t, loot{})
	for want, d := range map[string]pack.Declaration{
		`its folder is "../Server/X"`:      {Name: "X", Folder: "../Server/X", Schema: plain},
		`its folder is "Server"`:           {Name: "X", Folder: "Server", Schema: plain},
		`its folder is "tests"`:            {Name: "X", Folder: "tests", Schema: plain},
		"overlaps Server/Entity/Effects":   {Name: "X", Folder: "Server/entity", Schema: plain},
		"overlaps Server/Item/Items":       {Name: "X", Folder: "Server/Item/Items/Tools", Schema: plain},
		"name is taken":                    {Name: "Effect", Folder: "Server/X", Schema: plain},
		"name is reserved":                 {Name: "Tag", Folder: "Server/X", Schema: plain},
		`field "Tags" has a name that eve`: {Name: "X", Folder: "Server/X", Schema: schemaOf(t, struct{ Tags uint8 }{})},
	} {
		assets, problems := read(t, files{"a/x": ""})
		d.Mod = assets.Mods[1]
		equal(t, []any{assets.Declare([]pack.Declaration{d})[0] == nil, d.Mod.Broken}, "[true true]")
		expect(t, problems.Errors(), "mods/a/manifest.json:1: x:a declares…"+want)
	}
}
