package enginetest

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit/engines"
)

// wasiCall returns the import of a WASI function and a call to it. An int64 is passed as an i64.
func wasiCall(name string, args ...any) (declaration, call string) {
	var params string
	for _, arg := range args {
		typ := "i32"
		if _, wide := arg.(int64); wide {
			typ = "i64"
		}
		params, call = params+" "+typ, call+fmt.Sprintf(" (%s.const %d)", typ, arg)
	}
	return fmt.Sprintf(`(import "wasi_snapshot_preview1" %q (func $wasi (param%s) (result i32))) (memory 1)`, name, params), "(call $wasi" + call + ")"
}

// wazero's own WASI is the reference for names and types.
func TestAllOfPreview1Links(t *testing.T) {
	ctx := context.Background()
	r := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer r.Close(ctx)
	spell := func(types []api.ValueType) (text string) {
		for _, typ := range types {
			text += " " + api.ValueTypeName(typ)
		}
		return text
	}
	var imports string
	for name, f := range must(wasi_snapshot_preview1.NewBuilder(r).Compile(ctx)).ExportedFunctions() {
		imports += fmt.Sprintf(`(import "wasi_snapshot_preview1" %q (func (param%s) (result%s)))`, name, spell(f.ParamTypes()), spell(f.ResultTypes()))
	}
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		instantiate(t, load(t, e, module(t, imports, "(i32.const 0)")), &host{})
	})
}

func TestWASIAnswers(t *testing.T) {
	const ok, badFile, invalid, notSupported, wild = 0, 8, 28, 58, 1000
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		for _, c := range []struct {
			name string
			args []any
			want uint32
		}{
			{"fd_write", []any{1, 0, 0, 0}, ok},
			{"fd_write", []any{3, 0, 0, 0}, badFile},
			{"fd_read", []any{0, 0, 0, 0}, ok},
			{"fd_prestat_get", []any{3, 0}, badFile},
			{"fd_seek", []any{1, int64(0), 0, 0}, notSupported},
			{"path_open", []any{3, 0, 0, 0, 0, int64(0), int64(0), 0, 0}, badFile},
			{"sock_accept", []any{3, 0, 0}, badFile},
			{"poll_oneoff", []any{0, 0, 0, 0}, invalid},
			{"poll_oneoff", []any{100, 200, 1, 300}, ok},
			{"fd_write", []any{1, 65532, 1, 0}, wild},
			{"fd_write", []any{1, 0, 1 << 29, 0}, wild},
			{"fd_write", []any{1, 8, 1, 0}, wild}, // the buffer described at 8 wraps around
			{"fd_write", []any{1, 0, 0, 65533}, wild},
			{"fd_read", []any{0, 0, 0, -1}, wild},
			{"fd_fdstat_get", []any{1, 65520}, wild},
			{"random_get", []any{1, -1}, wild},
			{"clock_time_get", []any{0, int64(0), 65529}, wild},
			{"clock_res_get", []any{0, -8}, wild},
			{"args_sizes_get", []any{0, -1}, wild},
			{"environ_sizes_get", []any{-1, 0}, wild},
			{"poll_oneoff", []any{100, 200, -1, 300}, wild},
			{"poll_oneoff", []any{100, 65530, 1, 300}, wild},
			{"poll_oneoff", []any{100, 200, 1, -2}, wild},
		} {
			t.Run(fmt.Sprint(c.name, c.args), func(t *testing.T) {
				declaration, run := wasiCall(c.name, c.args...)
				m := load(t, e, module(t, declaration+`(data (i32.const 8) "\ff\ff\ff\ff\02")`, run))
				got, _, err := instantiate(t, m, &host{}).Call(0, 0, plenty)
				if c.want == wild {
					wantFault(t, err, sandbox.Trap, "gave WASI a pointer out of bounds")
				} else if got != c.want || err != nil {
					t.Errorf("got %d, %v; want %d", got, err, c.want)
				}
			})
		}
	})
}

// printer makes a guest whose run writes what it is told to, wrapped by around.
func printer(t *testing.T, e sandbox.Engine, h *host, text string, around func(string) string) *sandbox.Instance {
	declaration, write := wasiCall("fd_write", 2, 0, 2, 16)
	in := instantiate(t, load(t, e, module(t, declaration, around(write))), h)
	half := uint32(len(text) / 2)
	for i, word := range []uint32{32, half, 32 + half, uint32(len(text)) - half} {
		binary.LittleEndian.PutUint32(in.Memory()[4*i:], word)
	}
	copy(in.Memory()[32:], text)
	return in
}

