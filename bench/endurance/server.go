package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"
)

// server is a modhost process, with its program, mods, save, cache and log in one folder.
type server struct {
	dir     string
	address string
	process *exec.Cmd
	// exited is closed once the process has, with exitError.
	exited    chan struct{}
	exitError error
}

// patience bounds starting and stopping.
const patience = 2 * time.Minute

func (s *server) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

// modhost keeps the code that it compiles out of the user's cache.
func (s *server) modhost(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.path("modhost"), args...)
	if cmd.Dir = s.dir; args[0] != "build" { // which needs Go's own cache
		cmd.Env = append(cmd.Environ(), "XDG_CACHE_HOME="+s.path("cache"))
	}
	return cmd
}

func output(cmd *exec.Cmd) ([]byte, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%v: %w\n%s%s", cmd.Args, err, out, exit.Stderr)
	}
	return out, err
}

// ask runs one of modhost's commands, and reads its result.
func (s *server) ask(ctx context.Context, result any, args ...string) error {
	out, err := output(s.modhost(ctx, append(args, "--json")...))
	if err != nil {
		return err
	}
	return json.Unmarshal(out, result)
}

func (s *server) install(ctx context.Context, o options) error {
	root, err := filepath.Abs("..")
	if err != nil {
		return err
	}
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-C", root, "-o", s.path("modhost"), "./cmd/modhost")); err != nil {
		return err
	}
	return errors.Join(
		os.CopyFS(s.path("mods"), os.DirFS(filepath.Join(root, "mods"))),
		os.CopyFS(s.path("mods", "flaky"), os.DirFS(filepath.Join("guests", "go", "flaky"))),
		os.WriteFile(s.path("mods", "modhost.json"), fmt.Appendf(nil, `{"SaveSeconds": %v}`, o.Save.Seconds()), 0o600),
		os.CopyFS(s.path("sdk", "go"), os.DirFS(filepath.Join(root, "sdk", "go"))),
		os.CopyFS(s.path("schema"), os.DirFS(filepath.Join(root, "schema"))),
		os.WriteFile(s.path("go.mod"), []byte("module github.com/modhost/modhost\ngo 1.26\n"), 0o600),
		s.ask(ctx, new(any), "build", "mods"),
	)
}

var playLink = regexp.MustCompile(`Play at http://(\S+)/`)

func (s *server) start(ctx context.Context, o options) error {
	log, err := os.Create(s.path("log"))
	if err != nil {
		return err
	}
	defer log.Close()
	s.process = s.modhost(context.WithoutCancel(ctx), "run", "mods", "--listen", "127.0.0.1:0", "--engine", o.Engine)
	s.process.Stdout, s.process.Stderr = log, log
	if err := s.process.Start(); err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(ctx, patience)
	defer stop()
	s.exited = make(chan struct{})
	go func() {
		s.exitError = s.process.Wait()
		close(s.exited)
		stop()
	}()
	for sleep(ctx, 100*time.Millisecond) {
		text, _ := os.ReadFile(log.Name())
		if match := playLink.FindSubmatch(text); match != nil {
			s.address = string(match[1])
			return nil
		}
	}
	return errors.Join(errors.New("the server did not start"), s.stop())
}

func (s *server) stop() error {
	_ = s.process.Process.Signal(syscall.SIGTERM) // if it has gone already, exitError says why
	defer time.AfterFunc(patience, func() { _ = s.process.Process.Kill() }).Stop()
	if <-s.exited; s.exitError != nil {
		return fmt.Errorf("the server ended badly: %w", s.exitError)
	}
	return nil
}

// keepReloading changes the source of each mod in turn, so that no cache has seen its module.
func (s *server) keepReloading(ctx context.Context, every time.Duration) error {
	mods, began := []string{"flaky", "meadow", "hunt", "venom", "shepherd"}, time.Now()
	for edition := 1; sleep(ctx, time.Duration(edition)*every-time.Since(began)); edition++ {
		mod := s.path("mods", mods[edition%len(mods)])
		source := fmt.Appendf(nil, "package main\nfunc init() { println(%q) }\n", fmt.Sprint("edition ", edition))
		type result struct{ Changed bool }
		var built struct{ Mods []result }
		if err := errors.Join(os.WriteFile(filepath.Join(mod, "edition.go"), source, 0o600), s.ask(ctx, &built, "build", mod)); err != nil {
			return err
		}
		if !slices.Contains(built.Mods, result{Changed: true}) {
			return fmt.Errorf("building %s did not change its module", mod)
		}
		if err := s.process.Process.Signal(syscall.SIGHUP); err != nil {
			return err
		}
	}
	return nil
}

// checkSave has the save checked and resumed. It must be no older than the last sample.
func (s *server) checkSave(ctx context.Context, last sample) error {
	var resumed struct{ Tick float64 }
	if err := errors.Join(s.ask(ctx, new(any), "world", "inspect"), s.ask(ctx, &resumed, "world", "rehearse", "mods", "--ticks", "0")); err != nil {
		return err
	}
	if resumed.Tick < last["tick"] {
		return fmt.Errorf("the save is of tick %v, but the world had reached %v", resumed.Tick, last["tick"])
	}
	return nil
}
