package netsync

import (
	"sync"
	"sync/atomic"

	"github.com/modhost/modhost/netsync/wire"
)

// packet is one that many viewers get. It is compressed once for each codec, off the tick.
type packet struct {
	id wire.ID
	// size is what it counts as in a queue.
	size   int
	build  func() []byte
	frames [wire.Codecs]struct {
		sync.Once
		bytes []byte
	}
}

func newPacket(id wire.ID, payload []byte) *packet {
	return &packet{id: id, size: len(payload), build: func() []byte { return payload }}
}

func (p *packet) frame(codec wire.Codec) []byte {
	frame := &p.frames[codec]
	frame.Do(func() { frame.bytes = wire.AppendFrame(nil, p.id, p.build(), codec) })
	return frame.bytes
}

// batch is packets in order: shared ones, and payloads that lie in bytes.
type batch struct {
	entries []entry
	bytes   []byte
}

type entry struct {
	shared *packet
	id     wire.ID
	end    int
	// size is what it counts as in the queue.
	size int
}

// entryOverhead makes small packets count for something in a queue.
const entryOverhead = 64

// keptBytes is the most room that a batch keeps once it is drained.
const keptBytes = 64 << 10

// Outbox is the queue of one client's packets. The tick fills it, and one other goroutine drains it.
type Outbox struct {
	codec       wire.Codec
	ready, done chan struct{}

	lock     sync.Mutex
	filling  batch
	goodbye  *wire.Goodbye
	draining batch
	frame    []byte
	// skips is how many packets of entity updates go uncompressed after one that did not gain by it.
	skips int

	// queued counts the bytes that are waiting, before compression, and sent those that have been written, after it.
	queued, sent atomic.Int64
}

// NewOutbox returns an empty outbox, whose frames are compressed with the codec where that pays.
func NewOutbox(codec wire.Codec) *Outbox {
	return &Outbox{codec: codec, ready: make(chan struct{}, 1), done: make(chan struct{})}
}

// Ready receives when there is something to drain.
func (o *Outbox) Ready() <-chan struct{} { return o.ready }

// Done is closed once the outbox is.
func (o *Outbox) Done() <-chan struct{} { return o.done }

// Sent returns the bytes of all frames that have been written.
func (o *Outbox) Sent() int64 { return o.sent.Load() }

// Close ends the outbox: what is waiting is still drained, then a Goodbye with the reason. Only the first call counts.
func (o *Outbox) Close(reason string) { o.CloseWith(wire.Goodbye{Reason: reason}) }

// CloseWith is [Outbox.Close] for a Goodbye that may send the client on.
func (o *Outbox) CloseWith(goodbye wire.Goodbye) {
	o.lock.Lock()
	if o.goodbye == nil {
		o.goodbye = &goodbye
		close(o.done)
	}
	o.lock.Unlock()
	o.flush()
}

// Closed returns the reason that was given to [Outbox.Close], if it has been called.
func (o *Outbox) Closed() (reason string, closed bool) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if o.goodbye == nil {
		return "", false
	}
	return o.goodbye.Reason, true
}

func (o *Outbox) send(id wire.ID, payload []byte) { o.add(entry{id: id}, payload, len(payload)) }
func (o *Outbox) sendJSON(id wire.ID, value any)  { o.send(id, mustJSON(value)) }
func (o *Outbox) share(p *packet)                 { o.add(entry{shared: p}, nil, p.size) }

func (o *Outbox) add(e entry, payload []byte, size int) {
	o.lock.Lock()
	defer o.lock.Unlock()
	if b := &o.filling; o.goodbye == nil {
		b.bytes = append(b.bytes, payload...)
		e.end, e.size = len(b.bytes), size+entryOverhead
		b.entries = append(b.entries, e)
		o.queued.Add(int64(e.size))
	}
}

func (o *Outbox) flush() {
	select {
	case o.ready <- struct{}{}:
	default:
	}
}

// Drain hands each waiting frame to write, which must not keep it. It returns write's
// error, or a [wire.Goodbye] once the outbox is closed and that has been written.
func (o *Outbox) Drain(write func(frame []byte) error) error {
	o.lock.Lock()
	o.filling, o.draining = o.draining, o.filling
	goodbye := o.goodbye
	o.lock.Unlock()

	b, start := &o.draining, 0
	for _, e := range b.entries {
		frame := o.frameOf(e, b.bytes[start:e.end])
		if err := write(frame); err != nil {
			return err
		}
		o.sent.Add(int64(len(frame)))
		o.queued.Add(-int64(e.size))
		start = e.end
	}
	clear(b.entries)
	if *b = (batch{entries: b.entries[:0], bytes: b.bytes[:0]}); cap(b.bytes) > keptBytes {
		b.bytes, o.frame = nil, nil
	}
	if goodbye == nil {
		return nil
	}
	if err := write(wire.AppendFrame(nil, wire.IDGoodbye, mustJSON(goodbye), wire.Raw)); err != nil {
		return err
	}
	return *goodbye
}

// Entity updates are packed by the bit, so they seldom gain, unless many entities do the same.
const (
	skipsAfterNoGain = 63
	alwaysTriedBytes = 8 << 10
)

func (o *Outbox) frameOf(e entry, payload []byte) []byte {
	if e.shared != nil {
		return e.shared.frame(o.codec)
	}
	codec, updates := o.codec, e.id == wire.IDEntityUpdates
	if updates && o.skips > 0 && len(payload) < alwaysTriedBytes {
		codec, o.skips = wire.Raw, o.skips-1
	}
	if o.frame = wire.AppendFrame(o.frame[:0], e.id, payload, codec); updates && codec != wire.Raw && wire.Codec(o.frame[1]) == wire.Raw {
		o.skips = skipsAfterNoGain
	}
	return o.frame
}
