package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/modhost/modhost/host/wasmtime"
	"github.com/modhost/modhost/internal/testkit"
)

func TestMain(m *testing.M) {
	testscript.Main(withOwnHome{m}, map[string]func(){"modhost": main})
}

// testEnv is added to the environment of every modhost that a test starts.
var testEnv []string

// withOwnHome keeps compiled mods out of the user's cache, but leaves the toolchains theirs.
type withOwnHome struct{ *testing.M }

func (m withOwnHome) Run() int {
	goCache, cacheErr := exec.Command("go", "env", "GOCACHE").Output()
	home, homeErr := os.MkdirTemp("", "modhost-home-")
	if err := errors.Join(cacheErr, homeErr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(home)
	realHome, _ := os.UserHomeDir()
	// Where Zig itself looks, which on macOS is not os.UserCacheDir.
	zigCache := filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), os.Getenv("LocalAppData"), filepath.Join(realHome, ".cache")), "zig")
	testEnv = []string{
		"HOME=" + home, "XDG_CACHE_HOME=" + home, "LocalAppData=" + home,
		"GOCACHE=" + strings.TrimSpace(string(goCache)), "GOPROXY=off", "CARGO_NET_OFFLINE=true",
		"CARGO_HOME=" + cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(realHome, ".cargo")),
		"RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(realHome, ".rustup")),
		"ZIG_GLOBAL_CACHE_DIR=" + cmp.Or(os.Getenv("ZIG_GLOBAL_CACHE_DIR"), zigCache),
		"GORACE=atexit_sleep_ms=0",
	}
	return m.M.Run()
}

// TestScripts runs testdata/script. Beside testscript's own, scripts have $ROOT
// (the repository), the condition [wasmtime], and the commands below.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, testEnv...), "ROOT="+root)
			env.Values["test"] = env.T()
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "wasmtime" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			_, err := wasmtime.New()
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": checkJSON, "need": withProgram(testkit.Need), "only-exercises": withProgram(testkit.OnlyExercises),
		},
	})
}

// exits STATUS PROGRAM ARGS... runs a program, which must exit with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// withProgram makes the commands need PROGRAM and only-exercises PROGRAM of testkit's functions.
func withProgram(check func(testing.TB, string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) { check(ts.Value("test").(testing.TB), args[0]) }
}

// [!] json [PATH VALUE] checks that stdout is one object, and what it has at a
// path such as Faults.0.Mod. A last part "len" is the length of a list.
func checkJSON(ts *testscript.TestScript, negated bool, args []string) {
	var object map[string]any
	if err := json.Unmarshal([]byte(ts.ReadFile("stdout")), &object); err != nil || object == nil {
		ts.Fatalf("stdout is not one JSON object: %v", err)
	}
	if len(args) == 0 {
		return
	}
	var value any = object
	for part := range strings.SplitSeq(args[0], ".") {
		fields, _ := value.(map[string]any)
		list, isList := value.([]any)
		if field, ok := fields[part]; ok {
			value = field
		} else if i, err := strconv.Atoi(part); err == nil && i < len(list) {
			value = list[i]
		} else if isList && part == "len" {
			value = len(list)
		} else {
			ts.Fatalf("stdout has no %s", args[0])
		}
	}
	if got := fmt.Sprint(value); (got == args[1]) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}
