package sdktest

import (
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// scratch holds the built mods, and the cache of compiled code.
var scratch string

func TestMain(m *testing.M) {
	modtest.Main(m, &scratch, "testdata/owner", "testdata/guest", "testdata/broken", "../../../examples/go")
}

func built(name string) string { return filepath.Join(scratch, "mods", name) }

func cacheDir() string { return filepath.Join(scratch, "cache") }

// run plays one mod with its dependencies, under a configuration with these keys.
func run(t *testing.T, name, config string, options host.Options, ticks int) (*host.Host, map[string][]string) {
	t.Helper()
	options.CacheDir, options.ConfigFile = cacheDir(), modtest.Config(t, config)
	g := modtest.Play(t, built(name), options, ticks)
	return g.Host, g.Topics(": ")
}
