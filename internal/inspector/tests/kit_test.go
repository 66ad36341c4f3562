// These tests of package inspector are kept apart, or `go mod tidy` would make embedders fetch the engines and browser drivers that they use.
package tests_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/inspector"
	"github.com/modhost/modhost/internal/operator"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/netsync/client"
)

var scratch string

func TestMain(m *testing.M) { modtest.Main(m, &scratch, "../testdata/storm") }

func stormMods() string { return filepath.Join(scratch, "mods") }

// server is a host on loopback, under a path prefix. It ticks only when it is told to, until run is called.
type server struct {
	*host.Host
	inspector.Client
	t    *testing.T
	root string
}

func quiet(options host.Options) host.Options {
	options.Logger, options.CacheDir = slog.New(slog.DiscardHandler), filepath.Join(scratch, "code")
	return options
}

func serve(t *testing.T, mods string, options host.Options) *server {
	h, err := host.Open(mods, quiet(options))
	testkit.Must(t, err)
	listening := httptest.NewServer(http.StripPrefix("/worlds/one", h.Handler()))
	t.Cleanup(listening.Close)
	t.Cleanup(h.Close)
	root := listening.URL + "/worlds/one"
	return &server{h, inspector.Client{URL: root + inspector.Path, Secret: h.InspectorSecret()}, t, root}
}

func (s *server) run() *server {
	runUntilCleanup(s.t, s.Host)
	return s
}

func runUntilCleanup(t testing.TB, h *host.Host) {
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { h.Run(ctx) })
	t.Cleanup(func() {
		stop()
		running.Wait()
	})
}

// ask makes a call that must succeed. The request is JSON.
func ask[Answer any](s *server, call, request string) (answer Answer) {
	s.t.Helper()
	if err := s.Call(s.t.Context(), call, json.RawMessage(request), &answer); err != nil {
		s.t.Fatalf("%s %s: %v", call, request, err)
	}
	return answer
}

// do returns the entity that was spawned, if any was.
func (s *server) do(call, request string) string {
	s.t.Helper()
	return ask[operator.Outcome](s, call, request).Entity
}

func (s *server) status() inspector.Status { return ask[inspector.Status](s, "status", "{}") }

func (s *server) field(entity, component, field string) string {
	for _, c := range ask[inspector.Entity](s, "show", `{"Entity": "`+entity+`"}`).Components {
		for _, f := range c.Fields {
			if strings.HasSuffix(c.Name, component) && f.Name == field {
				return f.Value
			}
		}
	}
	return "absent"
}

func (s *server) join(name string) *client.Client {
	c, err := client.Dial(s.t.Context(), "ws"+strings.TrimPrefix(s.root, "http")+"/", client.Options{Name: name, SkipTerrain: true})
	testkit.Must(s.t, err)
	return c
}

// watch joins, and reads until the test ends.
func (s *server) watch(name string) {
	c := s.join(name)
	go func() {
		for c.Next(s.t.Context()) == nil {
		}
	}()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatal("it never came about that " + what)
		}
	}
}
