package netsync_test

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	_ "github.com/modhost/modhost/internal/testkit/seeded"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// gear has a field of each kind that travels in a way of its own.
type gear struct {
	Heat   float32 `wire:"precision=0.25"`
	Exact  float32
	Wide   float64 `wire:"precision=0.5"`
	Big    int64
	Ammo   int16  `wire:"owner"`
	Secret uint16 `wire:"server"`
	Lit    bool
	Label  schema.Text[[16]byte]
	Slots  [3]uint8
	Effect abi.EffectID
}

type (
	aim     struct{ Target, Backup ecs.Entity }
	purse   struct{ Coins uint32 }
	weather struct {
		Rain float32 `wire:"precision=0.125"`
	}
	shout struct {
		At     ecs.Entity
		Volume int32
		Hint   int32 `wire:"owner"`
	}
	order struct {
		Target ecs.Entity
		Effect abi.EffectID
		Speed  float32
		Count  uint8
		Rank   uint8 `wire:"server"`
	}
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// server is a host with native types for clients, and a mod of effects.
type server struct {
	*host.Host
	t     failer
	world *ecs.World

	gear      ecs.Component[gear]
	aim       ecs.Component[aim]
	purse     ecs.Component[purse]
	weather   ecs.Resource[weather]
	shout     ecs.Event[shout]
	whisper   ecs.Event[shout]
	order     ecs.Event[order]
	owner     ecs.Component[abi.OwnedBy]
	concealed ecs.Component[abi.Concealed]
	sight     ecs.Component[abi.EntityViewer]
	model     ecs.Component[abi.Model]

	players []*player
	codec   wire.Codec
	log     strings.Builder
}

var effectFiles = map[string]string{
	"Venom":  `{"Duration": 1, "MaxStacks": 3, "DamageCalculatorCooldown": 0.1, "DamageCalculator": {"BaseDamage": {"Poison": 1}, "RandomPercentageModifier": 0.3}}`,
	"Shield": `{"Infinite": true, "Absorb": {"Amount": 17}}`,
	"Frog":   `{"Duration": 0.5, "ModelChange": "Frog"}`,
	"Drain":  `{"Duration": 0.4, "DamageCalculatorCooldown": 0.2, "StatModifiers": {"Focus": -3}}`,
}

func writeMod(t testing.TB, config string) string {
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "modhost.json"), "{"+config+"}")
	testkit.Write(t, filepath.Join(dir, "m", "manifest.json"), `{"Group": "test", "Name": "m", "Version": "1.0.0"}`)
	testkit.Write(t, filepath.Join(dir, "m", "Server/Entity/Stats/Focus.json"), `{"InitialValue": 50}`)
	testkit.Write(t, filepath.Join(dir, "m", "Server/Models/Frog.json"), `{}`)
	for id, text := range effectFiles {
		testkit.Write(t, filepath.Join(dir, "m", "Server/Entity/Effects", id+".json"), text)
	}
	return dir
}

func open(t failer, dir string, setup func(*server) error) *server {
	s := openFrom(t, dir, "", setup)
	s.Step()
	return s
}

// openFrom goes on from a save, unless that is "".
func openFrom(t failer, dir, save string, setup func(*server) error) *server {
	return openWith(t, dir, host.Options{StartFrom: save}, setup)
}

func openWith(t failer, dir string, options host.Options, setup func(*server) error) *server {
	s := &server{t: t, codec: wire.Zstd}
	options.Logger, options.Setup = slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelWarn})), func(h *host.Host) error {
		w := h.World()
		s.Host, s.world = h, w
		s.gear, s.aim = ecs.NewComponent[gear](w, "Gear", ecs.ToViewers), ecs.NewComponent[aim](w, "Aim", ecs.ToViewers)
		s.purse, s.weather = ecs.NewComponent[purse](w, "Purse", ecs.ToOwner), ecs.NewResource[weather](w, "Weather", ecs.ToViewers)
		s.shout, s.whisper = ecs.NewEvent[shout](w, "Shout", ecs.ToViewers, ecs.Cancellable), ecs.NewEvent[shout](w, "Whisper", ecs.ToOwner)
		s.order = ecs.NewEvent[order](w, "Order", ecs.FromClients)
		if err := errors.Join(s.owner.Bind(w), s.concealed.Bind(w), s.sight.Bind(w), s.model.Bind(w)); err != nil || setup == nil {
			return err
		}
		return setup(s)
	}
	_, err := host.Open(dir, options)
	must(t, err)
	return s
}

func start(t *testing.T, config string, setup func(*server) error) *server {
	s := open(t, writeMod(t, config), setup)
	t.Cleanup(s.Close)
	return s
}

// player is a client with no socket.
type player struct {
	client.Mirror
	*host.Session
	name    string
	entity  ecs.Entity
	stalled bool
	goodbye string
	// frames holds all that it has been sent, and events those of its events that are shouts.
	frames [][]byte
	events []heard
}

type heard struct {
	name   string
	target schema.Entity
	shout
}

func identity(name string) host.Identity { return host.Identity{ID: "id of " + name, Name: name} }

func (s *server) connect(name string) *player {
	p := &player{name: name, Session: s.Connect(identity(name), s.codec, true)}
	p.Event = func(target *client.Entity, event client.Value) {
		h := heard{name: event.Type.Schema.Name}
		if h.shout, _ = client.As[shout](event); target != nil {
			h.target = target.ID
		}
		p.events = append(p.events, h)
	}
	s.players = append(s.players, p)
	return p
}

// join returns once the player has had their first update.
func (s *server) join(name string) *player {
	p := s.connect(name)
	for range 200 {
		if s.step(1); p.Self() != nil {
			return p
		}
	}
	s.t.Fatalf("%s never got an update: %s", name, p.goodbye)
	return nil
}

func (s *server) step(ticks int) {
	s.t.Helper()
	for range ticks {
		s.Step()
		for _, p := range s.players {
			if known, ok := s.FindPlayer(p.name); ok && p.goodbye == "" {
				p.entity = known.Entity
			}
			if !p.stalled {
				s.drain(p)
			}
		}
	}
}

func (s *server) drain(p *player) {
	s.t.Helper()
	if p.goodbye != "" {
		return
	}
	err := p.Outbox.Drain(func(frame []byte) error {
		p.frames = append(p.frames, append([]byte{}, frame...))
		return p.Apply(frame)
	})
	if goodbye, said := errors.AsType[wire.Goodbye](err); said {
		p.goodbye = goodbye.Reason
	} else {
		must(s.t, err)
	}
}

func (s *server) at(x, z float32) ecs.Value { return s.Position.Value(abi.Position{X: x, Z: z}) }

func (s *server) put(e ecs.Entity, v ecs.Value) { must(s.t, s.world.Put(e, v)) }

// seen returns an entity as the player's client has it, or nil.
func (s *server) seen(p *player, e ecs.Entity) *client.Entity {
	id, _ := s.Sync().NetworkID(e)
	return p.Entity(schema.Entity(id))
}

func expect[T comparable](t failer, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %+v, want %+v", what, got, want)
	}
}

func rounded[F float32 | float64](x F, step float64) F {
	if math.IsNaN(float64(x)) {
		return 0
	}
	if steps := math.RoundToEven(float64(x) * (1 / step)); math.Abs(steps) < 1<<52 {
		return F(float64(int64(steps)) * step)
	}
	return F(math.Inf(int(math.Copysign(1, float64(x)))))
}

func network(keys string) string { return fmt.Sprintf(`"ViewRadius": 1, "Network": {%s}`, keys) }
