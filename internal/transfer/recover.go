package transfer

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/travel"
)

// recover settles, before the first tick, those whom the save has online or frozen, and those who have no record,
// whom another world would otherwise take for new players. It leaves the other records to the background.
func (c *Courier) recover(ctx context.Context) error {
	ids, err := c.recorded(ctx)
	if err != nil {
		return err
	}
	urgent := c.list(func(p players.Player, v travel.Visit) bool {
		_, recorded := slices.BinarySearch(ids, p.PlayerID())
		return p.Entity != 0 || v.Status == travel.Frozen || !recorded && v.Status == travel.Here
	})
	if len(urgent) > 0 {
		c.logger.Info("checking which players are still this world's", "players", len(urgent))
	}
	settled := make(chan struct{})
	c.spawn(func() {
		c.settleAll(urgent)
		close(settled)
		c.sweep(ids)
	})
	select {
	case <-settled:
	case <-ctx.Done():
	case <-c.ctx.Done():
	}
	return cmp.Or(ctx.Err(), c.Err())
}

// recorded lists, in order, the players of all worlds who have a record.
func (c *Courier) recorded(ctx context.Context) (ids []abi.PlayerID, err error) {
	var keys []string
	err = c.insist(ctx, func(ctx context.Context) (err error) {
		keys, err = c.node.backbone.Keys(ctx, playersWord)
		return err
	})
	for _, key := range keys {
		number, _ := strconv.ParseUint(strings.TrimPrefix(key, playersWord+"."), 16, 64)
		ids = append(ids, abi.PlayerID(number))
	}
	slices.Sort(ids)
	return ids, err
}

func (c *Courier) reviewOnline() {
	c.settleAll(c.list(func(p players.Player, _ travel.Visit) bool { return p.Entity != 0 }))
}

func (c *Courier) list(wanted func(players.Player, travel.Visit) bool) (ids []abi.PlayerID) {
	c.Between(func() {
		for p := range c.Game.Online.Roster.All {
			if id := p.PlayerID(); wanted(p, c.office.Visit(id)) {
				ids = append(ids, id)
			}
		}
	})
	return ids
}

func (c *Courier) settleAll(ids []abi.PlayerID) {
	sideBySide(ids, func(id abi.PlayerID) { _, _ = c.settleAtLast(id, abi.ObstacleUnavailable) }) // a join tries again
}

// sweep finds the players who came after the last save, and the copies of those who have left since. Nothing
// waits for it, because each join settles its own player.
func (c *Courier) sweep(ids []abi.PlayerID) {
	for _, id := range ids {
		if c.ctx.Err() != nil {
			return
		}
		var r Record
		err := c.insist(c.ctx, func(ctx context.Context) (err error) {
			r, err = ReadRecord(ctx, c.node.backbone, id)
			return err
		})
		if err == nil && !c.moving.taken(id) && c.disagrees(r, c.standing(id)) {
			_, _ = c.settleAtLast(id, abi.ObstacleUnavailable) // a join tries again
		}
	}
	c.logger.Debug("checked every player's record", "records", len(ids))
}

func (c *Courier) disagrees(r Record, local standing) bool {
	if r.Owner == c.Name {
		return r.To != "" || r.Epoch != local.Epoch || !local.known && len(r.state) > 0
	}
	return local.held() && !c.twin(r, local)
}

// insist repeats a step of starting up, with more patience each time, until it succeeds or is refused, or ctx is done.
func (c *Courier) insist(ctx context.Context, step func(context.Context) error) error {
	for attempt := 0; ; attempt++ {
		one, cancel := context.WithTimeout(ctx, c.node.Timeout<<min(attempt/4, 5))
		err := step(one)
		if cancel(); err == nil || refused(err) || !backOff(ctx, attempt+5) {
			return err
		}
		if attempt%20 == 0 {
			c.logger.Warn("waiting for the players' records", "error", err.Error())
		}
	}
}

// atOnce is how many players are moved or written side by side.
const atOnce = 64

func sideBySide[T any](items []T, work func(T)) {
	var working sync.WaitGroup
	room := make(chan struct{}, atOnce)
	for _, item := range items {
		room <- struct{}{}
		working.Go(func() {
			work(item)
			<-room
		})
	}
	working.Wait()
}
