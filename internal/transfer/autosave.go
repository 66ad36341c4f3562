package transfer

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/travel"
)

// autosaves holds players as a save that has committed holds them, until they are in their records. A record is thus never ahead of its owner's save.
type autosaves struct {
	lock    sync.Mutex
	waiting map[abi.PlayerID]travel.Snapshot
	ready   chan struct{}
	// last is used between ticks.
	last time.Time
}

// autosaveIfDue leaves out most of the saves that transfers cause.
func (c *Courier) autosaveIfDue() func([]travel.Snapshot) {
	a := &c.autosaves
	if c.ctx.Err() == nil && time.Since(a.last) < c.Game.Config.SaveInterval()*9/10 {
		return nil
	}
	return func(snapshots []travel.Snapshot) {
		a.last = time.Now()
		a.lock.Lock()
		defer a.lock.Unlock()
		for _, s := range snapshots {
			a.waiting[s.Trunk.Who.PlayerID()] = s
		}
		select {
		case a.ready <- struct{}{}:
		default:
		}
	}
}

func (c *Courier) keepAutosaving() {
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-c.autosaves.ready:
			c.writeAutosaves(c.ctx)
		}
	}
}

// writeAutosaves gives up at the first failure, and leaves the rest for the next time.
func (c *Courier) writeAutosaves(ctx context.Context) {
	a := &c.autosaves
	a.lock.Lock()
	snapshots := slices.Collect(maps.Values(a.waiting))
	clear(a.waiting)
	a.lock.Unlock()
	var failed atomic.Bool
	sideBySide(snapshots, func(s travel.Snapshot) {
		id := s.Trunk.Who.PlayerID()
		if !failed.Load() {
			err := c.autosave(ctx, id, s)
			if err == nil {
				return
			} else if refused(err) {
				c.logger.Warn("a player cannot be written to their record", "player", s.Trunk.Who.Name, "error", err.Error())
				return
			}
			failed.Store(true)
		}
		a.lock.Lock()
		defer a.lock.Unlock()
		if _, newer := a.waiting[id]; !newer {
			a.waiting[id] = s
		}
	})
}

func (c *Courier) autosave(ctx context.Context, id abi.PlayerID, s travel.Snapshot) error {
	if c.moving.taken(id) {
		return nil // the release writes a later state
	}
	ctx, cancel := c.node.patiently(ctx)
	defer cancel()
	release, err := c.turns.take(ctx, id)
	if err != nil {
		return err
	}
	defer release()
	r, err := ReadRecord(ctx, c.node.backbone, id)
	if err == nil && (r.Owner != c.Name || r.Term > c.term) && c.ctx.Err() == nil {
		r, err = c.settle(ctx, id, occasion{why: abi.ObstacleUnavailable})
	}
	if err != nil || r.Owner != c.Name || r.Term > c.term || r.Epoch != s.Epoch || r.To != "" {
		return err
	}
	if r.state, err = pack(s.Trunk); err == nil {
		_, err = c.write(ctx, id, r)
	}
	return err
}
