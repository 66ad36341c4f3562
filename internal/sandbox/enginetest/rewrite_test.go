package enginetest

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"pgregory.net/rapid"

	"github.com/modhost/modhost/internal/meter"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/internal/testkit/wat"
)

// An original is a module as written, run by an interpreter with none of our code.
type original struct {
	module api.Module
	calls  []uint32
	close  func()
}

func runOriginal(wasm []byte) (*original, error) {
	ctx := context.Background()
	r := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter().WithMemoryLimitPages(1024))
	o := &original{close: func() { _ = r.Close(ctx) }}
	wasi_snapshot_preview1.MustInstantiate(ctx, r)
	must(r.NewHostModuleBuilder("test").
		NewFunctionBuilder().WithFunc(func(a uint32) uint32 { o.calls = append(o.calls, a); return a + 1 }).Export("ask").
		NewFunctionBuilder().WithFunc(func(a, b, c, d, e, f uint32) { o.calls = append(o.calls, a, b, c, d, e, f) }).Export("tell").
		Instantiate(ctx))
	var err error
	o.module, err = r.InstantiateWithConfig(ctx, wasm, wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize"))
	return o, err
}

func (o *original) run(arg uint32) (uint32, error) {
	results, err := o.module.ExportedFunction("run").Call(context.Background(), uint64(arg))
	if err != nil {
		return 0, err
	}
	return uint32(results[0]), nil
}

// recorder returns a host that notes every argument, as an original does.
func recorder(calls *[]uint32) *host {
	return &host{serve: func(_ *sandbox.Instance, _ int, args []uint32) (uint32, error) {
		*calls = append(*calls, args...)
		return args[0] + 1, nil
	}}
}

func TestRewriteKeepsWhatCompilersWrote(t *testing.T) {
	for language, source := range guests {
		t.Run(language, func(t *testing.T) {
			o := must(runOriginal(source(t)))
			defer o.close()
			for _, task := range []uint32{taskCompute, taskRecurse} {
				want := must(o.run(task))
				var fuel []int64
				for _, e := range engines.All() {
					got, used := call(t, instantiate(t, guest(t, e, language), &host{}), task)
					if fuel = append(fuel, used); got != want || got == 0 || used != fuel[0] {
						t.Errorf("%s, task %d: got %d, want %d; fuel %v", e.Name(), task, got, want, fuel)
					}
				}
			}
		})
	}
}

func TestRewriteKeepsGeneratedPrograms(t *testing.T) {
	var runtimes []*sandbox.Runtime
	for _, e := range engines.All() {
		runtimes = append(runtimes, newRuntime(t, e, config()))
	}
	var finished, trapped int
	rapid.Check(t, func(rt *rapid.T) {
		source := program(rt)
		wasm := wat.Compile(t, source)
		o := must(runOriginal(wasm))
		defer o.close()
		calls := make([][]uint32, len(runtimes))
		var instances []*sandbox.Instance
		for i, r := range runtimes {
			m := must(r.Load(wasm))
			defer m.Close()
			instances = append(instances, must(m.Instantiate(recorder(&calls[i]), 1, plenty)))
			defer instances[i].Close()
		}
		for arg := range uint32(16) {
			want, wantErr := o.run(arg * 17)
			memory, _ := o.module.Memory().Read(0, o.module.Memory().Size())
			leastFuel := stepFuel * min(int64(o.module.ExportedGlobal("steps").Get()), 3000)
			for i, in := range instances {
				got, left, err := in.Call(0, arg*17, plenty)
				switch {
				case got != want || (err == nil) != (wantErr == nil):
					rt.Fatalf("got %d, %v; want %d, %v\n%s", got, err, want, wantErr, source)
				case !slices.Equal(calls[i], o.calls):
					rt.Fatalf("the host saw other calls\n%s", source)
				case left != instances[0].FuelLeft():
					rt.Fatalf("the engines used different fuel\n%s", source)
				case err != nil && strings.Contains(wantErr.Error(), "memory access") != (err.Error() == string(sandbox.CauseMemory)):
					rt.Fatalf("got %v, want %v\n%s", err, wantErr, source)
				case err == nil && !bytes.Equal(in.Memory(), memory):
					rt.Fatalf("memory differs\n%s", source)
				case err == nil && plenty.Fuel-left < leastFuel:
					rt.Fatalf("used %d fuel for at least %d instructions\n%s", plenty.Fuel-left, leastFuel, source)
				}
			}
			if wantErr != nil {
				trapped++
				return
			}
			finished++
		}
	})
	if t.Logf("%d calls finished, %d trapped", finished, trapped); trapped == 0 || finished < 5*trapped {
		t.Error("the programs should mostly finish, and sometimes trap")
	}
}

