package main

import (
	"math"
	"math/rand/v2"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/terrain"
)

const (
	wanderSpeed = 4
	// mostTurn is how far a heading may change in a tick, in radians either way.
	mostTurn = 0.15
	// Viewers see viewChunks far, and about seenEach entities.
	viewChunks = 2
	viewReach  = viewChunks * terrain.ChunkSize
	seenEach   = 500
)

// squareFor returns half the side of the square in which a viewer sees about seenEach of so many entities.
func squareFor(entities int) float32 {
	const reach = viewReach + netsync.Hysteresis/2
	return float32(math.Sqrt(float64(entities)/seenEach*math.Pi*reach*reach) / 2)
}

// wanderers walk at random in a square. The first few are viewers, who stay clear of its edges.
type wanderers struct {
	positions  []abi.Position
	transforms []abi.Transform
	viewers    int
	half       float32
	random     *rand.Rand
	// inView holds, for each viewer and entity, whether the one sees the other.
	inView [][]bool
}

func newWanderers(count int) *wanderers {
	w := &wanderers{viewers: max(1, count/100), half: squareFor(count), random: rand.New(rand.NewPCG(1, 2))}
	for i := range count {
		within := func() float32 { return (2*w.random.Float32() - 1) * w.bound(i) }
		w.positions = append(w.positions, abi.Position{X: within(), Z: within()})
		w.transforms = append(w.transforms, abi.Transform{Yaw: (2*w.random.Float32() - 1) * math.Pi})
	}
	for range w.viewers {
		w.inView = append(w.inView, make([]bool, count))
	}
	return w
}

func (w *wanderers) bound(i int) float32 {
	if i < w.viewers {
		return max(1, w.half-viewReach)
	}
	return w.half
}

func (w *wanderers) step() {
	for i := range w.positions {
		p, yaw := &w.positions[i], float64(w.transforms[i].Yaw)+(2*w.random.Float64()-1)*mostTurn
		if max(p.X, -p.X, p.Z, -p.Z) > w.bound(i) {
			yaw = math.Atan2(float64(-p.X), float64(-p.Z))
		}
		sin, cos := math.Sincos(yaw)
		p.X, p.Z = p.X+float32(sin*wanderSpeed/tickRate), p.Z+float32(cos*wanderSpeed/tickRate)
		w.transforms[i].Yaw = float32(math.Remainder(yaw, 2*math.Pi))
	}
}

// look works out the hard way who sees whom, and returns what has changed and the number of pairs.
func (w *wanderers) look() (entering, leaving [][]int, pairs int) {
	for viewer, inView := range w.inView {
		in, out, eye := []int{}, []int{}, w.positions[viewer]
		for i, p := range w.positions {
			reach, dx, dz := float32(viewReach), p.X-eye.X, p.Z-eye.Z
			if inView[i] {
				reach += netsync.Hysteresis
			}
			switch sees := float32(dx*dx)+float32(dz*dz) <= reach*reach; {
			case sees && !inView[i]:
				in, inView[i] = append(in, i), true
			case !sees && inView[i]:
				out, inView[i] = append(out, i), false
			}
			if inView[i] {
				pairs++
			}
		}
		entering, leaving = append(entering, in), append(leaving, out)
	}
	return entering, leaving, pairs
}

// pose returns x, z and yaw in the steps in which they travel.
func pose(p abi.Position, t abi.Transform) [3]int {
	steps := func(x float32, step float64) int { return int(math.RoundToEven(float64(x) * (1 / step))) }
	return [3]int{steps(p.X, 1.0/64), steps(p.Z, 1.0/64), steps(t.Yaw, 2*math.Pi/256) & 255}
}

// glimpse sums up what the first viewer sees.
type glimpse struct{ Seen, Sum int }

func (g *glimpse) add(p abi.Position, t abi.Transform) {
	steps := pose(p, t)
	g.Seen, g.Sum = g.Seen+1, g.Sum+steps[0]+steps[1]+steps[2]
}

func (w *wanderers) glimpse() (g glimpse) {
	for i, seen := range w.inView[0] {
		if seen {
			g.add(w.positions[i], w.transforms[i])
		}
	}
	return g
}
