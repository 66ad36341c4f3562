package transfer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/travel"
)

// World is what a courier needs of one.
type World struct {
	Name string
	// Site names the machine and folder of its save. URL is where its clients connect, or "" if all worlds are on one host.
	Site, URL string
	Game      *game.Game
	// Between runs its function while no tick does.
	Between func(func())
	Save    func() (game.Saved, error)
	Logger  *slog.Logger
}

// Courier speaks for one world. Its methods may be called on any goroutine, but not between ticks.
type Courier struct {
	World
	node   *Node
	office *travel.Office
	logger *slog.Logger
	// warnings keeps a mod that repeats a mistake from flooding the log.
	warnings *rate.Limiter

	term  uint64
	key   []byte
	lease atomic.Pointer[lease]

	// ctx ends when the courier stops. Work counts what it is doing in the background.
	ctx      context.Context
	cancel   context.CancelCauseFunc
	starting sync.RWMutex
	work     sync.WaitGroup
	unserve  func()
	draining atomic.Bool

	// turns lets one thing at a time be done about each player, and moving holds those with a transfer under way.
	turns, moving turns
	// sending bounds the transfers that are taking their steps, so that a crowd does not time itself out.
	sending chan struct{}
	// confirmed holds the players who have proved to be this world's in this term.
	confirmed sync.Map
	saves     sharedSave
	autosaves autosaves
	tickets   spentTickets
	post      post
	// announced is the worlds that this one has been told are up. It is used between ticks.
	announced []string
}

// Join gives a world, which has not run yet, its place among the others. It waits for the backbone until ctx is done.
func (n *Node) Join(ctx context.Context, w World) (*Courier, error) {
	c := &Courier{World: w, node: n, office: w.Game.Online.Travel, logger: w.Logger, sending: make(chan struct{}, 2*atOnce)}
	if was := c.office.Name(); was != "" && was != w.Name {
		return nil, fmt.Errorf("%s is the save of the world %s, and its players' records say so; run it under that name, not %s", w.Site, was, w.Name)
	}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	c.autosaves.ready, c.autosaves.waiting = make(chan struct{}, 1), map[abi.PlayerID]travel.Snapshot{}
	c.tickets.expires, c.post.bags, c.warnings = map[string]time.Time{}, map[string]*bag{}, rate.NewLimiter(1, 20)
	err := c.insist(ctx, func(ctx context.Context) error { return n.register(ctx, w.Name) })
	if err == nil {
		err = c.insist(ctx, c.takeLease)
	}
	if err == nil {
		err = c.insist(ctx, n.survey)
	}
	if err == nil {
		c.unserve, err = n.backbone.Serve(c.lease.Load().address(c.Name), c.answer)
	}
	if err != nil {
		c.cancel(err)
		return nil, err
	}
	c.Between(func() {
		c.office.OnTransfer, c.office.OnEvent, c.office.Autosave = c.onTransfer, c.onEvent, c.autosaveIfDue
	})
	n.lock.Lock()
	n.couriers = append(n.couriers, c)
	n.lock.Unlock()
	n.announce()
	c.spawn(c.keepLease)
	c.spawn(c.keepAutosaving)
	c.greetOthers()
	if err := c.recover(ctx); err != nil {
		c.Stop()
		c.Leave()
		return nil, err
	}
	return c, nil
}

func (c *Courier) warn(message string, fields ...any) {
	if c.warnings.Allow() {
		c.logger.Warn(message, fields...)
	}
}

// spawn runs work in the background, unless the courier has stopped.
func (c *Courier) spawn(work func()) {
	if c.enter() {
		go func() {
			defer c.work.Done()
			work()
		}()
	}
}

// enter reports whether the world may be used, until c.work.Done is called.
func (c *Courier) enter() bool {
	c.starting.RLock()
	defer c.starting.RUnlock()
	if c.ctx.Err() != nil {
		return false
	}
	c.work.Add(1)
	return true
}

func (c *Courier) stop(cause error) {
	c.starting.Lock()
	defer c.starting.Unlock()
	c.cancel(cause)
}

var errStopping = errors.New("the server is stopping")

// Done is closed once the courier has stopped, and then Err says why.
func (c *Courier) Done() <-chan struct{} { return c.ctx.Done() }

// Err is nil while the courier runs.
func (c *Courier) Err() error { return context.Cause(c.ctx) }

// Stop ends all work. A transfer that is under way is settled at the next start.
func (c *Courier) Stop() {
	c.stop(errStopping)
	c.unserve()
	c.work.Wait()
}

// Leave is for a courier that has stopped, once the world has been saved for the last time. It tries
// to write that save's players to their records, and tells the other worlds that this one is down.
func (c *Courier) Leave() {
	c.writeAutosaves(context.Background())
	ctx, cancel := c.node.patiently(context.Background())
	defer cancel()
	_ = c.renewLease(ctx, 0) // otherwise it runs out
}

func (c *Courier) hearOfWorlds() {
	if !c.enter() {
		return
	}
	defer c.work.Done()
	c.Between(func() {
		up := c.node.up()
		if at, listed := slices.BinarySearch(up, c.Name); !listed {
			up = slices.Insert(up, at, c.Name)
		}
		if !slices.Equal(up, c.announced) {
			c.announced = up
			_ = game.HearOfWorlds.Apply(c.Game, travel.News{Here: c.Name, Up: up}) // the names have been checked
			c.logger.Info("worlds", "up", up)
		}
	})
}

// sharedSave lets all who are waiting for a save have the same one.
type sharedSave struct {
	begun atomic.Uint64
	lock  sync.Mutex
	err   error
	// rested is when the next may begin, so that saves hold the tick for at most a fifth of the time.
	rested time.Time
}

// saveAfterNow returns once a save that began after the call has ended.
func (c *Courier) saveAfterNow() error {
	s := &c.saves
	before := s.begun.Load()
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.begun.Load() == before {
		time.Sleep(time.Until(s.rested))
		s.begun.Add(1)
		began := time.Now()
		var saved game.Saved
		saved, s.err = c.Save()
		s.rested = began.Add(5 * saved.Pause)
	}
	return s.err
}
