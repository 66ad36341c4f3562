// Package survival_test plays the mods in examples/survival.
package survival_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

const (
	examples = "../../../examples/survival"
	// roomy keeps terrain cheap, and lets players type as fast as a test does.
	roomy = `"ViewRadius": 1, "SpawnRadius": 1, "Network": {"MessagesPerSecond": 10000}, "Chat": {"LinesPerSecond": 1000, "Burst": 1000}`
)

var (
	scratch string
	builds  sync.Map
)

func TestMain(m *testing.M) { modtest.Main(m, &scratch) }

// install returns a mods directory with these examples, and the vandal if it is named. Each is built once.
func install(t testing.TB, names ...string) string {
	t.Helper()
	dir, built := t.TempDir(), filepath.Join(scratch, "mods")
	for _, name := range names {
		source := filepath.Join(examples, name)
		if name == "vandal" {
			source = filepath.Join("testdata", name)
		}
		for file, program := range map[string]string{"Cargo.toml": "cargo", "build.args": "zig", "compile_flags.txt": "zig", "asconfig.json": "asc"} {
			if _, err := os.Stat(filepath.Join(source, file)); err == nil {
				testkit.Need(t, program)
			}
		}
		build, _ := builds.LoadOrStore(name, sync.OnceValue(func() error { return modtest.Install(built, source) }))
		testkit.Must(t, build.(func() error)())
		testkit.Must(t, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(built, name))))
	}
	return dir
}

func cache() string { return filepath.Join(scratch, "cache") }

// quickest is the engine that loads mods soonest.
func quickest() host.Engine { return engines.All()[len(engines.All())-1] }

// open fails the test on any fault, unless options hear of them.
func open(t testing.TB, dir string, options host.Options) *host.Host {
	t.Helper()
	options.CacheDir, options.Logger = cache(), slog.New(slog.DiscardHandler)
	if options.OnFault == nil {
		options.OnFault = func(f host.Fault) { t.Error(f) }
	}
	h, err := host.Open(dir, options)
	testkit.Must(t, err)
	t.Cleanup(h.Close)
	if h.World().Now() == 0 {
		h.Step() // a world's first tick lets nobody in
	}
	return h
}

func command(t testing.TB, h *host.Host, line string) {
	t.Helper()
	_, err := h.Command(line)
	testkit.Must(t, err)
}

func table[K, V any](t testing.TB, h *host.Host, name string) ecs.Table[K, V] {
	t.Helper()
	tb, err := ecs.TableOf[K, V](h.World(), "survival:"+name)
	testkit.Must(t, err)
	return tb
}

type account struct{ Coins int64 }

// player is a client that speaks the real protocol, with no socket.
type player struct {
	client.Mirror
	t       testing.TB
	session *host.Session
	lines   []string
}

func connect(t testing.TB, h *host.Host, name string) *player {
	p := &player{t: t, session: h.Connect(host.Identity{ID: name, Name: name}, wire.Raw, false)}
	p.SkipTerrain = true
	p.Event = func(_ *client.Entity, event client.Value) {
		if event.Type.Schema.Name == "ChatMessage" {
			m, err := client.As[abi.ChatMessage](event)
			testkit.Must(t, err)
			p.lines = append(p.lines, m.Text.String())
		}
	}
	return p
}

// read takes in what the server has sent, and returns the new lines of chat.
func (p *player) read() []string {
	p.t.Helper()
	p.lines = nil
	testkit.Must(p.t, p.session.Outbox.Drain(p.Apply))
	return p.lines
}

func (p *player) send(name string, value any) {
	p.t.Helper()
	frame, _, err := p.Message(name, value)
	testkit.Must(p.t, err)
	testkit.Must(p.t, p.session.Receive(context.Background(), frame))
}

func (p *player) say(line string) {
	p.t.Helper()
	p.send("ChatInput", abi.ChatInput{Text: schema.TextOf[[256]byte](line)})
}
