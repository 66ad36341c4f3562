package transfer

import (
	"sync"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/travel"
)

// What may wait to be sent to one world, and to all. An event counts as its value and eventOverhead.
const (
	maxMailBytes  = 4 << 20
	maxPostBytes  = 64 << 20
	eventOverhead = 256
)

// post holds the events that wait to be sent. A world is in bags while a goroutine is sending to it.
type post struct {
	lock  sync.Mutex
	bags  map[string]*bag
	bytes int
}

type bag struct {
	events travel.Values
	bytes  int
}

func (c *Courier) onEvent(world string, event ecs.PackedValue) {
	p := &c.post
	p.lock.Lock()
	defer p.lock.Unlock()
	b := p.bags[world]
	if b == nil {
		b = &bag{}
		p.bags[world] = b
		c.spawn(func() { c.sendMail(world) })
	}
	if size := len(event.Row) + eventOverhead; b.bytes+size <= maxMailBytes && p.bytes+size <= maxPostBytes {
		b.events, b.bytes, p.bytes = append(b.events, event), b.bytes+size, p.bytes+size
	} else {
		c.warn("events for another world are dropped, as too many are waiting", "to", world, "event", event.Schema.Name)
	}
}

func (c *Courier) sendMail(world string) {
	for p := &c.post; ; {
		var events travel.Values
		// Waiting for the tick to end sends its events together.
		c.Between(func() {
			p.lock.Lock()
			defer p.lock.Unlock()
			events, p.bytes = p.bags[world].events, p.bytes-p.bags[world].bytes
			if p.bags[world] = (&bag{}); len(events) == 0 {
				delete(p.bags, world)
			}
		})
		if len(events) == 0 {
			return
		}
		if err := c.call(world, request{Mail: events}); err != nil {
			c.warn("events for another world may be lost", "to", world, "error", err.Error())
		}
	}
}
