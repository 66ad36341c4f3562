package transfer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/modhost/modhost/internal/travel"
)

// Options tune a [Node]. Zero values give the defaults.
type Options struct {
	// Lease is how long a world counts as up after it last said so. The default is 10 s.
	Lease time.Duration
	// Timeout is how long a request to the backbone may take. The default is 3 s.
	Timeout time.Duration
	// TicketLife defaults to 30 s.
	TicketLife time.Duration
	// RescueAfter, unless it is 0, is how long a world must have been down before another may take a player from it.
	RescueAfter time.Duration
}

const namesKey = "worlds"

// Node is one process's place among the worlds. It watches which of them are up.
type Node struct {
	Options
	backbone Backbone

	lock     sync.Mutex
	leases   map[string]lease
	couriers []*Courier
}

// NewNode returns a node with no worlds.
func NewNode(b Backbone, o Options) *Node {
	o.Lease, o.Timeout, o.TicketLife = cmp.Or(o.Lease, 10*time.Second), cmp.Or(o.Timeout, 3*time.Second), cmp.Or(o.TicketLife, 30*time.Second)
	return &Node{Options: o, backbone: b, leases: map[string]lease{}}
}

func (n *Node) beat() time.Duration { return n.Lease / 4 }

func (n *Node) patiently(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, n.Timeout)
}

// Watch keeps the worlds' directories up to date until ctx is done.
func (n *Node) Watch(ctx context.Context) {
	for sleep(ctx, n.beat()) {
		_ = n.survey(ctx) // leases that cannot be read run out
		n.announce()
	}
}

// survey reads the leases side by side, so that one that is slow does not make the later ones run out.
func (n *Node) survey(ctx context.Context) error {
	ctx, cancel := n.patiently(ctx)
	defer cancel()
	names, _, err := readJSON[[]string](ctx, n.backbone, namesKey)
	var failure sync.Once
	sideBySide(names, func(name string) {
		if _, unread := n.readLease(ctx, name); unread != nil {
			failure.Do(func() { err = unread })
		}
	})
	return err
}

func (n *Node) readLease(ctx context.Context, world string) (lease, error) {
	if err := travel.CheckName(world); err != nil {
		return lease{}, err
	}
	l, revision, err := readJSON[lease](ctx, n.backbone, leaseKey(world))
	n.lock.Lock()
	defer n.lock.Unlock()
	if err == nil && revision > 0 && l.Term >= n.leases[world].Term {
		n.leases[world] = l
	}
	return n.leases[world], err
}

// known returns a lease as it was last read.
func (n *Node) known(world string) (lease, bool) {
	n.lock.Lock()
	defer n.lock.Unlock()
	l, known := n.leases[world]
	return l, known
}

// up lists the worlds that are, in order of name.
func (n *Node) up() []string {
	n.lock.Lock()
	defer n.lock.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n.leases)), func(name string) bool { return !n.leases[name].up() })
}

func (n *Node) announce() {
	n.lock.Lock()
	couriers := slices.Clone(n.couriers)
	n.lock.Unlock()
	for _, c := range couriers {
		c.hearOfWorlds()
	}
}

func (n *Node) runs(world string) bool {
	n.lock.Lock()
	defer n.lock.Unlock()
	return slices.ContainsFunc(n.couriers, func(c *Courier) bool { return c.Name == world })
}

func (n *Node) register(ctx context.Context, world string) error {
	_, err := update(ctx, n.backbone, namesKey, func(names *[]string) error {
		if slices.Contains(*names, world) {
			return nil
		}
		if *names = append(*names, world); len(*names) > travel.MaxWorlds {
			return refusal{fmt.Errorf("there are %d worlds already, counting those that have stopped; use one of their names", travel.MaxWorlds)}
		}
		return nil
	})
	return err
}
