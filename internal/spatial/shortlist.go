package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/modhost/modhost/schema"
)

// candidate is a point or a node, with its rank.
type candidate struct {
	distance float64
	entity   schema.Entity
	at       uint32
}

// before also holds between equals.
func (c candidate) before(o candidate) bool {
	return c.distance < o.distance || c.distance == o.distance && c.entity <= o.entity
}

// Up to this k, a shortlist is kept sorted by insertion. Above it, it collects
// 2k candidates at a time and then sorts them.
const maxInserted = 128

// shortlist keeps the k best candidates.
type shortlist struct {
	candidates []candidate
	k          int
	bar        candidate // what a point must rank before to get in
	limit      float32   // the bar's distance
}

func (l *shortlist) reset(k int, limit float64, population int) {
	if oversized(cap(l.candidates), population) {
		l.candidates = nil
	}
	l.candidates, l.k = l.candidates[:0], min(k, population)
	l.setBar(candidate{distance: limit, entity: math.MaxUint64})
}

func (l *shortlist) setBar(bar candidate) { l.bar, l.limit = bar, narrowed(bar.distance) }

func (l *shortlist) add(c candidate) {
	if l.k > maxInserted {
		if l.candidates = append(l.candidates, c); len(l.candidates) == 2*l.k {
			l.trim()
			l.setBar(l.candidates[l.k-1])
		}
		return
	}
	if len(l.candidates) < l.k {
		l.candidates = append(l.candidates, c)
	}
	list := l.candidates
	i := len(list) - 1
	for ; i > 0 && c.before(list[i-1]); i-- {
		list[i] = list[i-1]
	}
	list[i] = c
	if len(list) == l.k {
		l.setBar(list[l.k-1])
	}
}

// trim leaves the k best candidates, in order.
func (l *shortlist) trim() {
	if l.k <= maxInserted {
		return
	}
	slices.SortFunc(l.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.entity, b.entity), cmp.Compare(a.at, b.at))
	})
	l.candidates = l.candidates[:min(l.k, len(l.candidates))]
}
