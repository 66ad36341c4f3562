package terrain

import (
	"iter"
	"math"

	"github.com/modhost/modhost/schema"
)

// Surface returns the Y just above the highest solid block at x and z, or [MinY] if there is none, and whether that is loaded.
func (w *World) Surface(x, z int32) (y int32, loaded bool) {
	c, i := w.locate(Pos{x, MaxY, z})
	if c == nil {
		return 0, false
	}
	for i >= 0 && !c.traits(i).solid {
		if c.chunks[i/chunkCells].cells.uniform() {
			i -= chunkCells
		} else {
			i -= layerCells
		}
	}
	return int32(i>>10) + MinY + 1, true
}

// State is all that is known of a place. It is zero unless the place is loaded.
type State struct {
	Cell
	Light         Light
	Solid, Loaded bool
}

// State describes a place.
func (w *World) State(p Pos) State { return w.Column(p.Column()).state(p) }

func (c *Column) state(p Pos) State {
	if c == nil || p.Y < MinY || p.Y > MaxY {
		return State{}
	}
	chunk, i := &c.chunks[p.index()/chunkCells], p.index()%chunkCells
	entry := chunk.cells.indices.get(i)
	return State{chunk.cells.palette[entry], Light{chunk.light[local].get(i), chunk.light[sky].get(i)}, chunk.cells.traits[entry].solid, true}
}

// Region describes every place of a box, in the order of [Box.All].
func (w *World) Region(box Box) iter.Seq[State] {
	return func(yield func(State) bool) {
		var r reader
		for p := range box.All {
			if !yield(r.column(w, p).state(p)) {
				return
			}
		}
	}
}

// reader remembers the last column that it was asked for.
type reader struct {
	last  *Column
	pos   ColumnPos
	valid bool
}

func (r *reader) column(w *World, p Pos) *Column {
	if pos := p.Column(); pos != r.pos || !r.valid {
		*r = reader{w.Column(pos), pos, true}
	}
	return r.last
}

// MaxRay is the furthest that a ray goes.
const MaxRay = 1024

// Ray is a line to follow until it meets a solid block.
type Ray struct {
	From schema.Vec3
	// Direction may have any length but 0.
	Direction schema.Vec3
	// Distance is how far to look, up to [MaxRay].
	Distance float32
	// Fluids and Passable also stop it at fluids, and at blocks that are not solid.
	Fluids, Passable bool
}

// Hit is where a ray ended.
type Hit struct {
	Pos  Pos
	Cell Cell
	// Normal points out of the face that was hit. It is zero if the ray began inside.
	Normal   Pos
	Point    schema.Vec3
	Distance float32
	// Steps counts the cells that the ray crossed, even if it hit nothing.
	Steps int
}

// Cast follows a ray. It finds nothing once the ray reaches a column that is not loaded.
func (w *World) Cast(ray Ray) (hit Hit, found bool) {
	from := [3]float64{float64(ray.From.X), float64(ray.From.Y), float64(ray.From.Z)}
	along := [3]float64{float64(ray.Direction.X), float64(ray.Direction.Y), float64(ray.Direction.Z)}
	length := math.Sqrt(float64(along[0]*along[0]) + float64(along[1]*along[1]) + float64(along[2]*along[2]))
	start := PosOf(ray.From)
	if !(length > 0 && length < math.Inf(1)) || start.Y == 2*Edge {
		return hit, false
	}
	// On each axis: the cell, which way the ray goes, the distance to the next face, and that between faces.
	at, sign := [3]int32{start.X, start.Y, start.Z}, [3]int32{}
	next, stride := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}, [3]float64{}
	for axis := range along {
		along[axis] /= length
		if along[axis] > 0 {
			sign[axis], next[axis] = 1, (float64(at[axis]+1)-from[axis])/along[axis]
		} else if along[axis] < 0 {
			sign[axis], next[axis] = -1, (from[axis]-float64(at[axis]))/-along[axis]
		}
		stride[axis] = 1 / math.Abs(along[axis])
	}
	var r reader
	var normal [3]int32
	for distance, limit := 0.0, float64(min(ray.Distance, MaxRay)); distance <= limit; hit.Steps++ {
		p := Pos{at[0], at[1], at[2]}
		c := r.column(w, p)
		if c == nil || p.Y < MinY && sign[1] <= 0 || p.Y > MaxY && sign[1] >= 0 {
			break
		}
		if p.Y >= MinY && p.Y <= MaxY && ray.stopsAt(c, p.index()) {
			point := func(axis int) float32 { return float32(from[axis] + float64(along[axis]*distance)) }
			return Hit{p, c.cell(p.index()), Pos{normal[0], normal[1], normal[2]}, schema.Vec3{X: point(0), Y: point(1), Z: point(2)}, float32(distance), hit.Steps}, true
		}
		axis := 0
		if next[1] < next[0] {
			axis = 1
		}
		if next[2] < next[axis] {
			axis = 2
		}
		distance, normal = next[axis], [3]int32{}
		at[axis], next[axis], normal[axis] = at[axis]+sign[axis], next[axis]+stride[axis], -sign[axis]
	}
	return hit, false
}

func (r *Ray) stopsAt(c *Column, i int) bool {
	return c.traits(i).solid || r.Fluids && c.cell(i).Fluid.Type != 0 || r.Passable && c.cell(i).Block.Type != 0
}
