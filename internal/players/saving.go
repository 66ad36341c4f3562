package players

import (
	"errors"
	"fmt"
	"maps"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/netsync"
)

// A save has each player under a key of their own, and the order of those who are online, and what they see, under others.
const (
	playerPrefix = "player/"
	onlineKey    = "online"
	sightsKey    = "sights"
)

// Capture notes the players who have changed since the last capture that committed.
func (r *Roster) Capture() save.Capture {
	changed, ids := make([]Player, 0, len(r.unsaved)), r.unsaved
	for id := range ids {
		changed = append(changed, *r.byID[id])
	}
	r.unsaved = map[abi.PlayerID]struct{}{}
	online := []abi.PlayerID{}
	for p := range r.Online {
		online = append(online, p.PlayerID())
	}
	sights := r.sync.Sights()
	return save.Capture{
		Write: func(w save.Writer) error {
			for _, p := range changed {
				if err := save.PutJSON(w, shelfKey(p.PlayerID()), p); err != nil {
					return err
				}
			}
			return errors.Join(save.PutJSON(w, onlineKey, online), save.PutJSON(w, sightsKey, sights))
		},
		Done: func(committed bool) {
			if !committed {
				maps.Copy(r.unsaved, ids)
			}
		},
	}
}

// Each visits the players of a save, until visit fails.
func Each(from save.Reader, visit func(Player) error) error {
	keys, err := from.Keys(playerPrefix)
	for i := 0; err == nil && i < len(keys); i++ {
		var p Player
		if _, err = save.GetJSON(from, keys[i], &p); err == nil && keys[i] != shelfKey(p.PlayerID()) {
			err = fmt.Errorf("%s holds another player", keys[i])
		}
		if err == nil {
			err = visit(p)
		}
	}
	return err
}

// Load fills an empty roster from a save, once the world has its entities and the replicator its content.
func (r *Roster) Load(from save.Reader) error {
	waiting := 0
	err := Each(from, func(p Player) error {
		if r.set(p); p.Entity != ecs.Nobody {
			waiting++
		}
		return nil
	})
	clear(r.unsaved)
	var online []abi.PlayerID
	if err == nil {
		_, err = save.GetJSON(from, onlineKey, &online)
	}
	for i := 0; err == nil && i < len(online); i++ {
		p := r.byID[online[i]]
		if p == nil {
			return fmt.Errorf("player %x is online, but unknown", online[i])
		}
		r.online = append(r.online, p)
		if r.world.Alive(p.Entity) {
			_, err = r.sync.Join(p.Entity, nil)
		}
	}
	if err == nil && waiting != len(online) {
		err = fmt.Errorf("%d players have entities, but %d are online", waiting, len(online))
	}
	var sights *netsync.Sights
	if err == nil {
		_, err = save.GetJSON(from, sightsKey, &sights)
	}
	if err == nil && sights != nil {
		err = r.sync.RestoreSights(*sights)
	}
	return err
}
