package worlds_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/host/cluster"
	"github.com/modhost/modhost/host/cluster/broker"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/schema"
)

const (
	roleVariable = "WORLDS_TEST_ROLE"
	shortLease   = time.Second
	firstCoins   = 1000
)

// processRole is a NATS server if it has a Config, and otherwise the host of one world.
type processRole struct {
	Dir, Config                string
	World, Mods, NATS, Referee string
}

// act prints an address once it is ready, and runs until its standard input ends.
func (r processRole) act() error {
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()
	if r.Config == "" {
		return r.host(ctx)
	}
	b, err := broker.Start(broker.Options{Dir: r.Dir, ConfigFile: r.Config, Logger: quiet})
	if err == nil {
		fmt.Println(b.URL())
		<-ctx.Done()
	}
	return err
}

// tripwire calls the referee when a transfer reaches the step that it is set for, and holds the transfer until they answer.
type tripwire struct {
	slog.Handler
	host.Backbone
	referee string
	step    *atomic.Value
}

func (w tripwire) pass(step string) {
	if w.step.CompareAndSwap(step, "") {
		if response, err := http.Get(w.referee); err == nil {
			response.Body.Close()
		}
	}
}

func (w tripwire) Enabled(context.Context, slog.Level) bool { return true }
func (w tripwire) WithAttrs([]slog.Attr) slog.Handler       { return w }

func (w tripwire) Handle(ctx context.Context, r slog.Record) error {
	for attr := range r.Attrs {
		if attr.Key == "step" {
			defer w.pass(attr.Value.String())
		}
	}
	return w.Handler.Handle(ctx, r)
}

// Swap has a step of its own, between the write of a claim and the world's hearing of it.
func (w tripwire) Swap(ctx context.Context, key string, revision uint64, value []byte) (uint64, error) {
	before, _, _ := w.Read(ctx, key)
	revision, err := w.Backbone.Swap(ctx, key, revision, value)
	if line, _, _ := strings.Cut(string(before), "\n"); err == nil && strings.Contains(line, `"To"`) {
		w.pass("written")
	}
	return revision, err
}

type (
	purse struct {
		Coins int64
		// Seal is the player's id, and Self their entity.
		Seal uint64
		Self ecs.Entity
	}
	ground struct{ Coins int64 }
)

// census is what one world has.
type census struct {
	Tick   uint64
	Ground int64
	// Coins holds those of each player who is online and whole.
	Coins map[string]int64
}

// market has its players drop, pick up and hand on coins at every tick, so that any move that copies or loses one shows in the total.
type market struct {
	*host.Host
	purse  ecs.Component[purse]
	ground ecs.Resource[ground]
	closed atomic.Bool
}

func (m *market) setup(h *host.Host) error {
	m.Host, m.purse, m.ground = h, ecs.NewComponent[purse](h.World(), "Purse"), ecs.NewResource[ground](h.World(), "Ground")
	return h.World().AddPhase("Market", m.trade)
}

func (m *market) trade() {
	w := m.World()
	pile := m.ground.Of(w)
	for i, p := range m.Players() {
		own, err := m.purse.Of(w, p.Entity)
		if err != nil {
			own = purse{firstCoins, uint64(p.PlayerID()), p.Entity}
			_, _ = m.Effects().Apply(effects.Application{Effect: schema.AssetOf("Blessing"), Target: p.Entity})
		}
		if change := int64((w.Now()+uint64(i))%7) - 3; !m.closed.Load() {
			own.Coins, pile.Coins = own.Coins+change, pile.Coins-change
		}
		_ = m.purse.Set(w, p.Entity, own)
	}
	w.Set(m.ground.Value(pile))
}

func (m *market) census() (c census) {
	m.Between(func() {
		w := m.World()
		c = census{w.Now(), m.ground.Of(w).Coins, map[string]int64{}}
		for _, p := range m.Players() {
			own, _ := m.purse.Of(w, p.Entity)
			if _, blessed := m.Effects().Instance(p.Entity, schema.AssetOf("Blessing")); blessed && own.Seal == uint64(p.PlayerID()) && own.Self == p.Entity {
				c.Coins[p.Name] = own.Coins
			}
		}
	})
	return c
}

func (r processRole) host(ctx context.Context) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	wire := tripwire{Handler: slog.NewTextHandler(os.Stderr, nil), referee: r.Referee, step: new(atomic.Value)}
	wire.step.Store("")
	if wire.Backbone, err = cluster.Connect(ctx, r.NATS, cluster.Options{Logger: slog.New(wire)}); err != nil {
		return err
	}
	var m market
	worlds, err := host.OpenWorlds(ctx, []host.NamedWorld{{Name: r.World, Dir: r.Mods, Options: host.Options{Logger: slog.New(wire), Setup: m.setup}}},
		host.WorldsOptions{Save: r.Dir, Backbone: wire, URL: "ws://" + listener.Addr().String(), Timing: host.Timing{Lease: shortLease, Timeout: shortLease}})
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/", worlds.Handler())
	answer := func(pattern string, do func(*http.Request) any) {
		mux.HandleFunc("/test/"+pattern, func(w http.ResponseWriter, r *http.Request) { _ = json.NewEncoder(w).Encode(do(r)) })
	}
	answer("census", func(*http.Request) any { return m.census() })
	answer("close", func(*http.Request) any { m.closed.Store(true); return true })
	answer("save", func(*http.Request) any { _, err := m.Save(); return err == nil })
	answer("trip/{step}", func(q *http.Request) any { wire.step.Store(q.PathValue("step")); return true })
	answer("transfer/{player}/{to}", func(q *http.Request) any {
		return worlds.Transfer(q.Context(), idOf(q.PathValue("player")), r.World, q.PathValue("to"), "") == nil
	})
	go func() { _ = http.Serve(listener, mux) }()
	fmt.Println(listener.Addr())
	return errors.Join(worlds.Run(ctx), worlds.Close())
}

// process is the test's own binary in a role.
type process struct {
	role    processRole
	log     string
	cmd     *exec.Cmd
	stdin   io.Closer
	address atomic.Value
}

func (p *process) start(t *testing.T) {
	t.Helper()
	role, _ := json.Marshal(p.role)
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o666)
	testkit.Must(t, err)
	defer log.Close()
	p.cmd = exec.Command(os.Args[0])
	p.cmd.Env, p.cmd.Stderr = append(os.Environ(), roleVariable+"="+string(role)), log
	p.stdin, err = p.cmd.StdinPipe()
	stdout, pipeErr := p.cmd.StdoutPipe()
	testkit.Must(t, errors.Join(err, pipeErr, p.cmd.Start()))
	defer time.AfterFunc(giveUp, func() { _ = p.cmd.Process.Kill() }).Stop()
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("a process does not start:\n%s", p.tail())
	}
	p.address.Store(strings.TrimSpace(address))
}

func (p *process) tail() []byte {
	log, _ := os.ReadFile(p.log)
	return log[max(0, len(log)-6000):]
}

func (p *process) kill() {
	if p.cmd != nil && p.cmd.ProcessState == nil {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	}
}

func (p *process) url() string { return "ws://" + p.address.Load().(string) }

// ask returns the zero value if the host does not answer.
func ask[Answer any](p *process, what string) (answer Answer) {
	patient := http.Client{Timeout: giveUp, Transport: &http.Transport{DisableKeepAlives: true}}
	if response, err := patient.Get("http://" + p.address.Load().(string) + "/test/" + what); err == nil {
		defer response.Body.Close()
		_ = json.NewDecoder(response.Body).Decode(&answer)
	}
	return answer
}
