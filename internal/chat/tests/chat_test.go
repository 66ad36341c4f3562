package tests_test

import (
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/game"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/scenario"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/schema"
)

func TestTheBankPassesItsScenarios(t *testing.T) {
	engines.Each(t, func(t *testing.T, engine sandbox.Engine) {
		options := scenario.Options{Game: game.Options{Engine: engine, Logger: slog.New(slog.DiscardHandler), CacheDir: filepath.Join(scratch, "cache")}}
		if all := engines.All(); !testing.Short() && engine.Name() == all[len(all)-1].Name() {
			options.Engines = []sandbox.Engine{engine}
		}
		report, err := scenario.Run(mods(), options)
		if testkit.Must(t, err); report.Failed > 0 || report.Passed < 4 {
			t.Error(report)
		}
		for _, usage := range report.Budgets {
			if len(usage.Notes) > 0 {
				t.Errorf("the default run should reach every handler: %q", usage.Notes)
			}
		}
	})
}

func TestChatReachesEveryoneAndCommandsNobodyElse(t *testing.T) {
	s := serve(t, mods(), "", "")
	ann, bob := s.join("Ann"), s.join("Bob")
	ann.send("hello\nthere", " \u202e/login hunter2", "/list", "\x1b")
	if got := bob.send("hi"); got != "Ann hello there\nBob hi" {
		t.Errorf("Bob was shown %q", got)
	}
	ann.expect("/pat Bob 1", "There is no command /pat. Type /help for a list.\nDid you mean /pay?")
	ann.expect("/pay Bobb 1", "Did you mean Bob?\nUsage: /pay <player> <amount> [note...]")
	if got, want := ann.send("/help"), "/bank gift - Collects your daily gift\n/help [command...] - Lists your commands, or explains one\n"+
		"/list - Lists the players who are online\n/pay <player> <amount> [note...] - Gives a player some of your coins"; got != want {
		t.Errorf("a new player's help is %q", got)
	}
}

func TestAFloodIsCutShort(t *testing.T) {
	s := serve(t, t.TempDir(), "", `"LinesPerSecond": 0.001`)
	ann := s.join("Ann")
	lines := ann.send(slices.Repeat([]string{"spam"}, 3*burst)...)
	if strings.Count(lines, "Ann spam") != burst || strings.Count(lines, "too fast") != 1 {
		t.Errorf("got %q", lines)
	}
	if lines := s.join("Ann").send("spam"); lines != "" {
		t.Errorf("a new connection got round the limit: %q", lines)
	}
	s.join("Bob").expect("hi", "Bob hi")
}

func TestRepliesFillEveryKindOfParameter(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "manifest.json"), `{"Group": "test", "Name": "words", "Version": "1.0.0"}`)
	testkit.Write(t, filepath.Join(dir, "Server/Languages/en-US/names.lang"), "Burn = Fire")
	testkit.Write(t, filepath.Join(dir, "Server/Languages/en-US/words.lang"),
		"all = {Player2}|{asset}|{asset2}|{count4}|{number}|{at}|{text}|{other}\\nsecond\nlong = "+strings.Repeat("{text} ", 1000))
	testkit.Write(t, filepath.Join(dir, "Server/Commands/show.json"), `{"Event": "Show"}`)
	type show struct{ Phrase abi.PhraseID }
	g := modtest.Play(t, dir, host.Options{Setup: func(h *host.Host) error {
		event := ecs.NewEvent[show](h.World(), "Show")
		return h.World().AddSystem(ecs.System{Name: "show", On: ecs.Handle(event), Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				h.Reply(t, abi.Reply{
					Phrase: event.In(chunk)[0].Phrase, Player2: 0xabc, Asset: schema.AssetOf("Burn"), Asset2: abi.Asset(host.Phrase("server.effects.stun")),
					Count4: -1 << 63, Number: 1234.567, At: abi.BlockPos{X: 1000, Y: -2}, Text: schema.TextOf[[256]byte]("a\n{at}" + strings.Repeat("é", 50)),
				})
				h.Reply(t, abi.Reply{ToPlayer: 7, Text: schema.TextOf[[256]byte]("for one who is offline")})
			}
		}})
	}}, 1)
	replies, err := g.Command("show words.ALL")
	want := []string{"#0000000000000abc|Fire|Stunned|-9,223,372,036,854,775,808|1,234.57|1000, -2, 0|a {at}" + strings.Repeat("é", 50) + "|{other}", "second"}
	if err != nil || !slices.Equal(replies, want) {
		t.Errorf("got %q, %v", replies, err)
	}
	if replies, _ := g.Command("show words.long"); len(replies) < 8 || len(strings.Join(replies, "")) > 2048 {
		t.Errorf("a long reply came as %d lines", len(replies))
	}
	if _, err := g.Command("show words.none"); err == nil {
		t.Error("a phrase that does not exist got through")
	}
}

func TestTheClockIsVirtualUntilTheWorldRuns(t *testing.T) {
	dir, save := t.TempDir(), filepath.Join(t.TempDir(), "world")
	g := modtest.Play(t, dir, host.Options{}, 45)
	if got := g.WallClock().Format(time.RFC3339Nano); got != "2024-01-01T00:00:01.5Z" {
		t.Errorf("after 45 ticks it is %s", got)
	}
	began, s := time.Now().Truncate(time.Millisecond), serve(t, dir, save, "")
	s.join("Ann")
	s.stop()
	last := s.WallClock()
	if last.Before(began) || last.After(time.Now()) {
		t.Errorf("a running world's clock said %v at %v", last, began)
	}
	if g := modtest.Play(t, dir, host.Options{Save: save, ConfigFile: modtest.Config(t, `"TickRate": 200`)}, 1); g.WallClock().Sub(last) != 5*time.Millisecond {
		t.Errorf("saved at %v, and a tick later it is %v", last, g.WallClock())
	}
}