// Neighbouring accesses share a bounds check, which must fail exactly when one of theirs would.
func TestAccessesAtTheEdgeOfMemory(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		for _, offsets := range [][2]int32{{0, 8}, {8, 0}, {-8, 0}, {0, -8}, {8, 16}} {
			m := load(t, e, module(t, "(memory 1)", fmt.Sprintf(`(i32.add
				(i32.load (i32.add (local.get $arg) (i32.const %d)))
				(i32.load offset=2 (i32.add (local.get $arg) (i32.const %d))))`, offsets[0], offsets[1])))
			for _, edge := range []int32{0, 1 << 16} {
				for p := edge - 24; p < edge+10; p++ {
					fits := uint32(p+offsets[0]) <= 1<<16-4 && uint32(p+offsets[1]) <= 1<<16-6
					if _, _, err := instantiate(t, m, &host{}).Call(0, uint32(p), plenty); (err == nil) != fits {
						t.Errorf("%d + %v: %v", p, offsets, err)
					}
				}
			}
		}
	})
}

// FuzzLoad holds that any bytes are refused or else run alike on every engine
// and, if they finish, as the original does.
func FuzzLoad(f *testing.F) {
	for seed := range 6 {
		f.Add(withoutCustomSections(wat.Compile(f, rapid.Custom(program).Example(seed))))
	}
	f.Add(module(f, importAsk, askRepeatedly))
	f.Fuzz(func(t *testing.T, wasm []byte) {
		parsed, err := meter.Parse(wasm)
		if err != nil {
			return
		}
		var outcomes []string
		for _, e := range engines.All() {
			result, left, err := runOnce(t, e, wasm)
			var fault *sandbox.Fault
			switch {
			case errors.As(err, &fault):
				outcomes = append(outcomes, string(fault.Reason))
			case err != nil:
				return // wasmtime's validation is stricter in places
			default:
				outcomes = append(outcomes, fmt.Sprint(result, left))
				if slices.ContainsFunc(parsed.Imports, func(imp meter.Import) bool { return imp.Module != "test" }) {
					break // the original has another WASI
				}
				o, err := runOriginal(withoutCustomSections(wasm))
				defer o.close()
				if err != nil {
					t.Fatalf("only the original fails to start: %v", err)
				}
				if want, err := o.run(5); err != nil || result != want {
					t.Fatalf("%s gave %d, and the original %d, %v", e.Name(), result, want, err)
				}
			}
		}
		if len(slices.Compact(outcomes)) > 1 {
			t.Fatalf("the engines disagree: %q", outcomes)
		}
	})
}

// withoutCustomSections drops what the sandbox ignores, but wazero would find damaged.
func withoutCustomSections(wasm []byte) []byte {
	bare := slices.Clone(wasm[:8])
	for rest := wasm[8:]; len(rest) > 0; {
		size, n := binary.Uvarint(rest[1:])
		end := 1 + n + int(size)
		if rest[0] != 0 {
			bare = append(bare, rest[:end]...)
		}
		rest = rest[end:]
	}
	return bare
}

func runOnce(t *testing.T, e sandbox.Engine, wasm []byte) (uint32, int64, error) {
	budget := sandbox.Budget{Fuel: 5_000_000}
	m, err := newRuntime(t, e, config()).Load(wasm)
	if err != nil {
		return 0, 0, err
	}
	in, err := m.Instantiate(&host{}, 1, budget)
	if err != nil {
		return 0, 0, err
	}
	defer in.Close()
	return in.Call(0, 5, budget)
}
