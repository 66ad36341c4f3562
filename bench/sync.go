package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
)

// In these, a hundredth of the wanderers are viewers. Ours counts storing the new poses, a whole tick and
// compression, on one core. Each sample checks the first viewer's client against the wanderers.
var (
	syncTime  = syncWorkload("sync", perTick, func(s syncCost, _ int) float64 { return milliseconds(s.Nanoseconds) / syncTicks })
	syncBytes = syncWorkload("sync-bytes", unit{name: "bytes/visible entity/tick"}, func(s syncCost, pairs int) float64 { return float64(s.Bytes) / float64(pairs) })
)

// syncTicks make one sample. Before the first, warmUpTicks let the clients join and a JIT compiler settle.
const (
	syncTicks   = 5
	warmUpTicks = 30
)

// syncCost is what one tick or more took, and what the first viewer then has.
type syncCost struct {
	Nanoseconds time.Duration
	Bytes       int
	glimpse
}

// syncer sends one tick of the wanderers. It is told who comes into and leaves each view, if it cares.
type syncer func(entering, leaving [][]int) (syncCost, error)

func syncWorkload(name string, u unit, figure func(total syncCost, pairs int) float64) workload {
	measured := func(start func(*trial, *wanderers) (syncer, error)) func(*trial) error {
		return func(t *trial) error {
			w := newWanderers(t.size)
			send, err := start(t, w)
			if err != nil {
				return err
			}
			t.gauge = func() (float64, error) {
				total, pairs, err := runSync(w, send, syncTicks)
				return figure(total, pairs), err
			}
			_, _, err = runSync(w, send, warmUpTicks)
			return err
		}
	}
	return workload{name: name, size: 10_000, unit: u, subjects: []subject{
		{name: "native", start: measured(startSync)},
		{name: "colyseus", role: peer, start: measured(startColyseus)},
	}}
}

func runSync(w *wanderers, send syncer, ticks int) (total syncCost, pairs int, err error) {
	for range ticks {
		w.step()
		entering, leaving, visible := w.look()
		cost, err := send(entering, leaving)
		if err != nil {
			return total, 0, err
		}
		total, pairs = syncCost{total.Nanoseconds + cost.Nanoseconds, total.Bytes + cost.Bytes, cost.glimpse}, pairs+visible
	}
	if want := w.glimpse(); total.glimpse != want {
		err = fmt.Errorf("the first viewer has %+v, and not %+v", total.glimpse, want)
	}
	return total, pairs, err
}

// audience is the sessions of viewers, of whom the first has a mirror.
type audience struct {
	sessions []*host.Session
	first    client.Mirror
	frames   [][]byte
	bytes    int
}

func playerName(i int) string { return fmt.Sprint("player", i) }

func (a *audience) connect(g *game) {
	name := playerName(len(a.sessions))
	a.sessions = append(a.sessions, g.Connect(host.Identity{ID: name, Name: name}, wire.Zstd, false))
}

// drain compresses and counts what is waiting, and keeps the first viewer's frames for [audience.show].
func (a *audience) drain() (err error) {
	for i, s := range a.sessions {
		err = errors.Join(err, s.Outbox.Drain(func(frame []byte) error {
			if a.bytes += len(frame); i == 0 {
				a.frames = append(a.frames, append([]byte{}, frame...))
			}
			return nil
		}))
	}
	return err
}

func (a *audience) show() (err error) {
	for _, frame := range a.frames {
		err = errors.Join(err, a.first.Apply(frame))
	}
	a.frames = nil
	return err
}

// settle runs until a second has passed in which nobody has joined or been sent terrain.
func (a *audience) settle(g *game) error {
	for quiet := 0; quiet < tickRate; quiet++ {
		a.bytes = 0
		if err := errors.Join(g.tick(), a.drain(), a.show()); err != nil {
			return err
		}
		if len(g.Players()) < len(a.sessions) || a.bytes > 16*len(a.sessions) {
			quiet = 0
		}
	}
	return nil
}

func startSync(t *trial, w *wanderers) (send syncer, err error) {
	config := fmt.Sprintf(`{"ViewRadius": %d, "Network": {"Players": %d}}`, viewChunks, w.viewers)
	err = setup{workers: 1, config: config}.then(func(t *trial, g *game) error {
		var transform ecs.Component[abi.Transform]
		a := &audience{first: client.Mirror{SkipTerrain: true}}
		for range w.viewers {
			a.connect(g)
		}
		for len(g.Players()) < w.viewers {
			if err := errors.Join(g.tick(), a.drain()); err != nil {
				return err
			}
		}
		err := transform.Bind(g.world)
		for i, p := range g.Players() {
			err = errors.Join(err, g.Position.Set(g.world, p.Entity, w.positions[i]), transform.Set(g.world, p.Entity, w.transforms[i]))
		}
		for i := w.viewers; i < t.size; i++ {
			g.spawnIn(i*t.archetypes/t.size, g.Position.Value(w.positions[i]), transform.Value(w.transforms[i]))
		}
		// The players' archetype is the oldest, and the others fill in turn, so rows come in the wanderers' order.
		bodies := g.world.Query(ecs.Has(g.Position, transform))
		send = func(_, _ [][]int) (cost syncCost, err error) {
			a.bytes = 0
			began, row := time.Now(), 0
			for chunk := range bodies.Chunks {
				copy(g.Position.Write(chunk), w.positions[row:])
				row += copy(transform.Write(chunk), w.transforms[row:])
			}
			err = errors.Join(g.tick(), a.drain())
			cost = syncCost{Nanoseconds: time.Since(began), Bytes: a.bytes}
			err = errors.Join(err, a.show())
			for _, e := range a.first.Entities() {
				p, _ := client.Get[abi.Position](e, "Position")
				t, _ := client.Get[abi.Transform](e, "Transform")
				cost.add(p, t)
			}
			return cost, err
		}
		w.look()
		return errors.Join(err, a.settle(g))
	})(t)
	return send, err
}

func startColyseus(t *trial, w *wanderers) (syncer, error) {
	if _, err := os.Stat("colyseus/node_modules/@colyseus/schema"); err != nil {
		if err := execute("colyseus", nil, "npm", "install", "--silent", "--no-package-lock"); err != nil {
			return nil, fmt.Errorf("%w: it needs Node.js and the package @colyseus/schema: %w", errMissing, err)
		}
	}
	node := exec.Command("node", "colyseus/sync.mjs", fmt.Sprint(t.size), fmt.Sprint(w.viewers), fmt.Sprint(int(64*(w.half+1))))
	node.Stderr = os.Stderr
	in, inErr := node.StdinPipe()
	out, outErr := node.StdoutPipe()
	if err := errors.Join(inErr, outErr, node.Start()); err != nil {
		return nil, fmt.Errorf("%w: %w", errMissing, err)
	}
	t.cleanup(func() {
		in.Close()
		_ = node.Wait() // a failure has shown as a missing answer
	})
	answers := json.NewDecoder(bufio.NewReader(out))
	return func(entering, leaving [][]int) (cost syncCost, err error) {
		var poses []int
		for i, p := range w.positions {
			steps := pose(p, w.transforms[i])
			poses = append(poses, steps[:]...)
		}
		if err := json.NewEncoder(in).Encode(map[string]any{"Poses": poses, "Entering": entering, "Leaving": leaving}); err != nil {
			return cost, err
		}
		return cost, answers.Decode(&cost)
	}, nil
}
