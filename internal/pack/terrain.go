package pack

import (
	"cmp"
	"regexp"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
	"github.com/modhost/modhost/terrain"
)

// defaultGenerator is the id of the generator that makes the world.
const defaultGenerator = "Default"

// These bound the work of generating a column.
const maxHills, maxLayers = 8, 64

// Terrain is the assets of the terrain's kinds, compiled.
type Terrain struct {
	Types     terrain.Types
	Generator *terrain.Generator
}

type substanceFile struct {
	taggedFile
	Color string `doc:"How clients draw it: #rrggbb, or #rrggbbaa. Default: grey."`
	Light int32  `doc:"The light that it gives off, from 0 to 15."`
}

type blockFile struct {
	substanceFile
	Solid   *bool  `doc:"Whether it stops rays and makes the surface. Default: true."`
	Opacity *int32 `doc:"The light that is lost on entering it, from 0 to 15. Default: 15 if it is solid, else 0."`
}

type fluidFile struct {
	substanceFile
	Opacity *int32 `doc:"The light that is lost on entering it, from 0 to 15. Default: 2."`
}

type generatorFile struct {
	taggedFile
	Height   int32       `doc:"Where the surface lies on average: the Y of the first cell above the ground."`
	Hills    []hillsFile `doc:"Sizes of hill, which add up. At most 8."`
	Clearing int32       `doc:"How many blocks from the origin the surface stays at Height."`
	Layers   []layerFile `doc:"What lies under the surface, from the top. At most 64."`
	Base     string      `doc:"The block under all layers. Default: air."`
	Sea      string      `doc:"The fluid in open cells below SeaLevel. Default: none."`
	SeaLevel int32       `doc:"The Y of the first cell above the sea."`
	Shore    []layerFile `doc:"The layers where the surface is no higher than SeaLevel. Default: Layers."`
}

type hillsFile struct {
	Width  int32 `doc:"About how many blocks lie between one hill and the next."`
	Height int32 `doc:"The most that they move the surface up or down."`
}

type layerFile struct {
	Block string `doc:"The type of block. Default: air."`
	Depth *int32 `doc:"How thick it is. Default: 1."`
}

func (b *builder) terrain() (t Terrain) {
	// Once every file is decoded, the definitions go in order of id.
	blocks := decodeAll(b, KindBlock, func(asset *Asset, f *blockFile) (terrain.Type, tags.Tags) {
		solid, opacity := f.Solid == nil || *f.Solid, int32(0)
		if solid {
			opacity = terrain.MaxLight
		}
		return b.substance(asset, &f.substanceFile, solid, *cmp.Or(f.Opacity, &opacity)), f.Tags
	})
	fluids := decodeAll(b, KindFluid, func(asset *Asset, f *fluidFile) (terrain.Type, tags.Tags) {
		return b.substance(asset, &f.substanceFile, false, *cmp.Or(f.Opacity, new(int32(2)))), f.Tags
	})
	for _, id := range b.Kind(KindBlock).IDs() {
		t.Types.Blocks = append(t.Types.Blocks, blocks[id])
	}
	for _, id := range b.Kind(KindFluid).IDs() {
		t.Types.Fluids = append(t.Types.Fluids, fluids[id])
	}
	t.Generator = decodeAll(b, KindGenerator, func(asset *Asset, f *generatorFile) (*terrain.Generator, tags.Tags) {
		return b.generator(asset, f), f.Tags
	})[defaultGenerator]
	return t
}

var colorPattern = regexp.MustCompile(`^#([0-9a-fA-F]{6}|[0-9a-fA-F]{8})$`)

