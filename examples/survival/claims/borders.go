package main

import (
	"iter"

	"github.com/modhost/modhost/sdk/go/mod"
)

const borderTicks = 300

type (
	ShowBorders struct{}
	HideBorders struct{ Around mod.BlockPos }
)

var (
	glass   = mod.Block("Glass")
	sayFree = mod.Phrase("claims.free")
)

func init() {
	mod.Event[ShowBorders]("ShowBorders")
	mod.Event[HideBorders]("HideBorders")
	mod.Handle("show_borders", showBorders, plots.Reads())
	mod.Handle("hide_borders", hideBorders)
}

// showBorders changes nothing in the world: only the player who asked sees the glass.
func showBorders(t *mod.Tick, _ []ShowBorders, q mod.Query1[mod.Read[mod.Position]]) {
	positions := q.Columns()
	for i, player := range q.Entities() {
		here, answer := positions[i].Block(), sayFree
		for at := range border(here) {
			mod.ShowBlock{Player: player, Block: glass, At: at}.Do(t)
		}
		mod.SendAfter(t, borderTicks, player, HideBorders{here})
		plot, claimed := plots.Get(t, here.Column())
		if claimed {
			answer = sayTaken
		}
		mod.Reply{To: player, Phrase: answer, Player: plot.Owner}.Do(t)
	}
}

func hideBorders(t *mod.Tick, hides []HideBorders, q mod.Query0) {
	for i, player := range q.Entities() {
		for at := range border(hides[i].Around) {
			mod.ShowTrueBlock{Player: player, At: at}.Do(t)
		}
	}
}

// border yields the edge of a place's column, at that place's height.
func border(around mod.BlockPos) iter.Seq[mod.BlockPos] {
	const last = mod.ColumnWidth - 1
	corner := around.Column().Corner()
	return func(yield func(mod.BlockPos) bool) {
		for i := range int32(last) {
			for _, step := range [][2]int32{{i, 0}, {last, i}, {last - i, last}, {0, last - i}} {
				if !yield(mod.BlockPos{X: corner.X + step[0], Y: around.Y, Z: corner.Z + step[1]}) {
					return
				}
			}
		}
	}
}
