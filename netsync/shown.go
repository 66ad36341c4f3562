package netsync

import (
	"maps"

	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/terrain"
)

// MaxShownBlocks bounds what [Viewer.ShowBlock] holds for one viewer.
const MaxShownBlocks = 1 << 16

// shownBlocks are those that look different to one viewer.
type shownBlocks struct {
	shown      map[terrain.ColumnPos]map[terrain.Pos]shownBlock
	shownCount int
	// unshown holds the places whose look the client must be told on this tick.
	unshown map[terrain.Pos]struct{}
}

type shownBlock struct {
	// real is the block that it stands in for, which is not known until its column has loaded.
	look, real terrain.Block
	known      bool
}

// ShowBlock makes a block look like this to the viewer alone, until the real one changes or leaves their view.
func (v *Viewer) ShowBlock(at terrain.Pos, block terrain.Block) {
	if v.out == nil || !at.Column().Valid() || at.Y < terrain.MinY || at.Y > terrain.MaxY {
		return
	}
	if v.ShowTrueBlock(at); v.shownCount >= MaxShownBlocks {
		v.warn("mods show this player too many blocks, so some are left out")
		return
	}
	if v.shown[at.Column()] == nil {
		v.shown[at.Column()] = map[terrain.Pos]shownBlock{}
	}
	s := shownBlock{look: block.Normal()}
	s.real, s.known = v.r.terrain.Block(at)
	v.shown[at.Column()][at], v.unshown[at] = s, struct{}{}
	v.shownCount++
}

// ShowTrueBlock undoes [Viewer.ShowBlock].
func (v *Viewer) ShowTrueBlock(at terrain.Pos) {
	if v.dropShown(at) && v.sent[at.Column()] {
		v.unshown[at] = struct{}{}
	}
}

func (v *Viewer) dropShown(at terrain.Pos) (was bool) {
	if _, was = v.shown[at.Column()][at]; was {
		delete(v.shown[at.Column()], at)
		v.shownCount--
	}
	return was
}

func (v *Viewer) dropShownOutOfView() {
	maps.DeleteFunc(v.shown, func(at terrain.ColumnPos, blocks map[terrain.Pos]shownBlock) bool {
		_, has := v.sent[at]
		gone := !has && !v.within(at, v.reach)
		if gone {
			v.shownCount -= len(blocks)
		}
		return gone
	})
}

// reshow is for changes that may have covered shown blocks.
func (v *Viewer) reshow(column terrain.ColumnPos, changes []wire.BlockChange) {
	shown := v.shown[column]
	for i := 0; len(shown) > 0 && i < len(changes); i++ {
		at := terrain.Pos{X: changes[i].X, Y: changes[i].Y, Z: changes[i].Z}
		if _, covered := shown[at]; covered {
			v.unshown[at] = struct{}{}
		}
	}
}

// look returns a block as the viewer sees it, and ends its showing if the real one has changed.
func (v *Viewer) look(at terrain.Pos) (block terrain.Block, loaded bool) {
	block, loaded = v.r.terrain.Block(at)
	switch s, shown := v.shown[at.Column()][at]; {
	case !shown || !loaded:
	case s.known && s.real != block:
		v.dropShown(at)
	default:
		v.shown[at.Column()][at] = shownBlock{s.look, block, true}
		return s.look, true
	}
	return block, loaded
}

func (v *Viewer) sendShown() {
	var changes []wire.BlockChange
	for at := range v.unshown {
		if block, loaded := v.look(at); loaded && v.sent[at.Column()] {
			changes = append(changes, blockChange(at, block))
		}
	}
	for _, p := range batches(changes, wire.IDServerSetBlock, wire.IDServerSetBlocks) {
		v.out.share(p)
	}
}
