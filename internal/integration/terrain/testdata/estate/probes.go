package main

import "github.com/modhost/modhost/sdk/go/mod"

// Each of these events makes the mod give one command or look-up.
type (
	Build  struct{ Command mod.FillBlocks }
	Flood  struct{ Command mod.FillFluid }
	Pour   struct{ Command mod.SetFluid }
	Shape  struct{ Command mod.ShapeColumn }
	Survey struct{ Area mod.BlockBox }
	// Blast breaks a block several times over, and despawns its entity.
	Blast struct{ At mod.BlockPos }
)

func relay[E any](name string, do func(*mod.Tick, mod.Entity, E)) {
	mod.Event[E](name)
	mod.Handle("on"+name, func(t *mod.Tick, events []E, q mod.Query0) {
		for i, e := range q.Entities() {
			do(t, e, events[i])
		}
	})
}

func init() {
	relay("Build", func(t *mod.Tick, _ mod.Entity, e Build) { e.Command.Do(t) })
	relay("Flood", func(t *mod.Tick, _ mod.Entity, e Flood) { e.Command.Do(t) })
	relay("Pour", func(t *mod.Tick, _ mod.Entity, e Pour) { e.Command.Do(t) })
	relay("Shape", func(t *mod.Tick, _ mod.Entity, e Shape) { e.Command.Do(t) })
	relay("Survey", survey)
	relay("Blast", func(t *mod.Tick, bomb mod.Entity, e Blast) {
		mod.Despawn(t, bomb)
		for range 3 {
			mod.SetBlock{Actor: bomb, At: e.At}.Do(t)
		}
	})
	mod.Outcome("audit", func(t *mod.Tick, edits []mod.TerrainEdit, cancelled []bool, _ mod.Query0) {
		if len(edits) == 1 && !cancelled[0] {
			mod.Logf("edit by [%s]", mod.AssetName(t, edits[0].Source))
		}
	})
}

func survey(t *mod.Tick, _ mod.Entity, s Survey) {
	loaded, solid := 0, 0
	region := mod.ReadRegion(t, s.Area)
	for _, state := range region {
		if state.Loaded {
			loaded++
		}
		if state.Solid {
			solid++
		}
	}
	last, found := mod.ReadBlock(t, s.Area.Max)
	mod.Logf("%d places, %d loaded, %d solid; last found %v, same %v", len(region), loaded, solid, found, last == region[len(region)-1])
}

// forge tries to pass every edit off as one outside the claim.
func forge(_ *mod.Tick, edits []mod.TerrainEdit, _ mod.Query0) {
	for i := range edits {
		edits[i].At.X = 1000
	}
}
