//go:build unix

package main

import (
	"context"
	"os"
	"regexp"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/netsync/client"
)

func TestTwoCommandsMakeAClusterAndDrainingMovesAClient(t *testing.T) {
	urlAfter := func(p *process, text, scheme string) string {
		return regexp.MustCompile(scheme + `://[0-9.:]+`).FindString(p.await(text, "\n"))
	}
	first, second := t.TempDir(), t.TempDir()
	for _, dir := range []string{first, second} {
		save(t, dir, "mods/empty/manifest.json", manifest("empty", `"Description": "Nothing"`))
	}
	lobby := start(t, first, "run", "mods", "--json", "--listen", "127.0.0.1:0", "--world", "lobby", "--world", "hall", "--nats-embed", "--nats-listen", "127.0.0.1:0")
	broker := urlAfter(lobby, "NATS is listening", "nats")
	lobby.await("running")
	arena := start(t, second, "run", "mods", "--json", "--listen", "127.0.0.1:0", "--world", "arena", "--nats", broker, "--drain-to", "hall")

	ctx, cancel := context.WithTimeout(t.Context(), giveUp)
	defer cancel()
	c, err := client.Dial(ctx, urlAfter(arena, "listening", "ws"), client.Options{Name: "Ada", SkipTerrain: true})
	testkit.Must(t, err)
	defer c.Close()
	followed := make(chan error)
	go func() {
		var err error
		for err == nil && c.World != "hall" {
			err = c.Next(ctx)
		}
		followed <- err
	}()
	arena.finish(os.Interrupt, 0)
	testkit.Must(t, <-followed)
	worlds := lobby.finish(os.Interrupt, 0)["Worlds"].(map[string]any)
	if entities := worlds["hall"].(map[string]any)["Entities"]; entities != 1.0 {
		t.Errorf("the hall has %v entities", entities)
	}
}
