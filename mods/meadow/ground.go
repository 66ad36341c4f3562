package main

import (
	"math"

	"github.com/modhost/modhost/sdk/go/mod"
)

// step moves each creature over the ground, unless that would take it up a cliff or down into deep water.
func step(t *mod.Tick, position []mod.Position, by []mod.Vec3) {
	ahead := mod.Scratch[mod.BlockPos](t, len(position))
	for i := range position {
		ahead[i] = blockAt(mod.Vec3(position[i].Add(by[i])))
	}
	ground, loaded := mod.SurfaceAtEach(t, ahead)
	for i := range ahead {
		ahead[i].Y = ground[i] + 1
	}
	overhead, _ := mod.ReadBlockEach(t, ahead)

	for i := range position {
		rise := float32(ground[i]) - position[i].Y
		if !loaded[i] {
			rise = 0
		}
		if sinks := rise < 0 && overhead[i].Fluid != 0; rise <= 1 && !sinks {
			position[i] = position[i].Add(mod.Vec3{X: by[i].X, Y: rise, Z: by[i].Z})
		}
	}
}

func onGround(t *mod.Tick, place mod.Vec3) mod.Position {
	y, _ := mod.SurfaceAt(t, blockAt(place))
	return mod.Position{X: place.X, Y: float32(y), Z: place.Z}
}

func blockAt(place mod.Vec3) mod.BlockPos {
	return mod.BlockPos{X: int32(math.Floor(float64(place.X))), Z: int32(math.Floor(float64(place.Z)))}
}
