package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host/wasmtime"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
)

// crowd is a whole server in real time. Five Rust mods steer, move, hunger, hunt and take players' input. Every entity has three
// effects that hit once a second. There is a client on a socket for each 500 entities, who sees about 500 and sends ten messages
// a second. The world is saved three times in a run. The clients share the machine, so only one of them decodes what it reads.
var crowd = workload{name: "crowd", size: 100_000, unit: perSlowTick, maxRounds: 1, subjects: []subject{
	{name: "host", start: startCrowd(seenEach, 0, crowdRun.p99)},
}}

// crowdLarge has a client for each 250 entities, which makes 1,000.
var crowdLarge = workload{name: "crowd-large", size: 250_000, unit: perSlowTick, maxRounds: 1, subjects: []subject{
	{name: "host", start: startCrowd(250, 0, crowdRun.p99)},
}}

var perSlowTick = unit{name: "p99 ms/tick"}

// crowdRun is each tick's milliseconds, and the bytes by which the live heap grew in a tick.
type crowdRun struct {
	times      []float64
	heapGrowth float64
}

func (r crowdRun) p99() float64 { return slices.Sorted(slices.Values(r.times))[len(r.times)*99/100] }

const (
	crowdSaves      = 3
	messagesASecond = 10
	tickPeriod      = time.Second / tickRate
)

func startCrowd(entitiesPerClient, pests int, figure func(crowdRun) float64) func(*trial) error {
	return func(t *trial) error { return openCrowd(t, max(2, t.size/entitiesPerClient), pests, figure) }
}

func openCrowd(t *trial, clients, pests int, figure func(crowdRun) float64) error {
	files, aches := aches(1)
	save, err := t.tempDir()
	if err != nil {
		return err
	}
	return setup{
		guest: rustGuest("move_simd"), engine: wasmtime.New, assets: files, save: save,
		others: []guest{rustGuest("crowd_steer"), rustGuest("crowd_hunger"), rustGuest("crowd_hunt"), rustGuest("crowd_input")},
		config: fmt.Sprintf(`{"ViewRadius": %d, "Network": {"Players": %d}}`, viewChunks, clients+3*pests),
	}.then(func(t *trial, g *game) error {
		c := &crowded{game: g, random: rand.New(rand.NewPCG(1, 2)), half: squareFor(t.size)}
		g.world.Set(g.total.Value(sum{float64(c.half)}))
		if err := c.transform.Bind(g.world); err != nil {
			return err
		}
		for i := range t.size {
			e := g.spawnIn(i%t.archetypes, append(c.body(c.half), g.Living.Value(abi.Living{}))...)
			if c.entities = append(c.entities, e); i%100 == 0 {
				_ = g.tally.Set(g.world, e, tally{}) // it has just been spawned
			}
		}
		t.gauge = func() (float64, error) {
			run, err := c.measure(t, clients, pests)
			if err != nil {
				return 0, err
			}
			return figure(run), nil
		}
		return afflict(t, func(entity, effect int) (err error) {
			if effect < 3 {
				_, err = g.Effects().Apply(effects.Application{Target: c.entities[entity], Effect: aches[effect]})
			}
			return err
		})
	})(t)
}

type crowded struct {
	*game
	transform ecs.Component[abi.Transform]
	entities  []ecs.Entity
	random    *rand.Rand
	half      float32

	// updates counts the EntityUpdates that all clients have read, and seen the entities of the one that decodes them.
	updates, seen atomic.Int64
	walk          atomic.Pointer[[]byte]
	failure       atomic.Pointer[error]
}

func (c *crowded) body(within float32) []ecs.Value {
	yaw := c.random.Float64() * 2 * math.Pi
	return []ecs.Value{
		c.Position.Value(abi.Position{X: (2*c.random.Float32() - 1) * within, Z: (2*c.random.Float32() - 1) * within}),
		c.Velocity.Value(abi.Velocity{X: float32(wanderSpeed * math.Sin(yaw)), Z: float32(wanderSpeed * math.Cos(yaw))}),
		c.transform.Value(abi.Transform{Yaw: float32(yaw)}),
	}
}

