package transfer

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/travel"
)

// recover settles, before the first tick if it can, those whom the save has online or frozen. It then goes through all records.
func (c *Courier) recover(ctx context.Context) {
	settled := make(chan struct{})
	c.spawn(func() {
		c.settleAll(c.list(func(p players.Player, v travel.Visit) bool { return p.Entity != 0 || v.Status == travel.Frozen }))
		close(settled)
		c.sweep()
	})
	ctx, cancel := c.node.patiently(ctx)
	defer cancel()
	select {
	case <-settled:
	case <-ctx.Done():
	}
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
func (c *Courier) sweep() {
	var keys []string
	c.persist(func(ctx context.Context) (err error) {
		keys, err = c.node.backbone.Keys(ctx, playersWord)
		return err
	})
	for i := 0; i < len(keys) && c.ctx.Err() == nil; i++ {
		number, _ := strconv.ParseUint(strings.TrimPrefix(keys[i], playersWord+"."), 16, 64)
		id := abi.PlayerID(number)
		var r Record
		c.persist(func(ctx context.Context) (err error) {
			r, err = ReadRecord(ctx, c.node.backbone, id)
			return err
		})
		if _, moving := c.moving.Load(id); !moving && r.Owner != "" && c.disagrees(r, c.standing(id)) {
			_, _ = c.settleAtLast(id, abi.ObstacleUnavailable) // a join tries again
		}
	}
	c.logger.Debug("checked every player's record", "records", len(keys))
}

func (c *Courier) disagrees(r Record, local standing) bool {
	if r.Owner == c.Name {
		return r.To != "" || r.Epoch != local.Epoch || !local.known && len(r.state) > 0
	}
	return local.held() && !c.twin(r, local)
}

// persist repeats a read, with more patience each time, until it succeeds or is refused, or the courier stops.
func (c *Courier) persist(read func(context.Context) error) {
	for attempt := 0; ; attempt++ {
		ctx, cancel := context.WithTimeout(c.ctx, c.node.Timeout<<min(attempt, 5))
		err := read(ctx)
		if cancel(); err == nil || errors.As(err, new(refusal)) || !backOff(c.ctx, attempt+5) {
			return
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
