package modtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
)

// Game is a host whose log is kept. It closes when the test ends.
type Game struct {
	*host.Host
	t   testing.TB
	log bytes.Buffer
}

// Open is [host.Open]. Unless options say otherwise, compiled code is kept only for this test.
func Open(t testing.TB, dir string, options host.Options) (*Game, error) {
	g := &Game{t: t}
	options.Logger = slog.New(slog.NewJSONHandler(&g.log, nil))
	options.CacheDir = cmp.Or(options.CacheDir, t.TempDir())
	var err error
	if g.Host, err = host.Open(dir, options); err != nil {
		return nil, err
	}
	t.Cleanup(g.Close)
	return g, nil
}

// Play opens mods that must load, and runs some ticks.
func Play(t testing.TB, dir string, options host.Options, ticks int) *Game {
	t.Helper()
	g, err := Open(t, dir, options)
	testkit.Must(t, err)
	for range ticks {
		g.Step()
	}
	return g
}

// Config returns the path of a configuration file with these keys.
func Config(t testing.TB, keys string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "modhost.json")
	testkit.Write(t, file, "{"+keys+"}")
	return file
}

// Lines returns what the mods have logged.
func (g *Game) Lines() (lines []string) {
	for line := range bytes.Lines(g.log.Bytes()) {
		var r struct{ Msg, Mod string }
		testkit.Must(g.t, json.Unmarshal(line, &r))
		if r.Mod != "" {
			lines = append(lines, r.Msg)
		}
	}
	return lines
}

// Topics returns the rest of each of the mods' lines, by what stands before its first separator.
func (g *Game) Topics(separator string) map[string][]string {
	topics := map[string][]string{}
	for _, line := range g.Lines() {
		topic, rest, _ := strings.Cut(line, separator)
		topics[topic] = append(topics[topic], rest)
	}
	return topics
}
