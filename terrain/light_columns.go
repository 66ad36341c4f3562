package terrain

import "slices"

// spoil leaves a column's light for Relight.
func (w *World) spoil(c *Column) {
	if c.lit && !c.stale {
		c.stale, w.lighting.stale = true, append(w.lighting.stale, c)
	}
}

// Relight renews [Options.LightWork], and spends it first on the columns whose light is waiting. Call it once a tick.
func (w *World) Relight() {
	l := &w.lighting
	l.work = 0
	done := 0
	for ; done < len(l.stale) && !l.exhausted(); done++ {
		if c := l.stale[done]; c.stale {
			w.unlight(c)
			w.light(c)
			w.changes.resend(c)
		}
	}
	l.stale = slices.Delete(l.stale, 0, done)
}

// FinishLight brings all light up to date, however long that takes, and leaves it as [World.Restore] would.
func (w *World) FinishLight() {
	for w.LightWaits() {
		w.Relight()
	}
	w.lighting.work = 0
}

// LightWaits reports whether any column's light is waiting for [World.Relight].
func (w *World) LightWaits() bool { return len(w.lighting.stale) > 0 }

// lightNew lights a column that has just been made, or leaves it dark for Relight.
func (w *World) lightNew(c *Column) {
	if w.lighting.exhausted() {
		w.link(c)
		w.spoil(c)
	} else {
		w.light(c)
	}
}

func (w *World) link(c *Column) {
	c.lit = true
	for direction, offset := range sideways {
		if next := w.columns[ColumnPos{c.pos.X + offset.X, c.pos.Z + offset.Z}]; next != nil && next.lit {
			c.beside[direction], next.beside[direction^1] = next, c
		}
	}
}

func (c *Column) unlink() {
	for direction, next := range c.beside {
		if next != nil {
			next.beside[direction^1] = nil
		}
	}
	c.beside, c.lit, c.stale = [4]*Column{}, false, false
}

// light works out the light of a column that is not lit, and joins it to its neighbours'.
func (w *World) light(c *Column) {
	w.touch(c)
	w.lightFromAbove(c)
	w.spread(sky)
	w.lightFromWithin(c)
	w.spread(local)

	w.link(c)
	wasResent := c.resend
	c.resend, w.lighting.announce = true, true // no mirror needs to hear of c itself
	for kind := range sky + 1 {
		for direction, next := range c.beside {
			eachFacing(kind, c, next, direction, func(i, j int) {
				if here, there := c.level(kind, i), next.level(kind, j); here > there+1 {
					w.raise(kind, next, j, passed(kind, here, direction, next.traits(j).opacity))
				} else if there > here+1 {
					w.raise(kind, c, i, passed(kind, there, direction^1, c.traits(i).opacity))
				}
			})
		}
		w.spread(kind)
	}
	c.resend, w.lighting.announce = wasResent, false
}

// unlight parts a column from its neighbours, and takes back the light that it gave them.
func (w *World) unlight(c *Column) {
	if c.drifted {
		c.drifted = false
		w.resendAround(c.pos, 0)
	}
	beside := c.beside
	c.unlink()
	w.lighting.announce = true
	for kind := range sky + 1 {
		for direction, next := range beside {
			eachFacing(kind, c, next, direction, func(i, j int) { w.darkenIfFed(kind, next, j, c.level(kind, i), direction) })
		}
		w.refill(kind)
	}
	w.lighting.announce = false
}

// eachFacing visits the cells i of c and j of next that touch, except where both chunks are evenly and equally lit.
func eachFacing(kind lightKind, c, next *Column, direction int, visit func(i, j int)) {
	if next == nil {
		return
	}
	first, stride, across := [4]int{0, 31, 0, 31 << 5}[direction], [4]int{32, 32, 1, 1}[direction], [4]int{31, -31, 31 << 5, -31 << 5}[direction]
	for chunk := range ColumnChunks {
		if here := &c.chunks[chunk].light[kind]; here.data == nil && next.chunks[chunk].light[kind].is(here.all) {
			continue
		}
		for layer := chunk * chunkCells; layer < (chunk+1)*chunkCells; layer += layerCells {
			for along := range ChunkSize {
				i := layer + first + along*stride
				visit(i, i+across)
			}
		}
	}
}

// lightFromAbove sends sky light straight down, and then starts it sideways wherever it falls unevenly.
func (w *World) lightFromAbove(c *Column) {
	var falling [layerCells]uint8
	for i := range falling {
		falling[i] = MaxLight
	}
	for chunk := ColumnChunks - 1; chunk >= 0; chunk-- {
		cells, light := c.chunks[chunk].cells, &c.chunks[chunk].light[sky]
		*light = levels{all: falling[0]}
		even := [layerCells - 1]uint8(falling[1:]) == [layerCells - 1]uint8(falling[:])
		if even && (falling[0] == 0 || falling[0] == MaxLight && cells.uniform() && cells.traits[0].opacity == 0) {
			continue
		}
		*light = levels{data: new([chunkCells / 2]byte)}
		for layer := chunkCells - layerCells; layer >= 0 && falling != [layerCells]uint8{}; layer -= layerCells {
			shaded := false
			for i, level := range &falling {
				opacity := cells.traits[cells.indices.get(layer+i)].opacity
				falling[i] = passed(sky, level, down, opacity)
				shaded = shaded || falling[i] < MaxLight && opacity < MaxLight
			}
			for i := 0; i < layerCells; i += 2 {
				light.data[(layer+i)/2] = falling[i] | falling[i+1]<<4
			}
			if shaded {
				w.startSideways(c, chunk*chunkCells+layer, &falling)
			}
			w.lighting.work += layerCells / 8
		}
	}
}

// startSideways marks the cells of a layer that are much brighter than one beside them.
func (w *World) startSideways(c *Column, layer int, levels *[layerCells]uint8) {
	for i, level := range levels {
		darker := func(j int) bool { return levels[j]+1 < level && c.traits(layer+j).opacity < MaxLight }
		if level > 1 && (i&31 > 0 && darker(i-1) || i&31 < 31 && darker(i+1) || i >= 32 && darker(i-32) || i < layerCells-32 && darker(i+32)) {
			w.lighting.bright[level] = append(w.lighting.bright[level], spot{column: c, index: int32(layer + i)})
		}
	}
}

func (w *World) lightFromWithin(c *Column) {
	for chunk := range c.chunks {
		c.chunks[chunk].light[local] = levels{}
		cells := c.chunks[chunk].cells
		if !slices.ContainsFunc(cells.traits, func(t traits) bool { return t.light > 0 }) {
			continue
		}
		for i := range chunkCells {
			w.raise(local, c, chunk*chunkCells+i, cells.traits[cells.indices.get(i)].light)
		}
		w.lighting.work += chunkCells / 8
	}
}