func (c *crowded) measure(t *trial, clients, pests int) (run crowdRun, err error) {
	ctx, stop := context.WithCancel(context.Background())
	var others sync.WaitGroup
	defer others.Wait()
	defer stop()
	url := c.serve(t)
	for i := range clients {
		others.Go(func() { c.fail(ctx, c.play(ctx, url, i)) })
	}
	if err := c.gather(clients); err != nil {
		return run, err
	}
	misbehave(ctx, url, pests, &others)

	ticks := min(max(t.size/10, tickRate), 1000)
	if _, err := c.Save(); err != nil { // the first save makes the buffers that later ones reuse
		return run, err
	}
	warmUp := ticks / 5
	if err := c.inRealTime(func(time.Duration) bool { warmUp--; return warmUp > 0 }); err != nil {
		return run, err
	}
	heap, before := liveHeap(), c.updates.Load()
	var saves atomic.Int64
	others.Go(func() {
		for range crowdSaves {
			time.Sleep(time.Duration(ticks) * tickPeriod / (crowdSaves + 1))
			_, err := c.Save()
			c.fail(ctx, err)
			saves.Add(1)
		}
	})
	var times []float64
	err = c.inRealTime(func(took time.Duration) bool {
		times = append(times, milliseconds(took))
		return len(times) < ticks || saves.Load() < crowdSaves
	})
	if got, want := c.updates.Load()-before, int64(len(times)*clients); got < want*9/10 || t.size >= 10*seenEach && c.seen.Load() < seenEach*3/4 {
		err = errors.Join(err, fmt.Errorf("clients read %d of %d updates, and one sees %d entities", got, want, c.seen.Load()))
	}
	return crowdRun{times, (liveHeap() - heap) / float64(len(times))}, errors.Join(err, c.wantEffects(3*t.size))
}

// gather spreads the players out as they join, and returns once all have had updates for a while.
func (c *crowded) gather(clients int) (err error) {
	before := c.updates.Load()
	ticking := c.inRealTime(func(time.Duration) bool {
		for _, p := range c.Players() {
			if !c.world.Has(p.Entity, c.transform) {
				for _, value := range c.body(max(1, c.half-2*viewReach)) {
					err = errors.Join(err, c.world.Put(p.Entity, value))
				}
				before = c.updates.Load()
			}
		}
		return len(c.Players()) < clients || c.updates.Load()-before < int64(clients*min(5*tickRate, 10*clients))
	})
	return errors.Join(ticking, err)
}

// inRealTime ticks at the tick rate, as Run does, for as long as next says so. A tick's time includes waiting for a save to let go.
func (c *crowded) inRealTime(next func(took time.Duration) bool) error {
	ticker := time.NewTicker(tickPeriod)
	defer ticker.Stop()
	for range ticker.C {
		began := time.Now()
		err := c.tick()
		more, took := false, time.Since(began)
		if failure := c.failure.Load(); failure != nil {
			return *failure
		}
		if c.Between(func() { more = next(took) }); err != nil || !more {
			return err
		}
	}
	return nil
}

func (c *crowded) fail(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		c.failure.CompareAndSwap(nil, &err)
	}
}

func (c *crowded) play(ctx context.Context, url string, number int) error {
	socket, err := dial(ctx, url, playerName(number), wire.Zstd)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { socket.CloseNow() })
	mirror, frame := client.Mirror{SkipTerrain: true}, bytes.Buffer{}
	for updates := number; err == nil; {
		var message io.Reader
		if _, message, err = socket.Reader(context.Background()); err != nil {
			break
		}
		frame.Reset()
		if _, err = frame.ReadFrom(message); err == nil && number == 0 {
			err = c.decode(&mirror, frame.Bytes())
		}
		if err != nil || wire.ID(frame.Bytes()[0]) != wire.IDEntityUpdates {
			continue
		}
		c.updates.Add(1)
		if updates++; updates%(tickRate/messagesASecond) == 0 && c.walk.Load() != nil {
			err = socket.Write(context.Background(), websocket.MessageBinary, *c.walk.Load())
		}
	}
	return err
}

// dial opens a socket, and says hello.
func dial(ctx context.Context, url, name string, codec wire.Codec) (*websocket.Conn, error) {
	socket, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{Subprotocols: []string{wire.Protocol}})
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	hello := fmt.Appendf(nil, `{"Name": %q, "Secret": "the secret of %[1]s", "Compression": [%q]}`, name, codec)
	return socket, socket.Write(ctx, websocket.MessageBinary, wire.AppendFrame(nil, wire.IDHello, hello, wire.Raw))
}

// decode also writes the message that all clients send next.
func (c *crowded) decode(mirror *client.Mirror, frame []byte) error {
	if err := mirror.Apply(frame); err != nil || mirror.Self() == nil {
		return err
	}
	c.seen.Store(int64(len(mirror.Entities())))
	walk, _, err := mirror.Message("bench:other3/Walk", struct{ Heading float32 }{float32(mirror.Tick) / 50})
	c.walk.Store(&walk)
	return err
}
