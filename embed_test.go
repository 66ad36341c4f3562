package modhost_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost"
)

func TestSourcesHoldTheGoSDKWithoutItsTests(t *testing.T) {
	for _, pattern := range []string{"schema/*.go", "sdk/go/mod/*.go", "examples/go/*.go"} {
		want, _ := fs.Glob(os.DirFS("."), pattern)
		want = slices.DeleteFunc(want, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
		if got, _ := fs.Glob(modhost.Sources, pattern); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("embed.go embeds %v, but the package is %v", got, want)
		}
	}
}
