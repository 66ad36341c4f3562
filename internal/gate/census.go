package gate

import (
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/modhost/modhost/internal/players"
)

const (
	// An address may connect this often, after a burst of as many as it may have open.
	connectsPerSecond = 1
	// mostAddresses is how many are remembered before those with no connection are forgotten.
	mostAddresses = 1 << 16
)

// census counts the connections.
type census struct {
	lock      sync.Mutex
	total     int
	addresses map[string]*address
}

type address struct {
	open    int
	limiter *rate.Limiter
}

// enter counts a connection until leave is called, or refuses it with an HTTP status.
func (g *Gate) enter(remote string, rules *Rules) (leave func(), status int, err error) {
	c := &g.census
	c.lock.Lock()
	defer c.lock.Unlock()
	if g.closing.Err() != nil {
		return nil, http.StatusServiceUnavailable, errors.New("the server is stopping")
	}
	if c.total >= rules.Connections {
		return nil, http.StatusServiceUnavailable, errors.New("the server is full; try again later")
	}
	from := &address{}
	if network := players.Network(remote); network != "" {
		if from = c.find(network, rules); from.open >= rules.PerAddress || !from.limiter.Allow() {
			return nil, http.StatusTooManyRequests, errors.New("too many connections from your address; close some, or wait a moment")
		}
	}
	c.total, from.open = c.total+1, from.open+1
	g.connections.Add(1)
	return func() {
		c.lock.Lock()
		defer c.lock.Unlock()
		c.total, from.open = c.total-1, from.open-1
		g.connections.Done()
	}, 0, nil
}

func (c *census) find(network string, rules *Rules) *address {
	if a := c.addresses[network]; a != nil {
		return a
	}
	if c.addresses == nil || len(c.addresses) >= mostAddresses {
		kept := map[string]*address{}
		for other, a := range c.addresses {
			if a.open > 0 {
				kept[other] = a
			}
		}
		c.addresses = kept
	}
	c.addresses[network] = &address{limiter: rate.NewLimiter(rate.Every(time.Second/connectsPerSecond), rules.PerAddress)}
	return c.addresses[network]
}
