package transfer

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/travel"
)

// Drain lets nobody else in, and moves every player to a world, those who are online first.
// It tries again while that world is unavailable, until ctx is done. The error says who is left.
func (c *Courier) Drain(ctx context.Context, to string) error {
	c.draining.Store(true)
	stay := map[abi.PlayerID]error{}
	if err := c.moveAll(ctx, to, stay); err != nil {
		return err
	}
	stranded, err := c.gatherAll(ctx)
	if err != nil {
		return fmt.Errorf("some players may stay in the world %s: %w", c.Name, err)
	}
	if err := c.moveAll(ctx, to, stay); err != nil {
		return err
	}
	maps.DeleteFunc(stay, func(id abi.PlayerID, _ error) bool { return !c.standing(id).held() })
	maps.Copy(stay, stranded)
	for _, example := range stay {
		return fmt.Errorf("%d players stay in the world %s, one because %w", len(stay), c.Name, example)
	}
	return nil
}

// moveAll moves those whom the world holds, and adds to stay those who cannot go.
func (c *Courier) moveAll(ctx context.Context, to string, stay map[abi.PlayerID]error) error {
	left := func(online bool) []abi.PlayerID {
		return c.list(func(p players.Player, v travel.Visit) bool {
			return v.Status != travel.Gone && stay[p.PlayerID()] == nil && (p.Entity != 0) == online
		})
	}
	for attempt := 0; ; attempt++ {
		ids := append(left(true), left(false)...)
		if len(ids) == 0 {
			return nil
		}
		var last error
		for id, err := range failures(ctx, ids, func(id abi.PlayerID) error { return c.Transfer(ctx, id, to, "") }) {
			if obstacleOf(err) == abi.ObstacleUnavailable {
				last = err
			} else {
				stay[id] = err
			}
		}
		if last != nil && (c.ctx.Err() != nil || !backOff(ctx, attempt+6)) {
			return fmt.Errorf("some players stay in the world %s: %w", c.Name, last)
		}
	}
}

// gatherAll deals with those whom only their records put in this world, and who would wait for it for ever. It returns those that it cannot.
func (c *Courier) gatherAll(ctx context.Context) (stranded map[abi.PlayerID]error, err error) {
	if !c.enter() {
		return nil, errStopping
	}
	defer c.work.Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.ctx, cancel)()
	c.turns.awaitAll(ctx) // a claim may have begun before the drain did
	ids, err := c.recorded(ctx)
	if err != nil {
		return nil, err
	}
	return failures(ctx, ids, func(id abi.PlayerID) error {
		return c.insist(ctx, func(ctx context.Context) error { return c.gather(ctx, id) })
	}), ctx.Err()
}

// gather brings in a player who is this world's. One who has no data anywhere, having knocked and left
// or come just before a crash, is given up instead, and starts in whichever world they join next.
func (c *Courier) gather(ctx context.Context, id abi.PlayerID) error {
	release, err := c.turns.take(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	r, err := ReadRecord(ctx, c.node.backbone, id)
	if err != nil || r.Owner != c.Name || c.standing(id).held() {
		return err
	}
	if r, err = c.settle(ctx, id, occasion{why: abi.ObstacleUnavailable}); err != nil || r.Owner != c.Name || c.standing(id).known {
		return err
	}
	c.confirmed.Delete(id)
	r.Owner = ""
	_, err = c.write(ctx, id, r)
	return err
}

// failures does work for players side by side, until ctx is done, and returns the errors.
func failures(ctx context.Context, ids []abi.PlayerID, work func(abi.PlayerID) error) map[abi.PlayerID]error {
	var lock sync.Mutex
	failed := map[abi.PlayerID]error{}
	sideBySide(ids, func(id abi.PlayerID) {
		err := ctx.Err()
		if err == nil {
			err = work(id)
		}
		if err != nil {
			lock.Lock()
			defer lock.Unlock()
			failed[id] = err
		}
	})
	return failed
}
