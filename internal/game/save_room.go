package game

import (
	"errors"
	"slices"

	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/stored"
	"github.com/modhost/modhost/schema"
)

// spareBytes is what a save may ask for one mod beyond what it holds. Lowering StorageBytes does not lock a world out.
func (g *Game) spareBytes() int64 {
	return max(g.Config.Limits.StorageBytes, DefaultConfig().Limits.StorageBytes)
}

// whole reports whether a table's shape that was read has all of its schemas.
func whole(s *schema.Shape) bool {
	return s != nil && stored.CheckSchema(s.Fixed) == nil &&
		!slices.ContainsFunc(s.Lists, func(l schema.List) bool { return l.Element != nil && stored.CheckSchema(l.Element) != nil })
}

// checkSharing bounds the memory that pages take beyond their first use, since tables that are alike share theirs.
func checkSharing(r save.Reader, index []savedTable, room int64) error {
	uses := map[string]int64{}
	for _, t := range index {
		for _, key := range t.Pages {
			uses[key]++
		}
	}
	for key, count := range uses {
		if count == 1 {
			continue
		}
		page, err := r.Get(key)
		if err != nil {
			return err
		}
		if room -= (count - 1) * int64(len(page)); room < 0 {
			return errors.New("its tables repeat more rows than the mods may hold; if it is sound, raise the limit StorageBytes")
		}
	}
	return nil
}
