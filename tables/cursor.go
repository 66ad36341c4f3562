package tables

import (
	"strings"

	"github.com/tidwall/btree"
)

// cursor walks one tree through a [Range].
type cursor struct {
	btree.MapIter[string, []byte]
	valid bool
}

func newCursor(entries *tree, r Range) cursor {
	c := cursor{MapIter: entries.Iter()}
	if r.Reverse {
		end := successor(r.Prefix)
		if r.After != "" && (end == "" || r.After < end) {
			end = r.After
		}
		if end != "" && c.Seek(end) {
			c.valid = c.Prev()
		} else {
			c.valid = c.Last()
		}
	} else if c.valid = c.Seek(max(r.Prefix, r.After)); c.valid && c.Key() == r.After {
		c.valid = c.Next()
	}
	c.valid = c.valid && strings.HasPrefix(c.Key(), r.Prefix)
	return c
}

func (c *cursor) advance(r Range) {
	c.valid = (r.Reverse && c.Prev() || !r.Reverse && c.Next()) && strings.HasPrefix(c.Key(), r.Prefix)
}

// successor returns the least text that follows all those with a prefix, or "" if there is none.
func successor(prefix string) string {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] < 0xff {
			return prefix[:i] + string([]byte{prefix[i] + 1})
		}
	}
	return ""
}
