package inspector

import (
	"errors"
	"math"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/game"
)

const (
	// maxDots is the most entities that a map names. With more in view, it counts them by cell.
	maxDots = 2000
	// gridCells is the cells along the longer side of a map.
	gridCells = 128
	// maxScanned is the most positions that one map reads. A larger world is sampled.
	maxScanned = 1 << 18
)

// Area is a rectangle of the ground, seen from above.
type Area struct{ X0, Z0, X1, Z1 float64 }

func (a Area) check() error {
	const far = 1e12
	if !(a.X0 < a.X1 && a.Z0 < a.Z1 && min(a.X0, a.Z0) > -far && max(a.X1, a.Z1) < far) || a.span() < 1e-3 {
		return errors.New("an area needs X0 below X1, and Z0 below Z1, all within 1e12")
	}
	return nil
}

func (a Area) span() float64 { return max(a.X1-a.X0, a.Z1-a.Z0) }

// Map is the entities in an area.
type Map struct {
	// InView is an estimate if the world was Sampled.
	InView  int
	Sampled bool
	// Dots has them all or, if there is a Grid, only the players.
	Dots []Dot
	Grid *Grid `json:",omitempty"`
	// Bounds holds all entities that were read, in the area or not.
	Bounds *Area `json:",omitempty"`
}

// Dot is one entity.
type Dot struct {
	Entity       string
	X, Z         float32
	Name, Model  string `json:",omitempty"`
	Player, Dead bool   `json:",omitempty"`
}

// Grid counts entities in square cells, a row at a time from X and Z.
type Grid struct {
	X, Z, Cell float64
	Width      int
	Counts     []int
}

// newGrid lines its cells up with those of nearby views, so that a crowd does not flicker as the map moves.
func newGrid(a Area) *Grid {
	cell := math.Exp2(math.Ceil(math.Log2(a.span() / gridCells)))
	g := &Grid{X: math.Floor(a.X0/cell) * cell, Z: math.Floor(a.Z0/cell) * cell, Cell: cell}
	g.Width = int((a.X1-g.X)/cell) + 1
	g.Counts = make([]int, g.Width*(int((a.Z1-g.Z)/cell)+1))
	return g
}

func (in *Inspector) mapView(a Area) (m Map, err error) {
	if err := a.check(); err != nil {
		return m, err
	}
	s := scan{area: a, grid: newGrid(a), named: make([]ecs.Entity, 0, maxDots), bounds: Area{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}}
	err = in.read(func(g *game.Game) error {
		v, err := newViewer(g)
		if err != nil {
			return err
		}
		if m.Sampled = s.run(v); s.inView > maxDots {
			m.Grid, s.named = s.grid, s.named[:0]
			for p := range g.Online.Roster.Online {
				s.named = append(s.named, p.Entity)
			}
		}
		m.Dots = v.dots(s.named[:min(len(s.named), maxDots)])
		return nil
	})
	if m.InView = s.inView; s.bounds.X0 <= s.bounds.X1 {
		m.Bounds = &s.bounds
	}
	return m, err
}

type scan struct {
	area, bounds Area
	grid         *Grid
	inView       int
	named        []ecs.Entity
}

func (s *scan) run(v *viewer) (sampled bool) {
	placed := v.World.Query(ecs.Has(v.position))
	stride, row := placed.Count()/maxScanned+1, 0
	for chunk := range placed.Chunks {
		positions, entities := v.position.Read(chunk), chunk.Entities()
		for ; row < len(positions); row += stride {
			s.add(entities[row], float64(positions[row].X), float64(positions[row].Z), stride)
		}
		row -= len(positions)
	}
	return stride > 1
}

func (s *scan) add(e ecs.Entity, x, z float64, weight int) {
	if b := &s.bounds; !(x >= b.X0 && x <= b.X1 && z >= b.Z0 && z <= b.Z1) && finite(float32(x), float32(z)) {
		*b = Area{min(b.X0, x), min(b.Z0, z), max(b.X1, x), max(b.Z1, z)}
	}
	if a, g := &s.area, s.grid; x >= a.X0 && x <= a.X1 && z >= a.Z0 && z <= a.Z1 {
		g.Counts[int((z-g.Z)/g.Cell)*g.Width+int((x-g.X)/g.Cell)] += weight
		if s.inView += weight; len(s.named) < maxDots {
			s.named = append(s.named, e)
		}
	}
}

func (v *viewer) dots(entities []ecs.Entity) []Dot {
	dots := make([]Dot, 0, len(entities))
	for _, e := range entities {
		row, alive := v.World.Row(e)
		if !alive {
			continue
		}
		if p := v.position.Read(row); p != nil && finite(p[0].X, p[0].Z) {
			dot := Dot{Entity: e.String(), X: p[0].X, Z: p[0].Z, Player: row.Has(v.account), Dead: row.Has(v.Living.Dead)}
			dot.Name, dot.Model = v.looks(row)
			dots = append(dots, dot)
		}
	}
	return dots
}
