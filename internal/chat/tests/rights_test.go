package tests_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/netsync/wire"
)

func TestABanIsSavedWithoutWaitingForTheInterval(t *testing.T) {
	dir, save := t.TempDir(), filepath.Join(t.TempDir(), "world")
	config := modtest.Config(t, `"SaveSeconds": 86400, "ViewRadius": 1, "SpawnRadius": 1`)
	g := modtest.Play(t, dir, host.Options{Save: save, ConfigFile: config}, 1)
	g.Connect(host.Identity{ID: "ann", Name: "Ann"}, wire.Raw, false)
	g.Step()
	_, err := g.Save()
	testkit.Must(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() { g.Run(ctx) })
	_, err = g.Command("ban Ann")
	testkit.Must(t, err)
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		afterCrash := modtest.Play(t, dir, host.Options{StartFrom: save, ConfigFile: config}, 0)
		bans, err := afterCrash.Command("bans")
		afterCrash.Close()
		if testkit.Must(t, err); strings.Contains(bans[0], "Ann") {
			return
		}
	}
	t.Error("the ban never reached the save")
}

func TestAReloadKeepsRightsAndTakesInCommandsAndRoles(t *testing.T) {
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(dir, os.DirFS(mods())))
	s := serve(t, dir, "", `"Roles": {"banker": ["bank.mint"]}`)
	ann := s.join("Ann")
	s.join("Bob")
	s.must("role grant Ann banker")
	s.must("ban Bob")

	forge := filepath.Join(dir, "bank/Server/Commands/forge.json")
	testkit.Write(t, forge, `{"Event": "Mnit", "Everyone": true}`)
	if s.Reload() == nil {
		t.Error("a command without an event was loaded")
	}
	ann.expect("/forge Ann 1", "There is no command /forge.")

	testkit.Write(t, forge, `{"Event": "Mint"}`)
	testkit.Must(t, s.Reload())
	ann.expect("/bank mint Ann 5", "5 new coins go to Ann.")
	ann.expect("/forge Ann 1", "You may not use /forge.")

	s.configure(`"Roles": {"banker": ["bank.forge"]}`)
	testkit.Must(t, s.Reload())
	ann.expect("/bank mint Ann 5", "You may not use /bank mint.")
	ann.expect("/forge Ann 2", "2 new coins go to Ann.")
	s.refuses("Bob", "Bob", "", "You are banned")
}

func TestACommandCannotBeRestrictedIfClientsMaySendItsEvent(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "manifest.json"), `{"Group": "test", "Name": "fun", "Version": "1.0.0"}`)
	testkit.Write(t, filepath.Join(dir, "Server/Commands/wave.json"), `{"Event": "Wave", "Everyone": true}`)
	for restricted, loads := range map[string]bool{"other.*": true, "fun.*": false} {
		_, err := modtest.Open(t, dir, host.Options{
			ConfigFile: modtest.Config(t, `"Chat": {"Restrict": ["`+restricted+`"]}`),
			Setup: func(h *host.Host) error {
				ecs.NewEvent[struct{ Hands uint8 }](h.World(), "Wave", ecs.FromClients)
				return nil
			},
		})
		if (err == nil) != loads || err != nil && !strings.Contains(err.Error(), "Restrict") {
			t.Errorf("with %s restricted: %v", restricted, err)
		}
	}
}
