package main

import (
	"context"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
)

func TestGravityPullsWhatHasMass(t *testing.T) {
	h, err := host.Open("../data", host.Options{Setup: addGravity, CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	mass, err := ecs.ComponentOf[Mass](h.World(), "Mass")
	if err != nil {
		t.Fatal(err)
	}
	stone := h.World().Spawn(h.Velocity.Value(abi.Velocity{}), mass.Value(Mass{1}))
	ghost := h.World().Spawn(h.Velocity.Value(abi.Velocity{}))
	for range 30 {
		h.Step()
	}
	falling, _ := h.Velocity.Of(h.World(), stone)
	floating, _ := h.Velocity.Of(h.World(), ghost)
	if falling.Y > -9.8 || falling.Y < -9.82 || floating.Y != 0 {
		t.Errorf("after a second, the speeds are %v and %v", falling.Y, floating.Y)
	}
}

func TestServeReturnsWhenToldAndReportsABadFolder(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if good, bad := serve(ctx, "../data"), serve(ctx, "nowhere"); good != nil || bad == nil {
		t.Errorf("the errors are %v and %v", good, bad)
	}
}
