package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/internal/sandbox"
	"github.com/modhost/modhost/internal/save"
	"github.com/modhost/modhost/internal/transfer"
	"github.com/modhost/modhost/internal/travel"
)

type (
	// Backbone is what worlds share: records that change by compare-and-set, and calls. Package host/cluster has one for many machines.
	Backbone = transfer.Backbone
	// Timing has the fields Lease, Timeout, TicketLife and RescueAfter. Zero values give the defaults.
	Timing = transfer.Options
)

// ErrSuperseded is why [Worlds.Run] ends if a world's name has been taken over by another host.
var ErrSuperseded = transfer.ErrSuperseded

// NamedWorld is one of [Worlds].
type NamedWorld struct {
	// Name is the world's among all hosts, for good: up to 32 small letters, digits, - and _.
	Name string
	// Dir and Options are as for [Open]. Save defaults to the folder Name in [WorldsOptions.Save], and
	// ConfigFile to modhost.NAME.json in Dir, if it exists. Worlds with the same Engine share compiled mods.
	Dir     string
	Options Options
}

// WorldsOptions configure [Worlds].
type WorldsOptions struct {
	// Save is the folder that holds each world's save.
	Save string
	// Backbone joins these worlds to those of other hosts. Without one, players' records are kept in the file players.db in Save.
	Backbone Backbone
	// URL is how clients reach this host, such as wss://play.example.com. It is required with a Backbone.
	URL string
	Timing
}

// Worlds is several worlds, between which players and events move. Its methods may be called from any goroutine, but not within a tick.
type Worlds struct {
	node     *transfer.Node
	local    *transfer.Local
	hosts    []*Host
	couriers []*transfer.Courier

	stopWatching context.CancelFunc
	watching     sync.WaitGroup
	closing      sync.Once
	closeErr     error
}

// OpenWorlds loads the worlds, and settles the transfers that were under way when they stopped.
// It waits for the Backbone until ctx is done. New players start in the first world.
func OpenWorlds(ctx context.Context, worlds []NamedWorld, options WorldsOptions) (*Worlds, error) {
	if err := options.check(worlds); err != nil {
		return nil, err
	}
	w := &Worlds{}
	var watch context.Context
	watch, w.stopWatching = context.WithCancel(context.Background())
	if err := w.open(ctx, worlds, options); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.watching.Go(func() { w.node.Watch(watch) })
	return w, nil
}

func (o WorldsOptions) check(worlds []NamedWorld) error {
	if len(worlds) == 0 || o.Save == "" {
		return errors.New("several worlds need a folder for their saves, and at least one name")
	}
	for i, world := range worlds {
		if err := travel.CheckName(world.Name); err != nil {
			return err
		}
		if slices.ContainsFunc(worlds[:i], func(other NamedWorld) bool { return other.Name == world.Name }) {
			return fmt.Errorf("two worlds are called %s; give each its own name", world.Name)
		}
	}
	if _, err := os.Lstat(filepath.Join(o.Save, save.FileName)); err == nil {
		return fmt.Errorf("%s is the save of a world that runs alone; to make it one of several, move its contents into %s, or save elsewhere",
			o.Save, filepath.Join(o.Save, worlds[0].Name))
	}
	if u, err := url.Parse(o.URL); (o.URL != "" || o.Backbone != nil) && (err != nil || u.Host == "" || u.RawQuery != "" || u.Scheme != "ws" && u.Scheme != "wss") {
		return fmt.Errorf("%q is no URL by which clients can reach this host; give one such as wss://play.example.com", o.URL)
	}
	return nil
}

func (w *Worlds) open(ctx context.Context, worlds []NamedWorld, options WorldsOptions) (err error) {
	if err := os.MkdirAll(options.Save, 0o777); err != nil {
		return err
	}
	if options.Backbone == nil {
		if w.local, err = transfer.OpenLocal(filepath.Join(options.Save, "players.db")); err != nil {
			return err
		}
		options.Backbone = w.local
	}
	w.node = transfer.NewNode(options.Backbone, options.Timing)
	// All load before any joins, so that a mistake in one shows before the others count as up.
	engines, places := map[string]Engine{}, make([]transfer.World, len(worlds))
	for i, world := range worlds {
		o := world.withDefaults(options.Save, engines)
		h, err := Open(world.Dir, o)
		if err != nil {
			return err
		}
		w.hosts = append(w.hosts, h)
		places[i] = transfer.World{Name: world.Name, Site: site(o.Save), Game: h.game, Between: h.Between, Save: h.Save, Logger: h.logger}
		if u, _ := url.Parse(options.URL); u.Host != "" { // it has been checked
			places[i].URL, h.gate.OwnName = strings.TrimSuffix(options.URL, "/")+transfer.Path(world.Name), u.Hostname()
		}
	}
	for i, place := range places {
		c, err := w.node.Join(ctx, place)
		if err != nil {
			return err
		}
		w.couriers = append(w.couriers, c)
		w.hosts[i].gate.SetUsher(c)
	}
	return nil
}

