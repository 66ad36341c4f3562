package terrain

// Light is a function of the loaded cells alone. A cell is as bright as the most that it
// gives off, or that a neighbour passes it; see passed. An edit takes back the light that
// came through the cell, and then lets what is around flow in again.

type lightKind int

const (
	local lightKind = iota
	sky
)

// The directions. Each is the opposite of its number xor 1.
const (
	west = iota
	east
	north
	south
	down
	up
	directions
)

var sideways = [...]ColumnPos{west: {-1, 0}, east: {1, 0}, north: {0, -1}, south: {0, 1}}

// spot is a cell, and for one that has gone dark, the level that it had.
type spot struct {
	column *Column
	index  int32
	level  uint8
}

type lighting struct {
	darkened []spot
	// bright holds the cells that light is to spread from, by level. Taking the brightest first visits each only once.
	bright [MaxLight + 1][]spot
	stale  []*Column
	// work counts the cells visited since the last Relight.
	work, limit int
	// announce is set while light changes in a way that mirrors cannot work out.
	announce bool
}

func (l *lighting) exhausted() bool { return l.limit > 0 && l.work >= l.limit }

// step returns the next cell in a direction, or a nil column.
func (c *Column) step(i, direction int) (*Column, int) {
	switch direction {
	case west:
		if i&31 == 0 {
			return c.beside[west], i + 31
		}
		return c, i - 1
	case east:
		if i&31 == 31 {
			return c.beside[east], i - 31
		}
		return c, i + 1
	case north:
		if i>>5&31 == 0 {
			return c.beside[north], i + 31<<5
		}
		return c, i - 1<<5
	case south:
		if i>>5&31 == 31 {
			return c.beside[south], i - 31<<5
		}
		return c, i + 1<<5
	case down:
		i -= layerCells
	default:
		i += layerCells
	}
	if uint(i) >= columnCells {
		return nil, 0
	}
	return c, i
}

// passed returns what is left of a level once it has gone in a direction into a cell.
func passed(kind lightKind, level uint8, direction int, opacity uint8) uint8 {
	if kind == sky && direction == down && level == MaxLight && opacity == 0 {
		return MaxLight
	}
	return level - min(level, max(1, opacity))
}

// source returns the light that a cell has whatever its neighbours have.
func (c *Column) source(kind lightKind, i int) uint8 {
	switch {
	case kind == local:
		return c.traits(i).light
	case i >= columnCells-layerCells:
		return passed(sky, MaxLight, down, c.traits(i).opacity)
	}
	return 0
}

func (w *World) setLevel(kind lightKind, c *Column, i int, level uint8) {
	c.chunks[uint(i)/chunkCells].light[kind].set(i&(chunkCells-1), level)
	w.touch(c)
	if w.lighting.announce && c.lit {
		w.changes.resend(c)
	}
}

// raise makes a cell at least so bright, and a start for spread if that changes it.
func (w *World) raise(kind lightKind, c *Column, i int, level uint8) {
	if level > c.level(kind, i) {
		w.setLevel(kind, c, i, level)
		w.lighting.bright[level] = append(w.lighting.bright[level], spot{column: c, index: int32(i)})
	}
}

// gather raises a cell to what it gives off and what its neighbours pass it.
func (w *World) gather(kind lightKind, c *Column, i int) {
	w.lighting.work++
	level, opacity := c.source(kind, i), c.traits(i).opacity
	for direction := 0; direction < directions && opacity < MaxLight; direction++ {
		if next, j := c.step(i, direction); next != nil {
			level = max(level, passed(kind, next.level(kind, j), direction^1, opacity))
		}
	}
	w.raise(kind, c, i, level)
}

func (w *World) spread(kind lightKind) {
	l := &w.lighting
	for level := uint8(MaxLight); level > 0; level-- {
		for at := 0; at < len(l.bright[level]); at++ {
			c, i := l.bright[level][at].column, int(l.bright[level][at].index)
			for direction := range directions {
				if next, j := c.step(i, direction); next != nil && next.level(kind, j) < level {
					w.raise(kind, next, j, passed(kind, level, direction, next.traits(j).opacity))
				}
			}
		}
		l.work += len(l.bright[level])
		l.bright[level] = emptied(l.bright[level])
	}
}

// emptied lets go of the columns in a queue, and of the queue too after a rare large job.
func emptied(spots []spot) []spot {
	if cap(spots) > chunkCells {
		return nil
	}
	clear(spots)
	return spots[:0]
}

func (w *World) darken(kind lightKind, c *Column, i int) {
	w.lighting.darkened = append(w.lighting.darkened, spot{c, int32(i), c.level(kind, i)})
	w.setLevel(kind, c, i, 0)
}

// darkenIfFed darkens a cell that may owe its light to a level that came in a direction.
func (w *World) darkenIfFed(kind lightKind, c *Column, i int, level uint8, direction int) {
	if has := c.level(kind, i); has > 0 && has <= level && has == passed(kind, level, direction, c.traits(i).opacity) {
		w.darken(kind, c, i)
	}
}

// refill takes back all light that came through the darkened cells, and lets the rest flow in.
func (w *World) refill(kind lightKind) {
	l := &w.lighting
	for at := 0; at < len(l.darkened); at++ {
		s := l.darkened[at]
		for direction := 0; direction < directions && s.level > 0; direction++ {
			if next, j := s.column.step(int(s.index), direction); next != nil {
				w.darkenIfFed(kind, next, j, s.level, direction)
			}
		}
	}
	for _, s := range l.darkened {
		w.gather(kind, s.column, int(s.index))
	}
	l.work += len(l.darkened)
	l.darkened = emptied(l.darkened)
	w.spread(kind)
}

func (w *World) relightCell(c *Column, i int, before traits) {
	now := c.traits(i)
	if now.opacity == before.opacity && now.light == before.light {
		return
	}
	if c.stale || w.lighting.exhausted() {
		w.spoil(c)
		c.drifted = true
		return
	}
	for kind := range sky + 1 {
		if now.opacity > before.opacity || kind == local && now.light < before.light {
			w.darken(kind, c, i)
			w.refill(kind)
		} else {
			w.gather(kind, c, i)
			w.spread(kind)
		}
	}
}
