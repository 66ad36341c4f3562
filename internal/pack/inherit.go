package pack

import (
	"maps"
	"slices"
	"strings"

	"github.com/modhost/modhost/internal/jsonc"
)

// MaxInherited is the limit on the JSON that all the assets of one kind take from
// their parents. Without it, a few megabytes of files could stand for terabytes.
const MaxInherited = 32 << 20

type inheritance uint8

const (
	notInherited inheritance = iota
	inheriting
	inherited
)

// inherit lays every asset of k over its parent, visiting each once.
func (a *Assets) inherit(k *Kind) {
	budget := MaxInherited
	var chain []*Asset
	for _, asset := range k.sorted {
		chain = chain[:0]
		for asset != nil && asset.state == notInherited {
			asset.state, chain = inheriting, append(chain, asset)
			asset = a.parentOf(k, asset)
		}
		parent := asset
		if parent != nil && parent.state == inheriting {
			a.reportCycle(chain[slices.Index(chain, parent):])
			parent = nil
		}
		for _, child := range slices.Backward(chain) {
			if parent != nil {
				a.layOver(k, parent, child, &budget)
			}
			child.state, parent = inherited, child
		}
	}
}

func (a *Assets) layOver(k *Kind, parent, child *Asset, budget *int) {
	if *budget >= 0 {
		if parent.size == 0 {
			parent.size = parent.tree.Size()
		}
		if *budget -= parent.size; *budget < 0 {
			a.problems.Errorf(child.parent.Place, "%s files inherit more than the limit of %d MiB in all; make their parents smaller", k.Noun, MaxInherited>>20)
		} else {
			child.tree = jsonc.Overlay(parent.tree, child.tree, k.overlayRules())
		}
	}
	child.damaged = child.damaged || parent.damaged || *budget < 0
}

// parentOf returns nil for an asset that has no parent, or whose parent is unknown.
func (a *Assets) parentOf(k *Kind, child *Asset) *Asset {
	if child.parent == nil {
		return nil
	}
	id := child.parent.Text
	parent, advice := k.byID[id], ""
	if id == child.ID {
		parent, advice = child.Replaces, "; its own id means the asset that it replaces, and no earlier mod has one, so it would be a cycle"
	}
	if parent != nil {
		return parent
	}
	if advice == "" {
		advice = a.problems.Hint(id, func(yield func(string) bool) {
			for other := range maps.Keys(k.byID) {
				if other != child.ID && !yield(other) {
					return
				}
			}
		})
	}
	report := a.problems.Warnf
	if !k.baseParents {
		report, child.damaged = a.problems.Errorf, true
	}
	if !a.excused(child.Mod) {
		report(child.parent.Place, "unknown parent %s %q%s", k.Noun, id, advice)
	}
	return nil
}

func (a *Assets) reportCycle(cycle []*Asset) {
	var ids []string
	for _, asset := range cycle {
		ids, asset.damaged = append(ids, asset.ID), true
	}
	a.problems.Errorf(cycle[0].parent.Place, "Parent cycle: %s -> %s; remove one Parent", strings.Join(ids, " -> "), cycle[0].ID)
}
