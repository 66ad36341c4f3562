package mod

import "github.com/modhost/modhost/schema"

// AssetKind declares T as a kind of asset, to which any mod can add JSON files under
// folder, such as "Server/Loot". For a dependency's kind, leave folder empty.
func AssetKind[T any](name, folder string, options ...TypeOption) {
	addType[T](name, abiRoleAsset, options).folder = folder
}

// Ref refers to an asset of the kind T. Zero is none.
type Ref[T any] Asset

// AssetKind returns the name under which T was declared.
func (Ref[T]) AssetKind() string { return keyOf[T]().find("a mod.Ref", "AssetKind").name }

// AssetNamed declares that the mod uses the asset of the kind T with this id, and
// returns its reference. Keep that in a package variable.
func AssetNamed[T any](id string) Ref[T] { return useAsset[Ref[T]](id) }

// AssetOf returns the reference for an id without declaring it, so it may be called
// anywhere and the asset need not exist.
func AssetOf(id string) Asset { return schema.AssetOf(id) }

// ReadAsset returns an asset's value, and whether there is such an asset.
func ReadAsset[T any](t *Tick, asset Ref[T]) (T, bool) {
	return askRow[T](t, readAssetRequest(t, keyOf[T]()), asset)
}

// ReadAssetEach is [ReadAsset] for many assets.
func ReadAssetEach[T any](t *Tick, assets []Ref[T]) ([]T, []bool) {
	return askRowEach[T](t, readAssetRequest(t, keyOf[T]()), assets)
}

func readAssetRequest(t *Tick, key typeKey) record[abiReadAsset] {
	return request(kindReadAsset, abiReadAsset{Type: key.find(t.system.title, "AssetKind").number})
}

type usedAsset struct {
	id   string
	kind schema.Reference
}

func useAsset[R interface {
	~uint64
	schema.Reference
}](id string) R {
	mustBeLoading("an asset")
	declared.assets = append(declared.assets, usedAsset{id, R(0)})
	return R(AssetOf(id))
}

func (a usedAsset) declare() {
	declaration(kindDeclareAsset, abiDeclareAsset{Kind: TextOf[[128]byte](a.kind.AssetKind())}, a.id)
}
