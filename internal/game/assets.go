package game

import (
	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/schema"
)

// declareKinds loads the kinds of asset that mods declare, for those mods to read.
func (g *Game) declareKinds() {
	var kinds []*guest.AssetKind
	var declarations []pack.Declaration
	for mod, started := range g.eachGuest {
		for _, kind := range started.Kinds {
			kinds = append(kinds, kind)
			declarations = append(declarations, pack.Declaration{Mod: mod, Name: kind.Name, Folder: kind.Folder, Schema: kind.Schema})
		}
	}
	for i, rows := range g.Assets.Declare(declarations) {
		kinds[i].Rows = make(map[schema.Asset][]byte, len(rows))
		for id, row := range rows {
			kinds[i].Rows[schema.AssetOf(id)] = row
		}
	}
}

// checkAssetUses makes an asset that a mod's code names, but that no file defines, a load error.
func (g *Game) checkAssetUses() {
	for mod, started := range g.eachGuest {
		for _, use := range started.Assets {
			g.remember(use.ID)
			if _, err := g.Assets.Resolve(use.Kind, use.ID); err != nil && !mod.Incomplete() {
				g.problems.Errorf(wasmPlace(mod), "%s: its code names an %v", mod.ID, err)
			}
		}
	}
}

// Name returns the id behind a reference, or "".
func (g *Game) Name(asset schema.Asset) string {
	if name := g.Assets.Name(asset); name != "" {
		return name
	}
	if name := g.names[asset]; name != "" {
		return name
	}
	if tag := g.Catalogs.Registry.Find(asset); tag != 0 {
		return g.Catalogs.Registry.Name(tag)
	}
	return ""
}

func (g *Game) remember(id string) { g.names[schema.AssetOf(id)] = id }

func (g *Game) definer(id string, isCondition bool) string {
	if isCondition {
		if mod := g.Conditions[id].Mod; mod != nil {
			return mod.ID
		}
		return ""
	}
	if asset := g.Assets.Kind(pack.KindEffect).Get(id); asset != nil {
		return asset.Mod.ID
	}
	return ""
}

func (g *Game) assetExists(kind string, asset schema.Asset) bool {
	if kind == pack.KindPlayer {
		_, known := g.Online.Roster.Player(abi.PlayerID(asset))
		return known
	}
	k := g.Assets.Kind(kind)
	if k == nil && kind == pack.KindPhrase {
		return g.Assets.Languages.Key(asset, g.Name(asset)) != ""
	}
	return k == nil || kind == pack.KindModel || k.Get(g.Assets.Name(asset)) != nil
}
