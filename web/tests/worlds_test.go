package tests_test

import (
	"context"
	"log/slog"
	"net"
	"path/filepath"
	"sync"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/browser"
	"github.com/modhost/modhost/internal/transfer"
)

func serveWorld(t *testing.T, name string, backbone host.Backbone) (*host.Worlds, *server) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	mods := t.TempDir()
	testkit.Write(t, filepath.Join(mods, "modhost.json"), `{"ViewRadius": 1}`)
	testkit.Write(t, filepath.Join(mods, "empty/manifest.json"), `{"Group": "test", "Name": "empty", "Version": "1.0.0"}`)
	worlds, err := host.OpenWorlds(t.Context(), []host.NamedWorld{{Name: name, Dir: mods, Options: host.Options{Logger: slog.New(slog.DiscardHandler)}}},
		host.WorldsOptions{Save: t.TempDir(), Backbone: backbone, URL: "ws://" + listener.Addr().String()})
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { _ = worlds.Run(ctx) })
	running.Go(func() { _ = worlds.Serve(ctx, listener) })
	t.Cleanup(func() {
		cancel()
		running.Wait()
		testkit.Must(t, worlds.Close())
	})
	return worlds, &server{Host: worlds.Host(name), t: t, address: listener.Addr().String()}
}

func TestThePageFollowsItsPlayerToAnotherHost(t *testing.T) {
	b := browser.Start(t)
	records, err := transfer.OpenLocal(filepath.Join(t.TempDir(), "records"))
	testkit.Must(t, err)
	t.Cleanup(func() { records.Close() })
	worlds, east := serveWorld(t, "east", records)
	_, west := serveWorld(t, "west", records)
	page := east.join(b, "Ada", browser.Laptop)
	page.Wait(`!document.getElementById("hud").hidden`)
	var ada host.Player
	east.Between(func() { ada, _ = east.FindPlayer("Ada") })

	testkit.Must(t, worlds.Transfer(t.Context(), ada.PlayerID(), "east", "west", ""))
	page.Wait(`document.getElementById("waiting-detail").textContent.includes("west") && !document.getElementById("hud").hidden`)
	west.Between(func() {
		if online := west.Players(); len(online) != 1 || online[0].ID != ada.ID {
			t.Errorf("the west has %v", online)
		}
	})
}
