package sandbox

import (
	"errors"
	"fmt"
	"strings"

	"github.com/modhost/modhost/internal/meter"
)

// A binding serves one of a module's imports.
type binding func(in *Instance, args []uint32) (uint32, error)

// link checks that a module and the Config fit each other.
func (r *Runtime) link(outline meter.Outline) (*Module, error) {
	if err := r.checkKind(&outline); err != nil {
		return nil, err
	}
	m := &Module{runtime: r, outline: outline}
	for _, imp := range outline.Imports {
		bound, err := r.bind(imp)
		if err != nil {
			return nil, err
		}
		m.imports = append(m.imports, bound)
	}
	for _, name := range r.config.Entries {
		switch export, ok := outline.Export(name); {
		case !ok || export.Kind != meter.Function:
			return nil, fmt.Errorf("the module exports no function %q; build it with the SDK", name)
		case export.Type != meter.EntryType:
			return nil, fmt.Errorf("the export %q has type %v; declare it as %v", name, export.Type, meter.EntryType)
		}
	}
	if needed := outline.MemoryPages * pageBytes; needed > r.config.MemoryBytes {
		return nil, fmt.Errorf("the module starts with %s of memory, and the limit is %s; shrink its static data or stack, or raise the limit",
			size(needed), size(r.config.MemoryBytes))
	}
	if outline.TableElements > maxTableElements {
		return nil, fmt.Errorf("the module starts with %d table elements, and the limit is %d; declare smaller tables",
			outline.TableElements, maxTableElements)
	}
	return m, nil
}

// checkKind refuses a module that was not built as a mod for this host.
func (r *Runtime) checkKind(outline *meter.Outline) error {
	_, command := outline.Export("_start")
	if _, reactor := outline.Export(meter.Initializer); command && !reactor {
		return errors.New("the module is a command, which exports _start; build a reactor: " +
			"-buildmode=c-shared in Go, a cdylib in Rust, -mexec-model=reactor in C and Zig")
	}
	if r.config.CheckExports == nil {
		return nil
	}
	names := make([]string, len(outline.Exports))
	for i, export := range outline.Exports {
		names[i] = export.Name
	}
	return r.config.CheckExports(names)
}

func (r *Runtime) bind(imp meter.Import) (binding, error) {
	name := fmt.Sprintf("%.100q", imp.Module+"."+imp.Name)
	if imp.Kind != meter.Function {
		return nil, fmt.Errorf("the module imports the %v %s, but only functions can be imported; link it to define its own", imp.Kind, name)
	}
	bound, typ := r.supply(imp.Module, imp.Name)
	if bound == nil {
		return nil, fmt.Errorf("unknown import %s; a mod can import only the host's functions and WASI preview 1, "+
			"so remove the code that needs it, or upgrade the host", name)
	}
	if imp.Type != typ {
		return nil, fmt.Errorf("the import %s has type %v; declare it as %v", name, imp.Type, typ)
	}
	return bound, nil
}

func (r *Runtime) supply(module, name string) (binding, meter.Signature) {
	for index, imp := range r.config.Imports {
		if imp.Module == module && imp.Name == name {
			call := func(in *Instance, args []uint32) (uint32, error) {
				return in.host.Call(in, index, args[:imp.Params])
			}
			return call, meter.Signature{Params: strings.Repeat(meter.I32, imp.Params), Results: strings.Repeat(meter.I32, imp.Results)}
		}
	}
	if module == wasiModule {
		return supplyWASI(name)
	}
	return nil, meter.Signature{}
}
