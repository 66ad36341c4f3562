package abi

// BlockPos is the place of a block, which fills the cube from there to 1 more on each axis.
type BlockPos struct {
	// East.
	X int32
	// Up.
	Y int32
	// South.
	Z int32
}

func terrainRecords() []Record { return nil }

func terrainBuiltins() []Builtin { return nil }
