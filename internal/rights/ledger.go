package rights

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/save"
)

// Standing is what operators have decided about one player. Most players have the zero value.
type Standing struct {
	// Roles are in order.
	Roles []string `json:",omitempty"`
	// Allowed puts them on the allow list.
	Allowed bool `json:",omitempty"`
	Ban     *Ban `json:",omitempty"`
}

// Ban keeps a player out.
type Ban struct {
	Reason string `json:",omitempty"`
	// Address, if there is one, is where they last came from. Nobody new may join from there.
	Address string `json:",omitempty"`
}

// WithRole returns the standing with or without a role.
func (s Standing) WithRole(role string, has bool) Standing {
	s.Roles = slices.DeleteFunc(slices.Clone(s.Roles), func(other string) bool { return other == role })
	if has {
		s.Roles = append(s.Roles, role)
		slices.Sort(s.Roles)
	}
	return s
}

// Ledger is part of a world's state. The zero value is empty. Change it between ticks; systems may read it.
type Ledger struct {
	// AllowListOnly admits only the players who are allowed, or have a role.
	AllowListOnly bool

	standings map[abi.PlayerID]Standing
	// bannedFrom counts the bans with each address.
	bannedFrom map[string]int
	sum        uint64
}

// Of returns a player's standing. Do not change what it points to.
func (l *Ledger) Of(id abi.PlayerID) Standing { return l.standings[id] }

// Set replaces a player's standing.
func (l *Ledger) Set(id abi.PlayerID, s Standing) {
	if l.standings == nil {
		l.standings, l.bannedFrom = map[abi.PlayerID]Standing{}, map[string]int{}
	}
	if was, had := l.standings[id]; had {
		l.count(id, was, -1)
		delete(l.standings, id)
	}
	if len(s.Roles) > 0 || s.Allowed || s.Ban != nil {
		l.count(id, s, 1)
		l.standings[id] = s
	}
}

func (l *Ledger) count(id abi.PlayerID, s Standing, sign int) {
	data, _ := json.Marshal(s) // it holds only text and flags
	l.sum += uint64(sign) * xxh3.HashSeed(data, uint64(id))
	if s.Ban != nil && s.Ban.Address != "" {
		l.bannedFrom[s.Ban.Address] += sign
	}
}

// Where lists the players whose standing matches, in order of id.
func (l *Ledger) Where(matches func(Standing) bool) []abi.PlayerID {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.standings)), func(id abi.PlayerID) bool { return !matches(l.standings[id]) })
}

// BannedFrom reports whether a banned player came from the address.
func (l *Ledger) BannedFrom(address string) bool { return l.bannedFrom[address] > 0 }

// Hash sums the ledger up. That of an empty one is 0.
func (l *Ledger) Hash() uint64 {
	if l.AllowListOnly {
		return l.sum + 1
	}
	return l.sum
}

// Saved is a ledger as a save holds it.
type Saved struct {
	AllowListOnly bool
	Players       map[abi.PlayerID]Standing
}

const savedKey = "ledger"

// Capture copies the ledger for a save.
func (l *Ledger) Capture() save.Capture {
	saved := Saved{l.AllowListOnly, maps.Clone(l.standings)}
	return save.Capture{Write: func(w save.Writer) error {
		data, _ := json.Marshal(saved) // as above
		return w.Put(savedKey, data)
	}}
}

// Read returns what a save holds.
func Read(from save.Reader) (saved Saved, err error) {
	_, err = save.GetJSON(from, savedKey, &saved)
	return saved, err
}

// Load fills an empty ledger from a save.
func (l *Ledger) Load(from save.Reader) error {
	saved, err := Read(from)
	l.AllowListOnly = saved.AllowListOnly
	for id, s := range saved.Players {
		l.Set(id, s)
	}
	return err
}
