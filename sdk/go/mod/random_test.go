package mod

import "testing"

// The values were computed from the formulas in docs/abi.md. Seed 0 and key 0 give SplitMix64's published start.
func TestRandomFollowsTheABI(t *testing.T) {
	zero := (&Tick{frame: &abiFrame{}}).Random(Nobody)
	if a, b := zero.Uint64(), zero.Uint64(); a != 0xe220a8397b1dcdaf || b != 0x6e789e6aa1b965f4 {
		t.Errorf("the zero stream starts %#x, %#x", a, b)
	}

	tick := &Tick{frame: &abiFrame{Seed: 42, FirstRow: 8000}}
	r := tick.Random(1<<32 | 7)
	if got := r.Uint64(); got != 0x8ffe0bfa1909b38a {
		t.Errorf("Uint64 = %#x", got)
	}
	if got := r.Float32(); got != 1499228*0x1p-24 {
		t.Errorf("Float32 = %v", got)
	}
	if got := r.Float64(); got != 6368597818800426*0x1p-53 {
		t.Errorf("Float64 = %v", got)
	}
	if got := r.Below(1000); got != 808 {
		t.Errorf("Below = %v", got)
	}
	event := tick.EventRandom(2)
	if got := event.Uint64(); got != 0x46f6f36b5060c4c8 {
		t.Errorf("the event's stream starts %#x", got)
	}
}

func TestRandomRanges(t *testing.T) {
	var r Random
	hits := 0
	for range 10000 {
		if x := r.Between(-2, 3); x < -2 || x > 3 {
			t.Fatalf("Between(-2, 3) = %v", x)
		}
		if r.Chance(0) || !r.Chance(1) || r.Below(0) != 0 {
			t.Fatal("a certain draw went the other way")
		}
		if r.Chance(0.25) {
			hits++
		}
	}
	if hits < 2350 || hits > 2650 {
		t.Errorf("a chance of 0.25 came up %d times in 10000", hits)
	}
}
