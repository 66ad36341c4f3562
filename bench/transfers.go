package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"sync"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/host/cluster"
	"github.com/modhost/modhost/host/cluster/broker"
	"github.com/modhost/modhost/netsync/client"
)

// Players with real connections go to and fro between two running worlds, each of which has 10,000 other living entities to save.
// A move lasts from the request until the client has its entity in the other world. The subject local has no broker. The subject
// nats has two hosts and an embedded server on loopback. Every write is synced to disk. Players see one chunk far, as
// the wait for more terrain is that of any join.
var (
	transfer     = transferWorkload("transfer", 1, waited)
	transferRate = transferWorkload("transfer-rate", 100, unit{name: "ms/transfer"})
)

const bystanders = 10_000

func transferWorkload(name string, players int, u unit) workload {
	w := workload{name: name, size: players, unit: u}
	for _, subjectName := range []string{"local", "nats"} {
		w.subjects = append(w.subjects, subject{name: subjectName, start: func(t *trial) error {
			f := &ferry{ctx: context.Background(), at: "east", worlds: map[string]*host.Worlds{}}
			t.gauge = func() (float64, error) {
				began := time.Now()
				err := f.cross()
				return milliseconds(time.Since(began) / time.Duration(t.size)), err
			}
			return f.start(t, subjectName == "nats")
		}})
	}
	return w
}

type ferry struct {
	ctx     context.Context
	worlds  map[string]*host.Worlds
	players []abi.PlayerID
	at      string
	// moved gets the world that a client has joined, and lost why one has stopped.
	moved chan string
	lost  chan error
}

func (f *ferry) start(t *trial, clustered bool) error {
	quiet := slog.New(slog.DiscardHandler)
	mods, err := setup{config: `{"ViewRadius": 1}`}.writeMods(t)
	saves, dirErr := t.tempDir()
	if err := errors.Join(err, dirErr); err != nil {
		return err
	}
	groups := [][]string{{"east", "west"}}
	var backbone host.Backbone
	if clustered {
		b, err := broker.Start(broker.Options{Dir: filepath.Join(saves, "nats.d"), Address: "127.0.0.1:0", Logger: quiet})
		if err != nil {
			return err
		}
		t.cleanup(b.Close)
		connection, err := cluster.Connect(f.ctx, b.URL(), cluster.Options{Logger: quiet})
		if err != nil {
			return err
		}
		t.cleanup(connection.Close)
		groups, backbone = [][]string{{"west"}, {"east"}}, connection
	}
	var url string
	for _, names := range groups {
		if url, err = f.serve(t, names, mods, host.WorldsOptions{Save: saves, Backbone: backbone}); err != nil {
			return err
		}
	}
	f.moved, f.lost = make(chan string, t.size), make(chan error, t.size)
	for i := range t.size {
		c, err := client.Dial(f.ctx, url, client.Options{Name: fmt.Sprint("p", i), SkipTerrain: true, Moved: func(world string) { f.moved <- world }})
		if err != nil {
			return err
		}
		t.cleanup(c.Close)
		f.players = append(f.players, abi.PlayerID(c.Welcome.Player))
		go func() {
			var err error
			for err == nil {
				err = c.Next(f.ctx)
			}
			f.lost <- err
		}()
	}
	return nil
}

func (f *ferry) serve(t *trial, names []string, mods string, options host.WorldsOptions) (url string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	var list []host.NamedWorld
	for _, name := range names {
		list = append(list, host.NamedWorld{Name: name, Dir: mods, Options: host.Options{Logger: slog.New(slog.DiscardHandler)}})
	}
	options.URL = "ws://" + listener.Addr().String()
	worlds, err := host.OpenWorlds(f.ctx, list, options)
	if err != nil {
		return "", errors.Join(err, listener.Close())
	}
	for _, name := range names {
		h := worlds.Host(name)
		h.Between(func() {
			for i := range bystanders {
				h.World().Spawn(h.Position.Value(abi.Position{X: float32(1000 + i)}), h.Living.Value(abi.Living{}))
			}
		})
		f.worlds[name] = worlds
	}
	ctx, stop := context.WithCancel(f.ctx)
	var running sync.WaitGroup
	running.Go(func() { _ = worlds.Run(ctx) })
	running.Go(func() { _ = worlds.Serve(ctx, listener) })
	t.cleanup(func() {
		stop()
		running.Wait()
		_ = worlds.Close() // the saves are thrown away
	})
	return options.URL, nil
}

// cross moves every player to the other world at once, and waits until all their clients are there.
func (f *ferry) cross() error {
	from, to := f.at, map[string]string{"east": "west", "west": "east"}[f.at]
	errs := make([]error, len(f.players))
	var moving sync.WaitGroup
	for i, player := range f.players {
		moving.Go(func() { errs[i] = f.worlds[from].Transfer(f.ctx, player, from, to, "") })
	}
	if moving.Wait(); errors.Join(errs...) != nil {
		return errors.Join(errs...)
	}
	for range f.players {
		select {
		case err := <-f.lost:
			return err
		case world := <-f.moved:
			if world != to {
				return fmt.Errorf("a client went to %s, not %s", world, to)
			}
		}
	}
	f.at = to
	return nil
}
