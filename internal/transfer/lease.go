package transfer

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// lease says where a world runs. Clocks decide only who counts as up: nothing about who owns a player rests on them.
type lease struct {
	// Term rises with each start of a world of this name.
	Term uint64
	// Site is the machine and folder of its save.
	Site string
	// URL is where clients find it.
	URL string
	// Key signs the tickets for this term.
	Key   []byte
	Until time.Time
}

func (l lease) up() bool { return time.Now().Before(l.Until) }

// address differs between terms, so that a host that has been superseded hears no call.
func (l lease) address(world string) string { return fmt.Sprintf("%s.%d", world, l.Term) }

func leaseKey(world string) string { return "world." + world }

// ErrSuperseded is why a world must stop: one of its name has been started elsewhere.
var ErrSuperseded = errors.New("another host has taken over this world's name")

// update changes a JSON value by compare-and-set, until no other write comes between.
func update[T any](ctx context.Context, b Backbone, key string, change func(*T) error) (T, error) {
	for attempt := 0; ; attempt++ {
		value, revision, err := readJSON[T](ctx, b, key)
		if err == nil {
			err = change(&value)
		}
		if err == nil {
			data, _ := json.Marshal(value) // it is plain data
			_, err = b.Swap(ctx, key, revision, data)
		}
		if !errors.Is(err, ErrConflict) || !backOff(ctx, attempt) {
			return value, err
		}
	}
}

func readJSON[T any](ctx context.Context, b Backbone, key string) (value T, revision uint64, err error) {
	data, revision, err := b.Read(ctx, key)
	if err == nil && revision > 0 && json.Unmarshal(data, &value) != nil {
		err = refusal{fmt.Errorf("the record %s is malformed", key)}
	}
	return value, revision, err
}

// backOff waits longer after each attempt, up to half a second. It reports whether to try again.
func backOff(ctx context.Context, attempt int) bool {
	return sleep(ctx, time.Millisecond<<min(attempt, 9))
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// ErrRunning is why a world cannot start while another of its name is up.
var ErrRunning = errors.New("is already running")

// takeLease starts a term. The lock on a save shows that its last host has ended, so the same site need not wait.
func (c *Courier) takeLease(ctx context.Context) error {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	mine, err := update(ctx, c.node.backbone, leaseKey(c.Name), func(l *lease) error {
		if l.up() && l.Site != c.Site {
			return refusal{fmt.Errorf("the world %s %w, from %s; stop that one, or if its host is dead, try again in %v",
				c.Name, ErrRunning, l.Site, time.Until(l.Until).Truncate(time.Second)+time.Second)}
		}
		*l = lease{l.Term + 1, c.Site, c.URL, key, time.Now().Add(c.node.Lease)}
		return nil
	})
	c.term, c.key = mine.Term, key
	c.lease.Store(&mine)
	return err
}

// renewLease moves the end of the lease to this long from now.
func (c *Courier) renewLease(ctx context.Context, length time.Duration) error {
	mine, err := update(ctx, c.node.backbone, leaseKey(c.Name), func(l *lease) error {
		if l.Term > c.term {
			return ErrSuperseded
		}
		*l = *c.lease.Load()
		l.Until = time.Now().Add(length)
		return nil
	})
	if errors.Is(err, ErrSuperseded) {
		c.stop(err)
	} else if err == nil && !c.lease.Swap(&mine).up() && length > 0 {
		c.logger.Warn("the world has its lease again, and checks that its players are still its own")
		c.spawn(c.reviewOnline)
	}
	return err
}

// holdLease keeps a host that has been paused from writing before it knows whether it has been superseded.
func (c *Courier) holdLease(ctx context.Context) error {
	if cause := context.Cause(c.ctx); errors.Is(cause, ErrSuperseded) {
		return cause
	}
	if c.lease.Load().up() {
		return nil
	}
	return c.renewLease(ctx, c.node.Lease)
}

func (c *Courier) keepLease() {
	var failing bool
	for sleep(c.ctx, c.node.beat()) {
		ctx, cancel := c.node.patiently(c.ctx)
		err := c.renewLease(ctx, c.node.Lease)
		if cancel(); err != nil && !failing && c.ctx.Err() == nil {
			c.logger.Warn("the world cannot renew its lease; it runs on, and transfers fail until it can", "error", err.Error())
		}
		failing = err != nil
	}
}
