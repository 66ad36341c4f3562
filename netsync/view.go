package netsync

import "slices"

// view lists the entities that one viewer sees, in order of id. The first is the world.
type view []seen

type seen struct {
	id     id
	status status
}

// status is how a viewer's client stands with an entity.
type status uint32

const (
	// known is for one that the client has, and stale for one whose last change it has missed.
	known status = 1 << iota
	stale
	// personal is for one that is not sent from the shared replica.
	personal
	// disguised is for one that may have a disguise, and owned, while packets are made, for one of the player's.
	disguised
	owned
)

func (s status) is(any status) bool { return s&any != 0 }

// before returns how many entities have lower ids.
func (v view) before(n id) int {
	low, high := 0, len(v)
	for low < high {
		if middle := (low + high) / 2; v[middle].id < n {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// find returns nil for an entity that is not in view.
func (v view) find(n id) *seen {
	if i := v.before(n); i < len(v) && v[i].id == n {
		return &v[i]
	}
	return nil
}

func (v view) knows(n id) bool {
	s := v.find(n)
	return s != nil && s.status.is(known)
}

// insert adds entities that are not in view, which must be in order.
func (v view) insert(entering []seen) view {
	end := len(v)
	v = append(v, entering...)
	for i, s := range slices.Backward(entering) {
		at := v[:end].before(s.id)
		copy(v[at+i+1:], v[at:end])
		v[at+i], end = s, at
	}
	return v
}