func (b *builder) substance(asset *Asset, f *substanceFile, solid bool, opacity int32) terrain.Type {
	color := cmp.Or(f.Color, "#808080")
	if !colorPattern.MatchString(color) {
		b.problems.Errorf(asset.tree.Nearest("Color").Place, `Color is %q; write it as "#rrggbb" or "#rrggbbaa"`, color)
	}
	return terrain.Type{
		ID: asset.ID, Color: color, Solid: solid,
		Opacity: uint8(b.ranged(asset.tree, "Opacity", opacity, 0, terrain.MaxLight)),
		Light:   uint8(b.ranged(asset.tree, "Light", f.Light, 0, terrain.MaxLight)),
	}
}

func (b *builder) ranged(object *jsonc.Node, key string, value, least, most int32) int32 {
	if at := object.Nearest(key); (value < least || value > most) && !b.decoder.Reported(at) {
		b.problems.Errorf(at.Place, "%s is %d, and must be from %d to %d", key, value, least, most)
	}
	return value
}

func (b *builder) generator(asset *Asset, f *generatorFile) *terrain.Generator {
	const height = terrain.MaxY - terrain.MinY + 1
	tree := asset.tree
	if asset.ID != defaultGenerator && !b.isAncestor(asset, b.Kind(KindGenerator).Get(defaultGenerator)) {
		b.problems.Warnf(asset.Place, "the generator %q is not used; the world's is %q, so name the file that, or make this its Parent", asset.ID, defaultGenerator)
	}
	layers := func(key string, files []layerFile) (layers []terrain.Layer) {
		for i, layer := range b.atMost(tree, key, len(files), maxLayers) {
			layers = append(layers, terrain.Layer{
				Block: b.reference(asset, layer, "Block", KindBlock, files[i].Block),
				Depth: b.ranged(layer, "Depth", *cmp.Or(files[i].Depth, new(int32(1))), 1, height),
			})
		}
		return layers
	}
	g := &terrain.Generator{
		Height:   b.ranged(tree, "Height", f.Height, terrain.MinY, terrain.MaxY+1),
		Clearing: b.ranged(tree, "Clearing", f.Clearing, 0, terrain.Edge),
		Layers:   layers("Layers", f.Layers),
		Base:     b.reference(asset, tree, "Base", KindBlock, f.Base),
		Sea:      b.reference(asset, tree, "Sea", KindFluid, f.Sea),
		SeaLevel: b.ranged(tree, "SeaLevel", f.SeaLevel, terrain.MinY, terrain.MaxY+1),
		Shore:    layers("Shore", f.Shore),
	}
	for i, hills := range b.atMost(tree, "Hills", len(f.Hills), maxHills) {
		g.Hills = append(g.Hills, terrain.Hills{
			Width: b.ranged(hills, "Width", f.Hills[i].Width, 1, terrain.Edge), Height: b.ranged(hills, "Height", f.Hills[i].Height, 0, height),
		})
	}
	return g
}

// isAncestor follows Parent a few steps, which is enough for a warning.
func (b *builder) isAncestor(ancestor, asset *Asset) bool {
	for steps := 0; asset != nil && asset != ancestor && asset.parent != nil && steps < 16; steps++ {
		if asset.parent.Text == asset.ID {
			asset = asset.Replaces
		} else {
			asset = b.Kind(KindGenerator).Get(asset.parent.Text)
		}
	}
	return asset == ancestor
}

// atMost returns the nodes of the count elements that were decoded from a list.
func (b *builder) atMost(object *jsonc.Node, key string, count, most int) []*jsonc.Node {
	switch list := object.Nearest(key); {
	case count > most:
		b.problems.Errorf(list.Place, "%s has %d entries, and may have at most %d", key, count, most)
	case list.Kind == jsonc.Array && len(list.Children) == count:
		return list.Children
	case count == 1:
		return []*jsonc.Node{list}
	}
	return nil
}

func (b *builder) reference(asset *Asset, object *jsonc.Node, key, kind, id string) schema.Asset {
	if id == "" {
		return 0
	}
	if err := b.find(b.Kind(kind), id); err != nil && !b.excused(asset.Mod) {
		b.problems.Errorf(object.Nearest(key).Place, "%v", err)
	}
	return schema.AssetOf(id)
}
