package tests_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/modtest"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// sample has every kind of field.
type sample struct {
	Flag   bool
	I8     int8
	U8     uint8
	I16    int16
	U16    uint16
	I32    int32
	U32    uint32
	I64    int64
	U64    uint64
	F32    float32
	F64    float64
	Coarse float32 `wire:"precision=0.25"`
	Fine   float64 `wire:"precision=0.001"`
	Friend ecs.Entity
	Model  abi.ModelID
	Effect abi.EffectID
	Words  schema.Text[[32]byte]
	List   [3]int16
	Home   abi.Vec3
}

// samples swing between extremes, so that differences wrap. The last is not one that a client may send.
var samples = []sample{
	{
		true, math.MinInt8, math.MaxUint8, math.MinInt16, math.MaxUint16, math.MinInt32, math.MaxUint32, math.MinInt64, math.MaxUint64, -1.1, math.MaxFloat64, 2.25, -4e12, 0,
		abi.ModelID(schema.AssetOf("Unlisted")), abi.EffectID(schema.AssetOf("Sting")), schema.TextOf[[32]byte]("\ufeffZoë <b>🐑</b> fills it all up"), [3]int16{1, 0, -3}, abi.Vec3{Y: 1e-40},
	},
	{I8: math.MaxInt8, I32: math.MaxInt32, I64: math.MaxInt64, U64: 1<<53 + 1, F64: 5e-324, Coarse: -1000, Fine: 4e12, Words: schema.TextOf[[32]byte]("a")},
	{},
	{I64: -1 << 53, U64: 1 << 63, F32: float32(math.Inf(-1)), F64: math.Inf(1), Coarse: float32(math.Inf(1)), Fine: math.Inf(-1)},
}

// The place at litProbe is water near a lamp, out of reach of the edits, as only the Go client works out light afresh.
const litProbe = 0

var probes = []terrain.Pos{{X: -20, Y: 9, Z: -20}, {Y: -1}, {X: -1, Y: -3, Z: -1}, {X: 31, Y: -128}, {X: 5}, {X: 6}, {X: 7}, {X: 8}, {X: 9}, {X: 10}}

// lab is a real host with one client, whose frames it keeps.
type lab struct {
	*modtest.Game
	t       *testing.T
	session *host.Session
	mirror  client.Mirror
	frames  [][]byte
}

func (l *lab) tick(ticks int) {
	for range ticks {
		l.Step()
		err := l.session.Outbox.Drain(func(frame []byte) error {
			l.frames = append(l.frames, slices.Clone(frame))
			return l.mirror.Apply(frame)
		})
		if !errors.As(err, new(wire.Goodbye)) {
			testkit.Must(l.t, err)
		}
	}
}

// record plays a session that has every kind of packet, and returns its frames and values for messages.
func record(t *testing.T) (frames [][]byte, messages []sample) {
	var component ecs.Component[sample]
	var event ecs.Event[sample]
	var resource ecs.Resource[sample]
	l := &lab{t: t, Game: modtest.Play(t, "../testdata/lab", host.Options{ConfigFile: modtest.Config(t, `"ViewRadius": 1, "SpawnRadius": 1`), Setup: func(h *host.Host) error {
		component = ecs.NewComponent[sample](h.World(), "Sampled", ecs.ToViewers)
		event = ecs.NewEvent[sample](h.World(), "Sample", ecs.ToViewers, ecs.FromClients)
		resource = ecs.NewResource[sample](h.World(), "Weather", ecs.ToViewers)
		return nil
	}}, 1)}
	world, land := l.World(), l.Terrain()
	water, lamp := terrain.Fluid{Type: schema.AssetOf("Water"), Level: 5}, terrain.Block{Type: schema.AssetOf("Lamp"), Filler: 2, Rotation: 3}
	land.SetFluid(probes[litProbe], water)
	land.SetBlock(terrain.Pos{X: -22, Y: 9, Z: -20}, lamp)
	l.session = l.Connect(host.Identity{ID: "ann", Name: "Ann"}, wire.Deflate, true)
	l.tick(4)
	player := l.Players()[0].Entity

	friend := world.Spawn(l.Position.Value(abi.Position{X: 1}), l.Living.Value(abi.Living{}))
	holder := world.Spawn(l.Position.Value(abi.Position{X: 2}))
	l.tick(1)
	for i, value := range samples {
		value.Friend = friend
		world.Set(resource.Value(value))
		event.Post(world, []ecs.Entity{holder, ecs.Nobody}[i%2], value)
		_, err := l.Effects().Apply(effects.Application{Target: []ecs.Entity{friend, player}[i%2], Effect: schema.AssetOf([]string{"Sting", "Shell"}[i%2])})
		testkit.Must(t, errors.Join(err, world.Put(holder, component.Value(value)), l.Position.Set(world, friend, abi.Position{X: float32(i * i), Z: float32(i) / 3})))
		l.tick(1)
		if got, _ := client.Get[sample](l.mirror.Resources(), "Weather"); got.Friend == ecs.Nobody || withFriend(got, friend) != value {
			t.Fatalf("the Go client has %+v, not %+v", got, value)
		}
	}
	testkit.Must(t, world.Remove(holder, component))
	land.SetBlock(probes[4], lamp)
	land.SetFluid(probes[5], water)
	l.tick(1)
	land.SetBlock(probes[6], lamp)
	land.SetBlock(probes[1], terrain.Block{})
	land.SetFluid(probes[7], water)
	land.SetFluid(probes[8], water)
	frame, _, err := l.mirror.Message("Sample", samples[1])
	testkit.Must(t, errors.Join(err, l.session.Receive(t.Context(), frame), l.Reload()))
	l.tick(14)

	testkit.Must(t, world.Despawn(friend))
	l.tick(1)
	world.Spawn(l.Position.Value(abi.Position{X: 3}), component.Value(samples[0]))
	l.tick(2)
	testkit.Must(t, l.Position.Set(world, player, abi.Position{X: 500}))
	l.tick(1)
	l.Kick(l.Players()[0].PlayerID(), "that is all")
	l.tick(1)
	return l.frames, []sample{withFriend(samples[0], 7), samples[1], samples[2]}
}

func withFriend(s sample, friend ecs.Entity) sample {
	s.Friend = friend
	return s
}
