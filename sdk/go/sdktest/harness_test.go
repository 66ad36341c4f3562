package sdktest

import (
	"context"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit/gomods"
)

// built holds the built mods, and the cache of compiled code.
var built string

func TestMain(m *testing.M) {
	var err error
	if built, err = os.MkdirTemp("", "sdktest"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(built)
	if err := gomods.Build(filepath.Join(built, "mods"), "testdata/owner", "testdata/guest", "testdata/broken", "../../../examples/go"); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// transcript gathers the log's lines by the topic before their first colon.
type transcript struct {
	sync.Mutex
	topics map[string][]string
}

func (r *transcript) Enabled(context.Context, slog.Level) bool { return true }
func (r *transcript) WithAttrs([]slog.Attr) slog.Handler       { return r }
func (r *transcript) WithGroup(string) slog.Handler            { return r }

func (r *transcript) Handle(_ context.Context, record slog.Record) error {
	r.Lock()
	defer r.Unlock()
	topic, rest, _ := strings.Cut(record.Message, ": ")
	r.topics[topic] = append(r.topics[topic], rest)
	return nil
}

// open loads one mod with its dependencies, under a configuration with these keys.
func open(t *testing.T, name, config string, options host.Options) (*host.Host, *transcript, error) {
	t.Helper()
	lines := &transcript{topics: map[string][]string{}}
	options.Logger, options.CacheDir = slog.New(lines), filepath.Join(built, "cache")
	options.ConfigFile = filepath.Join(t.TempDir(), "modhost.json")
	if err := os.WriteFile(options.ConfigFile, []byte("{"+config+"}"), 0o600); err != nil {
		t.Fatal(err)
	}
	h, err := host.Open(filepath.Join(built, "mods", name), options)
	if err == nil {
		t.Cleanup(h.Close)
	}
	return h, lines, err
}

func run(t *testing.T, name, config string, options host.Options, ticks int) (*host.Host, map[string][]string) {
	t.Helper()
	h, lines, err := open(t, name, config, options)
	if err != nil {
		t.Fatal(err)
	}
	for range ticks {
		h.Step()
	}
	return h, lines.topics
}
