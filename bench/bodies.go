package main

import "github.com/modhost/modhost/abi"

// delta is the seconds in a tick at the host's default rate.
const (
	tickRate         = 30
	delta    float32 = 1.0 / tickRate
)

// bodies are the columns that every subject starts from, and that a peer's host keeps.
type bodies struct {
	positions  []abi.Position
	velocities []abi.Velocity
}

// newBodies returns a group of bodies, unlike those of any other seed.
func newBodies(size, seed int) bodies {
	b := bodies{make([]abi.Position, size), make([]abi.Velocity, size)}
	for i := range size {
		n := seed*size + i
		b.positions[i] = abi.Position{X: float32(n % 101), Y: float32(n % 13), Z: float32(n % 47)}
		b.velocities[i] = abi.Velocity{X: float32(n%7) - 3.5, Y: float32(n%5) + 1, Z: float32(n%11) - 5.5}
	}
	return b
}

type vector interface {
	abi.Vec3 | abi.Position | abi.Velocity
}

func appendVectors[V vector](result []float64, vectors ...V) []float64 {
	for _, v := range vectors {
		v := abi.Vec3(v)
		result = append(result, float64(v.X), float64(v.Y), float64(v.Z))
	}
	return result
}
