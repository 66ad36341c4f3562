package inspector

import (
	"bytes"
	"encoding/hex"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

const (
	// pictureSize is about the most pixels along the longer side of a picture of the ground.
	pictureSize = 384
	// sampledAtOnce is how many are read before a tick is let in.
	sampledAtOnce = 2048
)

// Ground is a picture of the loaded terrain from above. Its first pixel is at X and Z, and each is Step blocks wide.
type Ground struct {
	X, Z, Step float64
	PNG        []byte
}

// sample is the top of the ground at one place, and any fluid that lies on it.
type sample struct {
	block, fluid schema.Asset
	height       int32
}

func (in *Inspector) terrainView(a Area) (ground Ground, err error) {
	if err := a.check(); err != nil {
		return ground, err
	}
	step := max(1, math.Exp2(math.Ceil(math.Log2(a.span()/pictureSize))))
	ground = Ground{X: math.Floor(a.X0/step) * step, Z: math.Floor(a.Z0/step) * step, Step: step}
	width := int((a.X1-ground.X)/step) + 1
	samples := make([]sample, width*(int((a.Z1-ground.Z)/step)+1))
	var types terrain.Types
	for from := 0; from < len(samples) && err == nil; from += sampledAtOnce {
		err = in.read(func(g *game.Game) error {
			for i := from; i < min(from+sampledAtOnce, len(samples)); i++ {
				samples[i] = sampleAt(g.Terrain, ground.X+float64(i%width)*step, ground.Z+float64(i/width)*step)
			}
			types = g.Terrain.Types()
			return nil
		})
	}
	if err != nil {
		return ground, err
	}
	var picture bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&picture, paint(samples, width, types))
	ground.PNG = picture.Bytes()
	return ground, err
}

func sampleAt(land *terrain.World, x, z float64) sample {
	if max(math.Abs(x), math.Abs(z)) > terrain.Edge {
		return sample{}
	}
	height, loaded := land.Surface(int32(x), int32(z))
	if !loaded {
		return sample{}
	}
	block, _ := land.Block(terrain.Pos{X: int32(x), Y: height - 1, Z: int32(z)})
	fluid, _ := land.Fluid(terrain.Pos{X: int32(x), Y: height, Z: int32(z)})
	return sample{block.Type, fluid.Type, height}
}

// paint lights slopes from the north-west, so that hills show.
func paint(samples []sample, width int, types terrain.Types) image.Image {
	colors := map[schema.Asset][]byte{}
	for _, t := range slices.Concat(types.Blocks, types.Fluids) {
		if rgb, err := hex.DecodeString(strings.TrimPrefix(t.Color, "#")); err == nil && len(rgb) >= 3 {
			colors[schema.AssetOf(t.ID)] = rgb
		}
	}
	picture := image.NewNRGBA(image.Rect(0, 0, width, len(samples)/width))
	for i, s := range samples {
		rgb, light := colors[s.fluid], 1.0
		if rgb == nil {
			if rgb = colors[s.block]; i > width && i%width > 0 && samples[i-width-1].block != 0 {
				light += 0.09 * float64(min(max(s.height-samples[i-width-1].height, -3), 3))
			}
		}
		if rgb != nil {
			lit := func(channel byte) byte { return byte(min(float64(channel)*light, 255)) }
			picture.SetNRGBA(i%width, i/width, color.NRGBA{R: lit(rgb[0]), G: lit(rgb[1]), B: lit(rgb[2]), A: 255})
		}
	}
	return picture
}
