package worlds_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/players"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
)

const giveUp = time.Minute

var quiet = slog.New(slog.DiscardHandler)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > giveUp {
			t.Fatal("it never happened that " + what)
		}
	}
}

// dataMods returns a mods directory with one mod, which has these effects.
func dataMods(t *testing.T, config string, effects ...string) string {
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "modhost.json"), `{"ViewRadius": 1, "SpawnRadius": 0, `+config+`}`)
	testkit.Write(t, filepath.Join(dir, "base/manifest.json"), `{"Group": "test", "Name": "base", "Version": "1.0.0"}`)
	for _, id := range effects {
		testkit.Write(t, filepath.Join(dir, "base/Server/Entity/Effects", id+".json"), `{"Duration": 86400}`)
	}
	return dir
}

func secretOf(name string) string { return "a long enough secret of " + name }

func idOf(name string) abi.PlayerID {
	id, _ := players.IDOfSecret(secretOf(name))
	return host.Identity{ID: id}.PlayerID()
}

// server is worlds that run in real time on loopback.
type server struct {
	*host.Worlds
	t     *testing.T
	url   string
	ended chan error
	stop  func()
}

func serve(t *testing.T, options host.WorldsOptions, worlds ...host.NamedWorld) *server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	s := &server{t: t, url: "ws://" + listener.Addr().String(), ended: make(chan error, 1)}
	if options.Backbone != nil {
		options.URL = s.url
	}
	for i := range worlds {
		worlds[i].Options.Logger = quiet
	}
	s.Worlds, err = host.OpenWorlds(t.Context(), worlds, options)
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.ended <- s.Run(ctx) })
	running.Go(func() { _ = s.Serve(ctx, listener) })
	s.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		testkit.Must(t, s.Close())
	})
	t.Cleanup(s.stop)
	return s
}

// entity is a player's in a world, or nobody.
func (s *server) entity(world, name string) (e ecs.Entity) {
	h := s.Host(world)
	h.Between(func() {
		p, _ := h.FindPlayer(name)
		e = p.Entity
	})
	return e
}

// with waits until a player is online in a world, and runs work between its ticks.
func (s *server) with(world, name string, work func(h *host.Host, e ecs.Entity)) {
	s.t.Helper()
	h := s.Host(world)
	eventually(s.t, name+" was in "+world, func() (online bool) {
		h.Between(func() {
			p, _ := h.FindPlayer(name)
			if online = p.Entity != ecs.Nobody; online {
				h.Settle()
				work(h, p.Entity)
			}
		})
		return online
	})
}

func (s *server) await(world, name string) {
	s.t.Helper()
	s.with(world, name, func(*host.Host, ecs.Entity) {})
}

func (s *server) transfer(name, from, to string) error {
	return s.Transfer(s.t.Context(), idOf(name), from, to, "gate")
}

// play keeps a client reading, wherever it is sent, until leave is called.
func play(t *testing.T, url, name string) (leave func()) {
	t.Helper()
	c, err := client.Dial(t.Context(), url, client.Options{Name: name, Secret: secretOf(name), SkipTerrain: true})
	testkit.Must(t, err)
	var reading sync.WaitGroup
	reading.Go(func() {
		for c.Next(context.Background()) == nil {
		}
	})
	leave = func() { c.Close(); reading.Wait() }
	t.Cleanup(leave)
	return leave
}

// knock says Hello, and returns the Goodbye, which is empty if the player is let in.
func knock(ctx context.Context, url string, hello wire.Hello) (goodbye wire.Goodbye, err error) {
	socket, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{Subprotocols: []string{wire.Protocol}})
	if err != nil {
		return goodbye, err
	}
	defer func() { _ = socket.CloseNow() }()
	payload, _ := json.Marshal(hello)
	if err := socket.Write(ctx, websocket.MessageBinary, wire.AppendFrame(nil, wire.IDHello, payload, wire.Raw)); err != nil {
		return goodbye, err
	}
	_, frame, err := socket.Read(ctx)
	if err == nil && wire.ID(frame[0]) == wire.IDGoodbye {
		err = json.Unmarshal(frame[wire.HeaderSize:], &goodbye)
	}
	return goodbye, err
}

func helloOf(name string) wire.Hello { return wire.Hello{Name: name, Secret: secretOf(name)} }

// TestMain also lets the test's own binary be a host or a NATS server.
func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		m.Run()
		return
	}
	var r processRole
	err := json.Unmarshal([]byte(role), &r)
	if err == nil {
		err = r.act()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
