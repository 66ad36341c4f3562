package worlds_test

import (
	"context"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/schema"
)

// talker is a client that types lines and waits for others.
type talker struct {
	*client.Client
	t     *testing.T
	heard strings.Builder
}

func talk(t *testing.T, url, name string) *talker {
	k := &talker{t: t}
	var err error
	k.Client, err = client.Dial(t.Context(), url, client.Options{Name: name, Secret: secretOf(name), SkipTerrain: true, Handlers: client.Handlers{
		Event: func(_ *client.Entity, event client.Value) { k.heard.Write(event.Row()) },
	}})
	testkit.Must(t, err)
	t.Cleanup(k.Close)
	return k
}

func (k *talker) say(line string) {
	_, err := k.Send(k.t.Context(), "ChatInput", abi.ChatInput{Text: schema.TextOf[[256]byte](line)})
	testkit.Must(k.t, err)
}

func (k *talker) hear(text string) {
	k.t.Helper()
	ctx, cancel := context.WithTimeout(k.t.Context(), giveUp)
	defer cancel()
	for !strings.Contains(k.heard.String(), text) {
		if err := k.Next(ctx); err != nil {
			k.t.Fatalf("no %q in %q: %v", text, strings.ReplaceAll(k.heard.String(), "\x00", ""), err)
		}
	}
}

type countingEngine struct {
	sandbox.Engine
	compiled *atomic.Int32
}

func (e countingEngine) Compile(wasm []byte, dir string) (sandbox.Code, error) {
	e.compiled.Add(1)
	return e.Engine.Compile(wasm, dir)
}

func TestAModMovesPlayersAndEventsAndItReplays(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a mod")
	}
	mods, cache := dataMods(t, ""), t.TempDir()
	testkit.Must(t, modtest.Install(mods, "../../../examples/portal"))
	engines.Each(t, func(t *testing.T, engine sandbox.Engine) {
		counting, dir := countingEngine{engine, new(atomic.Int32)}, t.TempDir()
		options := host.Options{Engine: counting, CacheDir: cache, Logger: quiet, OnFault: func(f host.Fault) { t.Error(f) }}
		s := serve(t, host.WorldsOptions{Save: dir}, host.NamedWorld{Name: "lobby", Dir: mods, Options: options}, host.NamedWorld{Name: "arena", Dir: mods, Options: options})
		if n := counting.compiled.Load(); n != 1 {
			t.Errorf("the mod was compiled %d times", n)
		}
		for _, world := range s.Names() {
			testkit.Must(t, s.Host(world).Record(filepath.Join(dir, world+".rec")))
		}
		ada, bob := talk(t, s.url, "Ada"), talk(t, s.url, "Bob")
		ada.say("/go moon")
		ada.hear("You cannot go to moon now.")
		ada.say("/go arena")
		ada.hear("You have come from lobby.")
		ada.say("/shout well met")
		bob.hear("A shout from arena: well met")
		ada.say("/go lobby")
		ada.hear("You have come from arena.")
		s.stop()
		for _, world := range s.Names() {
			replayed, err := host.Replay(t.Context(), filepath.Join(dir, world+".rec"), "", host.ReplayOptions{Options: options})
			if err != nil || replayed.Difference != nil {
				t.Errorf("the replay of %s gave %+v, %v", world, replayed, err)
			}
		}

		alone, err := host.Open(mods, options)
		testkit.Must(t, err)
		defer alone.Close()
		server := httptest.NewServer(alone.Handler())
		defer server.Close()
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() { alone.Run(ctx) })
		cy := talk(t, server.URL, "Cy")
		cy.say("/go arena")
		cy.hear("You cannot go to arena now.")
	})
}
