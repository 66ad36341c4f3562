package scenario

import (
	"cmp"
	"fmt"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/land"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// What a step calls no block and no fluid.
const air, noFluid = "Air", "None"

// maxColumns bounds what one step loads.
const maxColumns = 256

// area is the places that a step is about.
type area struct {
	At []int32 `doc:"The place, as [x, y, z]. Its terrain is loaded if it is not."`
	To []int32 `doc:"The opposite corner of a box of places. Default: At."`
}

// load returns an empty box after recording a mistake.
func (a *area) load(s *stage) terrain.Box {
	from := s.place(a.At, "At")
	to := from
	if a.To != nil {
		to = s.place(a.To, "To")
	}
	box := terrain.Box{
		Min: terrain.Pos{X: min(from.X, to.X), Y: min(from.Y, to.Y), Z: min(from.Z, to.Z)},
		Max: terrain.Pos{X: max(from.X, to.X), Y: max(from.Y, to.Y), Z: max(from.Z, to.Z)},
	}
	first, last := box.Min.Column(), box.Max.Column()
	grid := terrain.Box{Min: terrain.Pos{X: first.X, Z: first.Z}, Max: terrain.Pos{X: last.X, Z: last.Z}}
	if box.Volume() > land.MaxBox || grid.Volume() > maxColumns {
		s.refuse(fmt.Errorf("a box has at most %d places, in at most %d columns; split the step", land.MaxBox, maxColumns), "To")
	}
	if !s.sound() {
		return terrain.Box{Min: terrain.Pos{X: 1}}
	}
	for column := range grid.All {
		s.Runtime.RenewBudgets() // a mod's generator gets a whole budget for each
		s.refuse(s.Land.Load([]terrain.ColumnPos{{X: column.X, Z: column.Z}}))
	}
	return box
}

func (s *stage) place(xyz []int32, key string) (p terrain.Pos) {
	if len(xyz) != 3 {
		s.refuse(fmt.Errorf("%s must be three whole numbers, such as [0, -1, 0]", key), key)
		return p
	}
	if p = (terrain.Pos{X: xyz[0], Y: xyz[1], Z: xyz[2]}); !p.Column().Valid() || p.Y < terrain.MinY || p.Y > terrain.MaxY {
		s.refuse(fmt.Errorf("%s is outside the world; y goes from %d to %d, and x and z up to %d each way", key, terrain.MinY, terrain.MaxY, terrain.Edge), key)
	}
	return p
}

// substance resolves the id of a block or a fluid, or the word for none.
func (s *stage) substance(kind, id, none, key string) schema.Asset {
	if id == none && s.Assets.Kind(kind).Get(id) == nil {
		return 0
	}
	return s.asset(kind, id, key)
}

func blockBox(b terrain.Box) abi.BlockBox {
	return abi.BlockBox{Min: abi.BlockPos(b.Min), Max: abi.BlockPos(b.Max)}
}

type setBlock struct {
	SetBlock string `doc:"Sets this block, or Air, unless a mod's handler cancels that."`
	area
	Actor    string `doc:"The entity that does it."`
	Filler   uint8  `doc:"The block's filler."`
	Rotation uint8  `doc:"The block's rotation."`
}

func (b *setBlock) do(s *stage) {
	block, actor := s.substance(pack.KindBlock, b.SetBlock, air, "SetBlock"), s.entity(b.Actor, "Actor")
	if box := b.load(s); s.sound() {
		s.refuse(land.Edit(s.Land, abi.FillBlocks{Actor: actor, Block: abi.BlockID(block), Area: blockBox(box), Filler: b.Filler, Rotation: b.Rotation}))
	}
}

type setFluid struct {
	SetFluid string `doc:"Sets this fluid, or None, unless a mod's handler cancels that."`
	area
	Actor string `doc:"The entity that does it."`
	Level uint8  `doc:"The fluid's level, from 1 to 8. Default: 8."`
}

func (f *setFluid) do(s *stage) {
	fluid, actor := s.substance(pack.KindFluid, f.SetFluid, noFluid, "SetFluid"), s.entity(f.Actor, "Actor")
	if box := f.load(s); s.sound() {
		s.refuse(land.Edit(s.Land, abi.FillFluid{Actor: actor, Fluid: abi.FluidID(fluid), Area: blockBox(box), Level: f.Level}))
	}
}

type expectBlock struct {
	ExpectBlock string `doc:"Checks that each place has this block, or Air."`
	area
	Filler      *uint8 `doc:"The block's filler."`
	Rotation    *uint8 `doc:"The block's rotation."`
	Fluid       string `doc:"The fluid, or None."`
	Level       *uint8 `doc:"The fluid's level."`
	LocalLight  *uint8 `doc:"The light from blocks and fluids."`
	GlobalLight *uint8 `doc:"The light from the sky."`
	always
}

func (x *expectBlock) do(s *stage) {
	block, fluid := s.substance(pack.KindBlock, x.ExpectBlock, air, "ExpectBlock"), s.substance(pack.KindFluid, cmp.Or(x.Fluid, noFluid), noFluid, "Fluid")
	box := x.load(s)
	for (x.LocalLight != nil || x.GlobalLight != nil) && s.Terrain.LightWaits() {
		s.Terrain.Relight()
	}
	for p := range box.All {
		differs := func(key string, want, got any) {
			s.fail(s.at(key), fmt.Sprintf("%s at [%d, %d, %d]: expected %v, got %v", key, p.X, p.Y, p.Z, want, got))
		}
		number := func(key string, want *uint8, got uint8) {
			if want != nil && *want != got {
				differs(key, *want, got)
			}
		}
		got := s.Terrain.State(p)
		if got.Block.Type != block {
			differs("Block", x.ExpectBlock, cmp.Or(s.Terrain.Name(got.Block.Type), air))
		}
		if x.Fluid != "" && got.Fluid.Type != fluid {
			differs("Fluid", x.Fluid, cmp.Or(s.Terrain.Name(got.Fluid.Type), noFluid))
		}
		number("Filler", x.Filler, got.Block.Filler)
		number("Rotation", x.Rotation, got.Block.Rotation)
		number("Level", x.Level, got.Fluid.Level)
		number("LocalLight", x.LocalLight, got.Light.Local)
		number("GlobalLight", x.GlobalLight, got.Light.Global)
		if s.failed() {
			return
		}
	}
}
