package sandbox

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/modhost/modhost/internal/meter"
)

// Wazero returns the engine that needs no cgo.
func Wazero() Engine { return wazeroEngine{} }

type wazeroEngine struct{}

func (wazeroEngine) Name() string { return "wazero" }

// Each module has a runtime of its own, because a runtime has one cache folder
// and never forgets a function type.
type wazeroCode struct {
	runtime wazero.Runtime
	cache   wazero.CompilationCache
	module  wazero.CompiledModule
}

func (wazeroEngine) Compile(wasm []byte, dir string) (_ Code, err error) {
	ctx := context.Background()
	c := &wazeroCode{cache: wazero.NewCompilationCache()}
	if dir != "" {
		if c.cache, err = wazero.NewCompilationCacheWithDir(dir); err != nil {
			return nil, err
		}
	}
	c.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2).WithDebugInfoEnabled(false).WithCompilationCache(c.cache))

	const i32, i64 = api.ValueTypeI32, api.ValueTypeI64
	params := append([]api.ValueType{i32, i64, i32}, slices.Repeat([]api.ValueType{i32}, meter.HostArgs)...)
	call := api.GoFunc(func(ctx context.Context, words []uint64) { ctx.(*wazeroGuest).host(words) })
	_, err = c.runtime.NewHostModuleBuilder(meter.HostModule).NewFunctionBuilder().
		WithGoFunction(call, params, []api.ValueType{i32, i64}).Export(meter.HostFunction).Instantiate(ctx)
	if err == nil {
		err = c.compile(ctx, wasm)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// compile survives the panics with which wazero's compiler meets code it cannot
// handle. That rules out its parallel workers, whose panics would end the process.
func (c *wazeroCode) compile(ctx context.Context, wasm []byte) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the compiler panicked: %v", p)
		}
	}()
	c.module, err = c.runtime.CompileModule(ctx, wasm)
	return err
}

func (c *wazeroCode) Close() {
	_ = c.runtime.Close(context.Background())
	_ = c.cache.Close(context.Background())
}

// A wazeroGuest is also the context of its calls: that is how the import finds it.
type wazeroGuest struct {
	context.Context
	host   func([]uint64)
	module api.Module
	enter  api.Function
}

func (c *wazeroCode) Instantiate(host func([]uint64)) (Guest, error) {
	ctx := context.Background()
	module, err := c.runtime.InstantiateModule(ctx, c.module, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return nil, err
	}
	return &wazeroGuest{ctx, host, module, module.ExportedFunction(meter.EnterExport)}, nil
}

func (g *wazeroGuest) Enter(words *[3]uint64) *Crash {
	if err := g.enter.CallWithStack(g, words[:]); err != nil {
		return wazeroCrash(err.Error())
	}
	return nil
}

func (g *wazeroGuest) Memory() []byte {
	memory := g.module.Memory()
	data, _ := memory.Read(0, memory.Size())
	return data
}

func (g *wazeroGuest) Close() { _ = g.module.Close(g.Context) }

var wazeroCauses = map[string]Cause{
	"unreachable":                   CauseUnreachable,
	"out of bounds memory access":   CauseMemory,
	"invalid table access":          CauseTable,
	"indirect call type mismatch":   CauseSignature,
	"integer overflow":              CauseOverflow,
	"integer divide by zero":        CauseDivision,
	"invalid conversion to integer": CauseConversion,
	"stack overflow":                CauseStack,
}

// A metered module has no names, so no text of the guest's is in the message.
var wazeroFrame = regexp.MustCompile(`\n\t\.\$(\d+)\(`)

// wazeroCrash reads a trap's message, the only form in which wazero gives it.
func wazeroCrash(message string) *Crash {
	first, _, _ := strings.Cut(strings.TrimPrefix(message, "wasm error: "), "\n")
	cause, known := wazeroCauses[first]
	if !known {
		cause = Cause("trapped: " + first)
	}
	crash := &Crash{Cause: cause}
	for _, frame := range wazeroFrame.FindAllStringSubmatch(message, -1) {
		index, _ := strconv.ParseUint(frame[1], 10, 32)
		crash.Frames = append(crash.Frames, uint32(index))
	}
	return crash
}
