package integration_test

import (
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/schema"
)

// A new built-in type must not capture the files of a mod that was written before it.
func TestADependencysTypeKeepsItsPlainNameFromABuiltIn(t *testing.T) {
	s := open(t, writeMods(t, "",
		watMod{name: "core", declarations: [][]byte{component[number]("Item")}},
		watMod{
			name: "user", dependencies: []string{"test:core"}, declarations: [][]byte{startup("spawn")},
			data: record(abi.SpawnPrefab{Prefab: abi.PrefabID(schema.AssetOf("Thing"))}), run: submitData,
			files: map[string]string{"Server/Prefabs/Thing.json": `{"Components": {"Item": {"N": 7}, "host/Item": {"Count": 2}, "Transform": {}}}`},
		}), host.Options{})
	s.step(1)
	s.expectNoFaults()
	for _, name := range []string{"test:core/Item", "Item", "Transform"} {
		if count := s.World().Query(ecs.Has(s.World().Type(name))).Count(); count != 1 {
			t.Errorf("%d entities have %s, want 1", count, name)
		}
	}
}

func TestALookUpMayNameABuiltInKindOfAssetInFull(t *testing.T) {
	s := open(t, writeMods(t, "", watMod{
		name: "asker", declarations: [][]byte{startup("ask")}, data: record(abi.AssetsWithTag{Kind: text("host/Effect")}),
		run: `(drop (call $lookup (i32.const 32768) (i32.const 0) (i32.const 1) (i32.const 40000) (i32.const 40008) (i32.const 10)))`,
	}), host.Options{})
	s.step(1)
	s.expectNoFaults()
}