func TestOutputBecomesSafeLines(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		h, text := &host{}, "één\r\n\n\x1b[2J\xff\ttab\n"+strings.Repeat("x", 5000)+"\nunfinished"
		written, _ := call(t, printer(t, e, h, text, func(write string) string { return "(drop " + write + ") (i32.load (i32.const 16))" }), 0)
		want := []string{"één", "", "\ufffd[2J\ufffd\ttab", strings.Repeat("x", 2048) + "…", "unfinished"}
		if !slices.Equal(h.lines, want) || int(written) != len(text) {
			t.Errorf("wrote %d bytes as %q", written, h.lines)
		}
	})
}

func TestLogFloodsRunOutOfFuel(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		for _, text := range []string{"hi\n", strings.Repeat("\n", 60_000), strings.Repeat("x", 60_000)} {
			h := &host{}
			in := printer(t, e, h, text, func(write string) string { return forever("(drop " + write + ")") })
			_, _, err := in.Call(0, 0, sandbox.Budget{Fuel: 10_000_000})
			fault := wantFault(t, err, sandbox.OutOfFuel, noFuel)
			if n := len(h.lines); n == 0 || n > 5000 || !slices.Equal(fault.Output, h.lines[max(n-64, 0):]) {
				t.Errorf("logged %d lines and kept %d", n, len(fault.Output))
			}
		}
	})
}

func TestManyShortNapsAreSleep(t *testing.T) {
	declaration, nap := wasiCall("poll_oneoff", 0, 100, 1, 200)
	wasm := module(t, declaration, "(i64.store (i32.const 24) (i64.const 1000000))"+strings.Replace(askRepeatedly, "(call $ask (i32.const 0))", nap, 1))
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, load(t, e, wasm), &host{})
		call(t, in, 10)
		call(t, in, 10)
		_, _, err := in.Call(0, 11, plenty)
		wantFault(t, err, sandbox.Sleep, "tried to sleep")
	})
}

func TestGoFaults(t *testing.T) {
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		for _, c := range []struct {
			task            uint32
			reason          sandbox.Reason
			message, output string
		}{
			{taskSleep, sandbox.Sleep, "tried to sleep", ""},
			{taskExit, sandbox.Exit, "exited with status 3", ""},
			{taskHoard, sandbox.OutOfMemory, "exceeded its memory limit of 64 MiB", ""},
			{taskSpin, sandbox.OutOfFuel, noFuel, ""},
			{taskPanic, sandbox.Trap, string(sandbox.CauseUnreachable), "panic: runtime error: index out of range [3] with length 0"},
		} {
			in := instantiate(t, guest(t, e, "go"), &host{})
			call(t, in, taskSystem) // its output belongs to no later fault
			_, _, err := in.Call(0, c.task, sandbox.Budget{Fuel: 50_000_000})
			if output := append(wantFault(t, err, c.reason, c.message).Output, ""); output[0] != c.output {
				t.Errorf("task %d wrote %q", c.task, output)
			}
		}
	})
}

func TestGoSeesASeededWorldWithoutFiles(t *testing.T) {
	var draws []uint32
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		draw := func(seed uint64) uint32 {
			h := &host{}
			in := must(guest(t, e, "go").Instantiate(h, seed, plenty))
			defer in.Close()
			n, _ := call(t, in, taskSystem)
			if !slices.Equal(h.lines, []string{"2000 0 true"}) {
				t.Errorf("the year, the size of the environment and whether reading a file failed: %q", h.lines)
			}
			return n
		}
		if draws = append(draws, draw(1), draw(1)); len(slices.Compact(slices.Clone(draws))) != 1 || draw(2) == draws[0] {
			t.Errorf("seed 1 drew %v, and seed 2 drew %d", draws, draw(2))
		}
	})
}

func TestGoCollectsGarbageWithoutFaults(t *testing.T) {
	var totals []int64
	engines.Each(t, func(t *testing.T, e sandbox.Engine) {
		in := instantiate(t, guest(t, e, "go"), &host{})
		var total int64
		for collections := uint32(0); collections < 100; {
			var used int64
			collections, used = call(t, in, taskChurn)
			total += used
		}
		if totals = append(totals, total); total != totals[0] {
			t.Errorf("the engines used different fuel: %v", totals)
		}
	})
}
