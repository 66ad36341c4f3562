package enginetest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/wat"
)

var plenty = sandbox.Budget{Fuel: 1 << 40}

func config() sandbox.Config {
	return sandbox.Config{
		Imports: []sandbox.Import{
			{Module: "test", Name: "ask", Params: 1, Results: 1},
			{Module: "test", Name: "tell", Params: 6},
		},
		Entries:     []string{"run"},
		MemoryBytes: 64 << 20,
	}
}

// A host keeps the guest's output and answers its calls with serve, or else with the argument plus one.
type host struct {
	lines []string
	serve func(in *sandbox.Instance, index int, args []uint32) (uint32, error)
}

func (h *host) Log(line string) { h.lines = append(h.lines, line) }

func (h *host) Call(in *sandbox.Instance, index int, args []uint32) (uint32, error) {
	if h.serve != nil {
		return h.serve(in, index, args)
	}
	return args[0] + 1, nil
}

// must unwraps a result that only a broken test or sandbox would fail to give.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRuntime(t testing.TB, e sandbox.Engine, c sandbox.Config) *sandbox.Runtime {
	r := must(sandbox.New(e, c))
	t.Cleanup(r.Close)
	return r
}

func load(t testing.TB, e sandbox.Engine, wasm []byte) *sandbox.Module {
	t.Helper()
	m, err := newRuntime(t, e, config()).Load(wasm)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func instantiate(t testing.TB, m *sandbox.Module, h *host) *sandbox.Instance {
	t.Helper()
	in, err := m.Instantiate(h, 1, plenty)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(in.Close)
	return in
}

// module wraps declarations, and the body of run, into a module.
func module(t testing.TB, declarations, run string) []byte {
	t.Helper()
	return wat.Compile(t, `(module `+declarations+` (func $run (export "run") (param $arg i32) (result i32) `+run+`))`)
}

// call returns the result of a call that must succeed, and the fuel it used.
func call(t testing.TB, in *sandbox.Instance, arg uint32) (uint32, int64) {
	t.Helper()
	result, left, err := in.Call(0, arg, plenty)
	if err != nil {
		t.Fatalf("run(%d): %v: %#v", arg, err, err)
	}
	return result, plenty.Fuel - left
}

func wantFault(t testing.TB, err error, reason sandbox.Reason, message string) sandbox.Fault {
	t.Helper()
	var fault *sandbox.Fault
	if !errors.As(err, &fault) || fault.Reason != reason || fault.Error() != message {
		t.Fatalf("got %#v, want a fault for %s: %s", err, reason, message)
	}
	return *fault
}

// build runs a compiler whose last argument is the source, and returns what it wrote.
func build(env []string, program string, args ...string) []byte {
	dir := must(os.MkdirTemp("", "guest"))
	defer os.RemoveAll(dir)
	out := filepath.Join(dir, "guest.wasm")
	cmd := exec.Command(program, slices.Insert(args, len(args)-1, "-o", out)...)
	cmd.Env = append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		panic(err.Error() + ": " + string(output))
	}
	return must(os.ReadFile(out))
}

func goBuild(dir string) []byte {
	return build([]string{"GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0"}, "go", "build", "-buildvcs=false", "-buildmode=c-shared", dir)
}

func rustBuild(profile string) []byte {
	return build(nil, "rustc", "--edition=2021", "--target=wasm32-unknown-unknown", "--crate-type=cdylib",
		profile, "-Ctarget-feature=+simd128", "testdata/guest.rs")
}

var (
	buildGo   = sync.OnceValue(func() []byte { return goBuild("./testdata/goguest") })
	buildRust = sync.OnceValue(func() []byte { return rustBuild("-Copt-level=3") })
)

// guests builds the real compilers' output, once.
var guests = map[string]func(testing.TB) []byte{
	"go":   func(testing.TB) []byte { return buildGo() },
	"rust": func(t testing.TB) []byte { testkit.Need(t, "rustc"); return buildRust() },
}

// The arguments of the real guests.
const (
	taskCompute = iota
	taskChurn
	taskSystem
	taskPanic
	taskSleep
	taskExit
	taskHoard
	taskSpin
	taskMove
	taskRecurse
	taskMoveSIMD
)

var compiled = map[string]*sandbox.Module{}

// guest compiles a real guest once for all tests.
func guest(t testing.TB, e sandbox.Engine, language string) *sandbox.Module {
	key := language + "/" + e.Name()
	if compiled[key] == nil {
		compiled[key] = must(must(sandbox.New(e, config())).Load(guests[language](t)))
	}
	return compiled[key]
}

const importAsk = `(import "test" "ask" (func $ask (param i32) (result i32)))`
