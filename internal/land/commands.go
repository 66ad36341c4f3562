package land

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// MaxBox is the most places that one fill or one region may have.
const MaxBox = 1 << 18

// What terrain costs a mod. An edit pays for its event and its share of light, which has a bound of its own.
const (
	fuelPerEdit        = 1500
	fuelPerShape       = 1000
	fuelPerShapedPlace = 16
	fuelPerPlace       = 40
	fuelPerSurface     = 600
	fuelPerRayStep     = 30
)

// Command is one of package abi's commands that edit terrain.
type Command interface {
	abi.SetBlock | abi.SetFluid | abi.FillBlocks | abi.FillFluid
}

func fillOf[C Command](command *C) (f fill) {
	switch c := any(command).(type) {
	case *abi.SetBlock:
		return fill{Actor: c.Actor, With: abi.Voxel{Block: c.Block, Filler: c.Filler, Rotation: c.Rotation}, Area: abi.BlockBox{Min: c.At, Max: c.At}}
	case *abi.SetFluid:
		return fill{Actor: c.Actor, With: abi.Voxel{Fluid: c.Fluid, Level: c.Level}, Area: abi.BlockBox{Min: c.At, Max: c.At}, Fluid: true}
	case *abi.FillBlocks:
		return fill{Actor: c.Actor, With: abi.Voxel{Block: c.Block, Filler: c.Filler, Rotation: c.Rotation}, Area: c.Area}
	case *abi.FillFluid:
		return fill{Actor: c.Actor, With: abi.Voxel{Fluid: c.Fluid, Level: c.Level}, Area: c.Area, Fluid: true}
	}
	return f
}

// Do records an edit from a native system. A bad one fails the run.
func Do[C Command](b *Binding, t *ecs.Tick, command C) {
	f := fillOf(&command)
	if err := cmp.Or(b.checkVoxel(f.With), checkBox(f.Area)); err != nil {
		t.Fail(fmt.Errorf("gave a bad %T (%w)", command, err))
		return
	}
	t.DoBytes(b.edits.fillType, schema.Bytes(&f))
}

// Edit makes an edit between ticks, if the handlers of [abi.TerrainEdit] allow it. Their commands wait for [ecs.World.Settle].
func Edit[C Command](b *Binding, command C) error {
	f := fillOf(&command)
	if err := cmp.Or(b.checkVoxel(f.With), checkBox(f.Area)); err != nil {
		return err
	}
	b.edits.fills = append(b.edits.fills, f)
	b.landEdits()
	return nil
}

func serveEdit[C Command](b *Binding, rt *guest.Runtime) {
	guest.HandleCommand(rt, func(call *guest.Call, command *C) error {
		f := fillOf(command)
		f.Source = call.Source()
		if err := cmp.Or(b.checkVoxel(f.With), checkBox(f.Area)); err != nil {
			return fmt.Errorf("gave a bad edit of terrain (%w)", err)
		}
		if err := cmp.Or(call.CheckHandle(f.Actor), b.checkRoom(), call.Charge(max(1, boxOf(f.Area).Volume())*fuelPerEdit)); err != nil {
			return err
		}
		call.Tick.DoBytes(b.edits.fillType, schema.Bytes(&f))
		return nil
	})
}

func (b *Binding) shapeColumn(call *guest.Call, c *abi.ShapeColumn) error {
	column := terrain.ColumnPos(c.Column)
	if !slices.Contains(b.loader.shaping, column) {
		return fmt.Errorf("gave ShapeColumn for column %d, %d outside a handler of its ColumnGenerated; use FillBlocks", column.X, column.Z)
	}
	if err := b.checkVoxel(c.Fill); err != nil {
		return fmt.Errorf("gave a bad ShapeColumn (%w)", err)
	}
	if err := cmp.Or(b.checkRoom(), call.Charge(fuelPerShape+boxOf(c.Area).Intersect(column.Box()).Volume()*fuelPerShapedPlace)); err != nil {
		return err
	}
	call.Tick.DoBytes(b.edits.shapeType, schema.Bytes(c))
	return nil
}

func (b *Binding) checkRoom() error {
	if b.Terrain.Bytes() >= b.content.Bytes {
		return guest.Shortage(fmt.Errorf("would take the terrain past %d bytes; change less of it, or raise the limit TerrainBytes", b.content.Bytes))
	}
	return nil
}

func checkBox(box abi.BlockBox) error {
	if boxOf(box).Volume() > MaxBox {
		return fmt.Errorf("the box from %v to %v has more than %d places; split it up", box.Min, box.Max, MaxBox)
	}
	return nil
}

func (b *Binding) checkVoxel(v abi.Voxel) error {
	if v.Block != 0 && !b.blocks[abi.Asset(v.Block)] {
		return b.unknown("block", abi.Asset(v.Block))
	}
	if v.Fluid != 0 && !b.fluids[abi.Asset(v.Fluid)] {
		return b.unknown("fluid", abi.Asset(v.Fluid))
	}
	if v.Level > terrain.MaxLevel {
		return fmt.Errorf("its level is %d, and a fluid's is at most %d", v.Level, terrain.MaxLevel)
	}
	return nil
}

func (b *Binding) unknown(kind string, asset schema.Asset) error {
	if name := cmp.Or(b.config.Name(asset), b.Terrain.Name(asset)); name != "" {
		return fmt.Errorf("%q is no %s", name, kind)
	}
	return errors.New("its " + kind + " is unknown; name it when the mod starts, so that loading checks it")
}
