package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/modhost/modhost/abi"
	store "github.com/modhost/modhost/internal/save"
)

// version and commit are set by a release's linker flags. Other builds have what Go recorded.
var version, commit string

type versionFlag bool

// BeforeReset is called by the parser, before it finds that the call lacks a command.
func (versionFlag) BeforeReset(c *console, parser *kong.Kong) error {
	v := thisBuild()
	engines, err := enginesToCompare("")
	if err != nil {
		return err
	}
	for _, engine := range engines {
		v.Engines = append(v.Engines, engine.Name())
	}
	c.setResult(v)
	fmt.Fprintf(c.out, "modhost %s\n%sABI          %d\nSave format  %d\nEngines      %s\nBuilt with   %s for %s\n",
		v.Version, when(v.Commit != "", "Commit       "+v.Commit+"\n"), v.ABI, v.SaveFormat, strings.Join(v.Engines, ", "), v.Go, v.Platform)
	parser.Exit(0)
	return nil
}

type buildFacts struct {
	Version, Commit string
	ABI, SaveFormat int
	Engines         []string
	Go, Platform    string
}

func thisBuild() buildFacts {
	v := buildFacts{Version: version, Commit: commit, ABI: abi.Version, SaveFormat: store.Format, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		v.Version = cmp.Or(v.Version, info.Main.Version)
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				v.Commit = cmp.Or(v.Commit, setting.Value)
			}
		}
	}
	v.Version = cmp.Or(v.Version, "(devel)")
	return v
}