func (n NamedWorld) withDefaults(saves string, engines map[string]Engine) Options {
	o := n.Options
	engine := cmp.Or(o.Engine, Wazero())
	if engines[engine.Name()] == nil {
		engines[engine.Name()] = sandbox.Share(engine)
	}
	o.Engine, o.Save, o.Logger = engines[engine.Name()], cmp.Or(o.Save, filepath.Join(saves, n.Name)), cmp.Or(o.Logger, slog.Default()).With("world", n.Name)
	if own := filepath.Join(n.Dir, "modhost."+n.Name+".json"); o.ConfigFile == "" {
		if _, err := os.Lstat(own); err == nil {
			o.ConfigFile = own
		}
	}
	return o
}

func site(folder string) string {
	machine, _ := os.Hostname() // without either, a restart only waits for the lease
	folder, _ = filepath.Abs(folder)
	return machine + ":" + folder
}

// Names lists the worlds, in the order in which they were given.
func (w *Worlds) Names() (names []string) {
	for _, c := range w.couriers {
		names = append(names, c.Name)
	}
	return names
}

// Host returns the world with a name, or nil. Close it only through [Worlds.Close].
func (w *Worlds) Host(name string) *Host {
	if i := slices.Index(w.Names(), name); i >= 0 {
		return w.hosts[i]
	}
	return nil
}

// Handler serves each world's [Host.Handler] under /worlds/NAME/, and the first world's at / too.
func (w *Worlds) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", w.hosts[0].Handler())
	mux.Handle("/worlds/", http.NotFoundHandler())
	for i, c := range w.couriers {
		path := transfer.Path(c.Name)
		mux.Handle(path, http.StripPrefix(strings.TrimSuffix(path, "/"), w.hosts[i].Handler()))
	}
	return mux
}

// Serve is [Host.Serve] for all the worlds.
func (w *Worlds) Serve(ctx context.Context, listener net.Listener) error {
	return w.hosts[0].gate.Serve(ctx, listener, w.Handler(), w.hosts[0].logger)
}

// Run is [Host.Run] for all the worlds, side by side. It ends early, with [ErrSuperseded], if another host takes over a name.
func (w *Worlds) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var running sync.WaitGroup
	for i, c := range w.couriers {
		running.Go(func() { w.hosts[i].Run(ctx) })
		running.Go(func() {
			select {
			case <-ctx.Done():
			case <-c.Done():
				stop()
			}
		})
	}
	running.Wait()
	for _, c := range w.couriers {
		if errors.Is(c.Err(), ErrSuperseded) {
			return fmt.Errorf("%s: %w", c.Name, ErrSuperseded)
		}
	}
	return nil
}

// Transfer moves a player, online or not, from one of these worlds to any other, and returns nil once that one owns them.
// If ctx ends first, the transfer goes on. Door is for [abi.Arrived].
func (w *Worlds) Transfer(ctx context.Context, player abi.PlayerID, from, to, door string) error {
	i := slices.Index(w.Names(), from)
	if i < 0 {
		return fmt.Errorf("this host has no world %q", from)
	}
	return w.couriers[i].Transfer(ctx, player, to, door)
}

// Drain lets nobody else in, and moves every player, online or not, to a world of another host. The error says who is left.
func (w *Worlds) Drain(ctx context.Context, to string) error {
	if w.Host(to) != nil {
		return fmt.Errorf("the world %s is on this host; drain to one that stays up", to)
	}
	errs := make([]error, len(w.couriers))
	var draining sync.WaitGroup
	for i, c := range w.couriers {
		draining.Go(func() { errs[i] = c.Drain(ctx, to) })
	}
	draining.Wait()
	return errors.Join(errs...)
}

// Close is [Host.SaveAndClose] for all the worlds. It does not close the Backbone.
func (w *Worlds) Close() error {
	w.closing.Do(func() {
		w.stopWatching()
		w.watching.Wait()
		for _, c := range w.couriers {
			c.Stop()
		}
		errs := make([]error, len(w.hosts), len(w.hosts)+1)
		var closing sync.WaitGroup
		for i, h := range w.hosts {
			closing.Go(func() {
				if errs[i] = h.SaveAndClose(); i < len(w.couriers) {
					w.couriers[i].Leave()
				}
			})
		}
		if closing.Wait(); w.local != nil {
			errs = append(errs, w.local.Close())
		}
		w.closeErr = errors.Join(errs...)
	})
	return w.closeErr
}

// Transfer records the command from a system.
func (h *Host) Transfer(t *ecs.Tick, command abi.Transfer) { h.online.Travel.Transfer(t, command) }

// KnownWorlds is [abi.ListWorlds]. Systems may call it. An event that is sent to a world's Address goes to that world.
func (h *Host) KnownWorlds() []abi.WorldInfo { return h.online.Travel.Worlds() }
