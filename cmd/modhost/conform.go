package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/conformance/suite"
	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/sandbox"
)

const maxWasmBytes = 64 << 20

type conformCommand struct {
	Wasm   string `arg:"" help:"An SDK's build of the conformance mod: a Wasm file, or a mod's folder."`
	Engine string `placeholder:"wazero|wasmtime" predictor:"engine" help:"Run on this engine only. The default is each that this build has."`
}

func (k *conformCommand) Run(c *console) error {
	engines, err := enginesToCompare(k.Engine)
	if err != nil {
		return err
	}
	wasm, err := k.read()
	if err != nil {
		return err
	}
	c.begin("running the suite")
	report, err := suite.Run(wasm, engines, sandbox.DefaultCacheDir())
	if err != nil {
		return err
	}
	c.setResult(report)
	fmt.Fprint(c.out, report)
	if report.Failed > 0 {
		return errFailed
	}
	return nil
}

func (k *conformCommand) read() ([]byte, error) {
	if checkFolder(k.Wasm) != nil {
		wasm, err := jsonc.ReadBytes(os.DirFS(filepath.Dir(k.Wasm)), filepath.Base(k.Wasm), maxWasmBytes)
		if err != nil {
			return nil, wrongCallf("cannot read %s: %w", k.Wasm, err)
		}
		return wasm, nil
	}
	// The suite has its own manifest, so only the way to the Wasm matters in this one.
	mods, _ := pack.Find(k.Wasm, pack.Options{}, &problem.List{})
	for _, mod := range mods {
		if mod.Dir == filepath.Clean(k.Wasm) && mod.Manifest.Wasm != "" {
			var problems problem.List
			wasm := mod.ReadWasm(&problems)
			return wasm, problems.Err()
		}
	}
	return nil, wrongCallf("%s has no manifest that names a Wasm file; name the file itself", k.Wasm)
}

// enginesToCompare returns the named engine, or else all that this build has, the default first.
func enginesToCompare(name string) ([]host.Engine, error) {
	first, err := chooseEngine(name)
	if err != nil || name != "" || first.Name() == host.Wazero().Name() {
		return []host.Engine{first}, err
	}
	return []host.Engine{first, host.Wazero()}, nil
}
