package land

import (
	"errors"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// editsPerBatch is the most that handlers are shown at once.
const editsPerBatch = 4096

// fill is what every command but ShapeColumn comes to.
type fill struct {
	Actor  ecs.Entity
	Source schema.Asset
	With   abi.Voxel
	Area   abi.BlockBox
	Fluid  bool
}

// edits holds the fills of the commit in progress. They land before its other
// commands, so that handlers still find an actor that the same run despawns.
type edits struct {
	event               ecs.Event[abi.TerrainEdit]
	fillType, shapeType *ecs.Type
	fills               []fill

	// The batch that handlers are to be shown, and its places.
	actors    []ecs.Entity
	batch     []abi.TerrainEdit
	shown     []abi.TerrainEdit
	cancelled []bool
	places    map[terrain.Pos]struct{}
}

func (b *Binding) bindEdits() error {
	e := &b.edits
	e.places = map[terrain.Pos]struct{}{}
	var errs [3]error
	errs[0] = e.event.Bind(b.world)
	// These have nothing left to do in their turn, as preview takes them.
	e.fillType, errs[1] = guest.DefineAction(b.world, "Fill", func(*fill) {})
	e.shapeType, errs[2] = guest.DefineAction(b.world, "ShapeColumn", func(*abi.ShapeColumn) {})
	return errors.Join(errs[:]...)
}

func (b *Binding) preview(action *ecs.Type, value []byte) {
	switch e := &b.edits; action {
	case e.fillType:
		e.fills = append(e.fills, *guest.ViewAction[fill](value))
	case e.shapeType:
		shape := guest.ViewAction[abi.ShapeColumn](value)
		b.Terrain.Shape(terrain.ColumnPos(shape.Column), boxOf(shape.Area), cellOf(shape.Fill))
	}
}

func (b *Binding) landEdits() {
	e := &b.edits
	for i := range e.fills {
		for p := range boxOf(e.fills[i].Area).All {
			b.edit(&e.fills[i], p)
		}
	}
	b.consult()
	if e.fills = e.fills[:0]; cap(e.fills) > editsPerBatch {
		e.fills = nil
	}
}

func (b *Binding) edit(f *fill, p terrain.Pos) {
	e := &b.edits
	// An edit is shown with what the one before it left, so two actors cannot both break one block.
	if _, repeated := e.places[p]; repeated || len(e.batch) == editsPerBatch {
		b.consult()
	}
	before, loaded := b.Terrain.Cell(p)
	after := terrain.Cell{Block: cellOf(f.With).Block, Fluid: before.Fluid}
	if f.Fluid {
		after = terrain.Cell{Block: before.Block, Fluid: cellOf(f.With).Fluid}
	}
	switch {
	case !loaded || after == before:
	case !e.event.Type().Handled():
		b.change(p, before, after)
	default:
		e.places[p], e.actors = struct{}{}, append(e.actors, f.Actor)
		e.batch = append(e.batch, abi.TerrainEdit{Actor: f.Actor, Source: f.Source, Before: voxelOf(before), After: voxelOf(after), At: abi.BlockPos(p)})
	}
}

// consult shows the batch to its handlers, and makes the edits that they allow.
func (b *Binding) consult() {
	e := &b.edits
	if len(e.batch) == 0 {
		return
	}
	e.shown, e.cancelled = append(e.shown[:0], e.batch...), slices.Grow(e.cancelled[:0], len(e.batch))[:len(e.batch)]
	b.world.Consult(e.event, e.actors, schema.SliceBytes(e.shown), e.cancelled)
	for i, edit := range e.batch {
		if !e.cancelled[i] {
			b.change(terrain.Pos(edit.At), cellOf(edit.Before), cellOf(edit.After))
		}
		delete(e.places, terrain.Pos(edit.At))
	}
	e.batch, e.actors = e.batch[:0], e.actors[:0]
}

func (b *Binding) change(p terrain.Pos, before, after terrain.Cell) {
	if after.Block != before.Block {
		b.Terrain.SetBlock(p, after.Block)
	} else {
		b.Terrain.SetFluid(p, after.Fluid)
	}
}

func boxOf(b abi.BlockBox) terrain.Box {
	return terrain.Box{Min: terrain.Pos(b.Min), Max: terrain.Pos(b.Max)}
}

func cellOf(v abi.Voxel) terrain.Cell {
	return terrain.Cell{
		Block: terrain.Block{Type: abi.Asset(v.Block), Filler: v.Filler, Rotation: v.Rotation}.Normal(),
		Fluid: terrain.Fluid{Type: abi.Asset(v.Fluid), Level: v.Level}.Normal(),
	}
}

func voxelOf(c terrain.Cell) abi.Voxel {
	return abi.Voxel{Block: abi.BlockID(c.Block.Type), Fluid: abi.FluidID(c.Fluid.Type), Filler: c.Block.Filler, Rotation: c.Block.Rotation, Level: c.Fluid.Level}
}
