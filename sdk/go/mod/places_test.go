package mod_test

import (
	"math"
	"testing"

	"github.com/modhost/modhost/sdk/go/mod"
)

func TestPlacesRoundDown(t *testing.T) {
	at := mod.Position{X: -0.5, Y: 1e30, Z: 33.5}.Block()
	if corner := at.Column().Corner(); at != (mod.BlockPos{X: -1, Y: math.MaxInt32, Z: 33}) || corner != (mod.BlockPos{X: -32, Z: 32}) {
		t.Errorf("the place is %v, and its column's corner %v", at, corner)
	}
}
