package main

import (
	"os"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/host/wasmtime"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/sandbox"
)

const maxWorkers = 1024

// worldFlags is embedded in every command that runs mods.
type worldFlags struct {
	Dir string `arg:"" help:"A mods directory, or one mod."`
	engineFlags
}

type engineFlags struct {
	Engine  string  `placeholder:"wazero|wasmtime" predictor:"engine" help:"What runs the mods. The default is wasmtime if this build has it."`
	Seed    *uint64 `placeholder:"N" help:"Decides all randomness. The default is 0, but a random one under run. A saved world keeps its own."`
	Workers int     `placeholder:"N" help:"How many systems may run at once. The default is one for each core."`
	Config  string  `placeholder:"FILE" help:"The tick rate, limits and mods' settings. The default is modhost.json in DIR."`
}

// options checks the flags and DIR, and returns options with Engine, Logger and CacheDir filled in.
func (f *worldFlags) options(c *console) (host.Options, error) {
	if err := checkFolder(f.Dir); err != nil {
		return host.Options{}, err
	}
	return f.engineFlags.options(c)
}

func (f *engineFlags) options(c *console) (host.Options, error) {
	options := host.Options{Workers: f.Workers, ConfigFile: f.Config, Logger: c.log, CacheDir: sandbox.DefaultCacheDir()}
	if f.Seed != nil {
		options.Seed = *f.Seed
	}
	if f.Workers < 0 || f.Workers > maxWorkers {
		return options, wrongCallf("--workers must be from 1 to %d", maxWorkers)
	}
	if f.Config != "" {
		if _, err := os.Stat(f.Config); err != nil {
			return options, wrongCallf("--config: cannot open %s: %w", f.Config, jsonc.Cause(err))
		}
	}
	var err error
	options.Engine, err = chooseEngine(f.Engine)
	return options, err
}

// open loads the world that the flags describe, which keeps its save and its fault files in folders, unless those are "".
func (f *worldFlags) open(c *console, save, faults string) (*host.Host, error) {
	options, err := f.options(c)
	if err != nil {
		return nil, err
	}
	options.Save, options.FaultDir = save, faults
	c.begin("loading")
	return host.Open(f.Dir, options)
}

func chooseEngine(name string) (host.Engine, error) {
	switch name {
	case "wazero":
		return host.Wazero(), nil
	case "", "wasmtime":
		engine, err := wasmtime.New()
		if err == nil {
			return engine, nil
		}
		if name == "" {
			return host.Wazero(), nil
		}
		return nil, wrongCallf("--engine: %w", err)
	}
	return nil, wrongCallf("--engine must be wazero or wasmtime, not %q", name)
}

func checkFolder(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return wrongCallf("cannot open the folder %q: %w", dir, jsonc.Cause(err))
	}
	if !info.IsDir() && !pack.IsZip(dir) {
		return wrongCallf("%s is a file; name a mod's folder, or a folder of mods", dir)
	}
	return nil
}
