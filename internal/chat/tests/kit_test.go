// These tests of package chat are kept apart, or `go mod tidy` would make embedders fetch the engines and browser drivers that they use.
package tests_test

import (
	"context"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/schema"
)

// burst is more lines than any test but that of a flood has a player send.
const burst = 30

var scratch string

func TestMain(m *testing.M) { modtest.Main(m, &scratch, "../testdata/bank") }

func mods() string { return filepath.Join(scratch, "mods") }

// server is a running world that listens on loopback.
type server struct {
	*modtest.Game
	t           *testing.T
	url, config string
	stop        func()
}

func configWith(chat string) string {
	return `"TickRate": 200, "ViewRadius": 1, "SpawnRadius": 1, "Chat": {"Burst": ` + strconv.Itoa(burst) + `, ` + chat + `}`
}

// configure changes what the next reload reads.
func (s *server) configure(chat string) { testkit.Write(s.t, s.config, "{"+configWith(chat)+"}") }

// serve takes a client's address from a header, as a host behind a proxy would. Chat holds keys of the configuration.
func serve(t *testing.T, dir, save, chat string) *server {
	all, config := engines.All(), modtest.Config(t, configWith(chat))
	g := modtest.Play(t, dir, host.Options{
		Engine: all[len(all)-1], Save: save, CacheDir: filepath.Join(scratch, "cache"), ConfigFile: config,
		Authenticate: func(_ context.Context, r *http.Request, c host.Credentials) (host.Identity, error) {
			return host.Identity{ID: c.Secret, Name: c.Name, Locale: c.Locale, Address: r.Header.Get("From")}, nil
		},
	}, 0)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { g.Run(ctx) })
	running.Go(func() { _ = g.Serve(ctx, listener) })
	s := &server{g, t, "ws://" + listener.Addr().String(), config, sync.OnceFunc(func() {
		cancel()
		running.Wait()
		g.Close()
	})}
	t.Cleanup(s.stop)
	return s
}

// must runs a command of the terminal's.
func (s *server) must(line string) string {
	s.t.Helper()
	replies, err := s.Command(line)
	testkit.Must(s.t, err)
	return strings.Join(replies, "\n")
}

type player struct {
	*client.Client
	t     *testing.T
	ctx   context.Context
	lines []string
}

func (s *server) dial(name, id, address string) (*player, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	s.t.Cleanup(cancel)
	p := &player{t: s.t, ctx: ctx}
	var err error
	p.Client, err = client.Dial(ctx, s.url, client.Options{
		Name: name, Secret: id, SkipTerrain: true, Header: http.Header{"From": {address}},
		Handlers: client.Handlers{Event: func(_ *client.Entity, event client.Value) {
			if m, err := client.As[abi.ChatMessage](event); err == nil {
				p.lines = append(p.lines, strings.TrimSpace(m.Sender.String()+" "+m.Text.String()))
			}
		}},
	})
	return p, err
}

// join brings in a player whose id is their name.
func (s *server) join(name string) *player {
	s.t.Helper()
	p, err := s.dial(name, name, "")
	testkit.Must(s.t, err)
	return p
}

func (s *server) refuses(name, id, address, why string) string {
	s.t.Helper()
	_, err := s.dial(name, id, address)
	if err == nil || !strings.Contains(err.Error(), why) {
		s.t.Fatalf("%s joining: got %v, want %q", name, err, why)
	}
	return err.Error()
}

// send returns what the player has been shown by the time that the server has answered the lines.
func (p *player) send(lines ...string) string {
	p.t.Helper()
	var sequence uint64
	var err error
	for _, line := range lines {
		sequence, err = p.Send(p.ctx, "ChatInput", abi.ChatInput{Text: schema.TextOf[[256]byte](line)})
		testkit.Must(p.t, err)
	}
	for p.Acknowledged < sequence {
		testkit.Must(p.t, p.Next(p.ctx))
	}
	testkit.Must(p.t, p.Next(p.ctx)) // a tick's events follow its update
	shown := strings.Join(p.lines, "\n")
	p.lines = nil
	return shown
}

func (p *player) expect(line, answer string) {
	p.t.Helper()
	contains(p.t, p.send(line), answer)
}

// dropped waits for the server to end the connection.
func (p *player) dropped(why string) {
	p.t.Helper()
	var err error
	for err == nil {
		err = p.Next(p.ctx)
	}
	contains(p.t, err.Error(), why)
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q in it", got, want)
	}
}
