package game

import (
	"fmt"
	"strings"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
)

const fuelPerPatternMatch = 100

// kindName is a kind of asset as one mod spells it.
type kindName struct {
	mod  schema.Asset
	kind schema.Text[[128]byte]
}

type kindIndexes map[kindName]*tags.Index

func (g *Game) indexKinds() kindIndexes {
	indexes := kindIndexes{}
	for _, kind := range g.Assets.Kinds() {
		index := g.Catalogs.Tags.Index(kind.Noun)
		indexes[kindName{kind: schema.TextOf[[128]byte](kind.Name)}] = index
		if slash := strings.LastIndex(kind.Name, "/"); slash >= 0 {
			indexes[kindName{schema.AssetOf(kind.Name[:slash]), schema.TextOf[[128]byte](kind.Name[slash+1:])}] = index
		} else {
			indexes[kindName{kind: schema.TextOf[[128]byte](abi.HostPrefix + kind.Name)}] = index
		}
	}
	return indexes
}

func (k kindIndexes) find(c *guest.Call, kind schema.Text[[128]byte]) (*tags.Index, error) {
	for _, mod := range [...]schema.Asset{c.Source(), 0} {
		if index := k[kindName{mod, kind}]; index != nil {
			return index, nil
		}
	}
	return nil, fmt.Errorf("asked about assets of the kind %q, which does not exist", kind.String())
}

// serveAssets lets mods spawn prefabs, and find assets by their tags.
func (g *Game) serveAssets() {
	rt, catalog, registry, kinds := g.Runtime, g.Catalogs.Tags, g.Catalogs.Registry, g.indexKinds()
	guest.HandleCommand(rt, func(c *guest.Call, r *abi.SpawnPrefab) error {
		bundle := g.prefabs[abi.Asset(r.Prefab)]
		if bundle == nil {
			return g.unknown("spawned a prefab", abi.Asset(r.Prefab))
		}
		c.Spawn(bundle, ecs.ReasonSpawn)
		return nil
	})
	guest.HandleMany(rt, func(c *guest.Call, _ *abi.AssetName, asset *abi.Asset) error {
		guest.Answer(c, []byte(g.Name(*asset))...)
		return nil
	})
	guest.HandleMany(rt, func(c *guest.Call, r *abi.AssetsWithTag, _ *struct{}) error {
		index, err := kinds.find(c, r.Kind)
		switch {
		case err != nil:
		case r.Tag == 0:
			guest.Answer(c, index.All()...)
		default:
			guest.Answer(c, index.With(registry.Find(abi.Asset(r.Tag)))...)
		}
		return err
	})
	guest.HandleMany(rt, func(c *guest.Call, r *abi.AssetsMatching, _ *struct{}) error {
		index, err := kinds.find(c, r.Kind)
		if err != nil {
			return err
		}
		pattern := catalog.Pattern(abi.Asset(r.Pattern))
		if pattern == nil {
			return g.unknown("asked about a tag pattern", abi.Asset(r.Pattern))
		}
		for _, asset := range index.All() {
			if pattern.Matches(index.Tags(asset)) {
				guest.Answer(c, asset)
			}
		}
		return c.Charge(len(index.All()) * fuelPerPatternMatch)
	})
	guest.HandleOne(rt, func(c *guest.Call, r *abi.AssetHasTag, assets []abi.Asset, counts []uint32, _ []struct{}) error {
		index, err := kinds.find(c, r.Kind)
		if err != nil {
			return err
		}
		tag := registry.Find(abi.Asset(r.Tag))
		return guest.Which(assets, counts, func(asset abi.Asset) bool { return index.Tags(asset).Has(tag) })
	})
	guest.HandleOne(rt, func(_ *guest.Call, r *abi.InGroup, roles []abi.Asset, counts []uint32, _ []struct{}) error {
		group := catalog.Group(abi.Asset(r.Group))
		if group == nil {
			return g.unknown("asked about a group", abi.Asset(r.Group))
		}
		return guest.Which(roles, counts, func(role abi.Asset) bool {
			return group.Contains(tags.Member{Role: role, Player: r.Player, Self: role != 0 && role == r.Asker})
		})
	})
}

func (g *Game) unknown(did string, asset schema.Asset) error {
	return fmt.Errorf("%s that does not exist (%q); name it when the mod starts, so that loading checks it", did, g.Name(asset))
}
