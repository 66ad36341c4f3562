package netsync_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

// onEach adds a handler that sees each event.
func onEach[T any](s *server, event ecs.Event[T], see func(t *ecs.Tick, target ecs.Entity, value T)) error {
	return s.world.AddSystem(ecs.System{Name: "see " + event.Type().Name(), On: ecs.Handle(event), Run: func(t *ecs.Tick) {
		for chunk := range t.Chunks {
			for i, value := range event.In(chunk) {
				see(t, chunk.Entities()[i], value)
			}
		}
	}})
}

func (p *player) send(t *testing.T, value any) error {
	frame, _, err := p.Message("Order", value)
	must(t, err)
	return p.Receive(t.Context(), frame)
}

func TestAPlayerComesBackAsTheyLeft(t *testing.T) {
	var log []string
	s := start(t, network(""), func(s *server) error {
		var joined ecs.Event[abi.Joined]
		var leaving ecs.Event[abi.Leaving]
		must(t, joined.Bind(s.world))
		must(t, leaving.Bind(s.world))
		must(t, onEach(s, joined, func(_ *ecs.Tick, _ ecs.Entity, j abi.Joined) { log = append(log, fmt.Sprint("joined ", j.First)) }))
		return onEach(s, leaving, func(t *ecs.Tick, e ecs.Entity, _ abi.Leaving) {
			log = append(log, "leaving")
			s.purse.Put(t, e, purse{12})
		})
	})
	first := s.join("ann")
	entity := first.entity
	s.apply("Frog", entity)
	first.Close()
	s.step(100)
	expect(t, "whether the entity is in the world", s.world.Alive(entity), false)

	second := s.connect("ann")
	s.step(1)
	coins, _ := s.purse.Of(s.world, second.entity)
	expect(t, "the coins", coins.Coins, 12)
	expect(t, "whether the effect has waited", s.Effects().HasEffect(second.entity, schema.AssetOf("Frog")), true)

	third := s.join("ann")
	expect(t, "why the second session ended", second.goodbye, "you have joined from somewhere else")
	expect(t, "what mods heard", strings.Join(log, ", "), "joined true, leaving, joined false")
	must(t, s.world.Despawn(third.entity))
	s.step(1)
	expect(t, "why the third ended", third.goodbye, "the game has removed your character; join again to start afresh")
	expect(t, "whether a fourth has coins", s.join("ann").Self().Has("Purse"), false)
}

func TestANameBelongsToOnePlayer(t *testing.T) {
	s := start(t, network(`"Players": 2`), nil)
	s.join("Ann").Close()
	s.step(2)
	refusal := func(id, name string) string {
		session := s.Connect(host.Identity{ID: id, Name: name}, wire.Raw, false)
		s.step(1)
		reason, _ := session.Outbox.Closed()
		return reason
	}
	for _, name := range []string{"ann", " ANN ", "Ａnn"} {
		expect(t, "whether "+name+" is taken", strings.Contains(refusal("other", name), "belongs to another player"), true)
	}
	for _, name := range []string{"", " ", "a\nb", "a\u202eb", "a\u200bnn", "\xff", strings.Repeat("é", 17)} {
		expect(t, fmt.Sprintf("whether %q is refused", name), strings.Contains(refusal("other", name), "your Name must"), true)
	}
	expect(t, "the refusal of a new name", refusal("id of Ann", "Anna"), "")
	expect(t, "the refusal of the name that she left", refusal("other", "<b>ann</b>")+refusal("other", "Ann"), "")
	expect(t, "the refusal of a third", refusal("third", "Cy"), "the server is full; try again later")
}

func TestAKickedPlayerIsHeardNoMore(t *testing.T) {
	orders := 0
	s := start(t, network(""), func(s *server) error {
		return onEach(s, s.order, func(*ecs.Tick, ecs.Entity, order) { orders++ })
	})
	ann := s.join("ann")
	s.Kick(identity("ann").PlayerID(), "go")
	for range 40 {
		_ = ann.send(t, order{})
	}
	s.step(1)
	expect(t, "the orders handled, and who is online", fmt.Sprint(orders, len(s.Players())), "0 0")
}

func TestAPlayerWithoutAnEntityViewerGetsTerrain(t *testing.T) {
	s := start(t, network(""), nil)
	ann := s.join("ann")
	must(t, s.world.Remove(ann.entity, s.sight))
	s.put(ann.entity, s.at(1000, 0))
	s.step(10)
	expect(t, "the columns that she has", len(ann.Terrain.Loaded()), 9)
}

func TestMessagesAreCheckedAndComeFromThePlayer(t *testing.T) {
	type from struct {
		ecs.Entity
		order
	}
	var got []from
	s := start(t, network(`"MessagesPerSecond": 10`), func(s *server) error {
		return onEach(s, s.order, func(_ *ecs.Tick, e ecs.Entity, o order) { got = append(got, from{e, o}) })
	})
	near, far := s.world.Spawn(s.at(1, 1)), s.world.Spawn(s.at(40, 0))
	ann := s.join("ann")
	farID, hasID := s.Sync().NetworkID(far)
	expect(t, "whether the far entity has an id to guess", hasID, true)
	venom := abi.EffectID(schema.AssetOf("Venom"))
	must(t, ann.send(t, order{Target: s.seen(ann, near).ID, Effect: venom, Speed: 1.5, Count: 200, Rank: 9}))
	must(t, ann.send(t, order{Effect: abi.EffectID(schema.AssetOf("Stone"))}))
	must(t, ann.send(t, order{Target: schema.Entity(farID)}))
	must(t, s.Reload())
	s.step(1)
	want := []from{{ann.entity, order{Target: near, Effect: venom, Speed: 1.5, Count: 200}}, {Entity: ann.entity}}
	expect(t, "the orders", fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	expect(t, "the last acknowledged", ann.Acknowledged, 3)

	forged := func(p *player, name string, cell int, value int64) error {
		message := wire.Message{Sequence: 1}
		message.Append(p.Catalog.Type(name))[cell] = value
		var w wire.Writer
		p.Catalog.WriteMessage(&w, &message)
		return p.Receive(t.Context(), wire.AppendFrame(nil, wire.IDMessage, w.Bytes(), wire.Raw))
	}
	for want, misbehave := range map[string]func(*player) error{
		`field "Speed" of Order is not a finite number`: func(p *player) error { return p.send(t, order{Speed: float32(math.NaN())}) },
		`field "Count" of Order is out of range`:        func(p *player) error { return forged(p, "Order", 3, 256) },
		"clients may not send Shout":                    func(p *player) error { return forged(p, "Shout", 1, 1) },
		"Position is not an event":                      func(p *player) error { return forged(p, "Position", 0, 1) },
		"expected an uncompressed Message":              func(p *player) error { return p.Receive(t.Context(), []byte{3, 1, 0}) },
		"more than 10 messages a second": func(p *player) (err error) {
			for err == nil {
				err = p.send(t, nil)
			}
			return err
		},
	} {
		bob := s.join("bob")
		if err := misbehave(bob); err == nil {
			t.Fatalf("no error for %s", want)
		}
		if s.step(10); !strings.Contains(bob.goodbye, want) || len(s.Players()) != 1 {
			t.Errorf("bob was told %q, and not %q", bob.goodbye, want)
		}
	}
}

// link delays frames by a varying number of ticks, and keeps their order.
type link struct {
	frames [][]byte
	due    []uint64
}

func (l *link) push(frame []byte, due uint64) {
	l.frames, l.due = append(l.frames, append([]byte{}, frame...)), append(l.due, due)
}

func (l *link) deliver(now uint64, to func([]byte)) {
	for ; len(l.due) > 0 && l.due[0] <= now; l.frames, l.due = l.frames[1:], l.due[1:] {
		to(l.frames[0])
	}
}

func TestPredictionConvergesUnderDelayAndJitter(t *testing.T) {
	dir := writeMod(t, network(""))
	rapid.Check(t, func(dice *rapid.T) {
		s := open(dice, dir, func(s *server) error {
			return onEach(s, s.order, func(t *ecs.Tick, e ecs.Entity, o order) {
				if o.Count == 0 { // the server refuses the others, which the client cannot know
					host.Do(s.Host, t, abi.ApplyEffect{Target: e, Effect: o.Effect})
				}
				s.shout.Send(t, e, shout{Volume: int32(o.Speed)})
			})
		})
		defer s.Close()
		ann := s.connect("ann")
		ann.SkipTerrain, ann.stalled = true, true
		firstTime := map[uint64]int{}
		ann.Predicted.Cycled = func(c effects.Cycle) {
			if engine := ann.Predictor().Engine(); engine.Authoritative() {
				dice.Fatalf("a client claims to be authoritative")
			} else if !engine.Replaying() && c.Effect == schema.AssetOf("Venom") {
				firstTime[engine.Now()]++
			}
		}
		var up, down link
		delay, jitter := rapid.Uint64Range(0, 6).Draw(dice, "delay"), rapid.Uint64Range(0, 4).Draw(dice, "jitter")
		due := func() uint64 { return s.world.Now() + delay + rapid.Uint64Range(0, jitter).Draw(dice, "late") }
		health := func(engine *effects.Engine, e ecs.Entity) float64 {
			stat, _ := engine.Stat(e, effects.Health)
			return stat.Value
		}
		predicted := map[uint64]float64{}
		tick := func() {
			up.deliver(s.world.Now(), func(frame []byte) { must(dice, ann.Receive(t.Context(), frame)) })
			s.step(1)
			must(dice, ann.Outbox.Drain(func(frame []byte) error { down.push(frame, due()); return nil }))
			down.deliver(s.world.Now(), func(frame []byte) { must(dice, ann.Apply(frame)) })
		}
		for ann.Predictor() == nil {
			tick()
		}
		sent := rapid.IntRange(1, 6).Draw(dice, "orders")
		for i := range sent {
			o := order{Effect: abi.EffectID(schema.AssetOf("Venom")), Speed: float32(i), Count: uint8(rapid.IntRange(0, 1).Draw(dice, "refused") * min(i, 1))}
			frame, sequence, err := ann.Message("Order", o)
			must(dice, err)
			up.push(frame, due())
			must(dice, ann.Predictor().Predict(sequence, effects.Input{Apply: abi.Asset(o.Effect)}))
			expect(dice, "whether the effect shows at once", ann.Predictor().Engine().HasEffect(effects.Self, abi.Asset(o.Effect)), true)
			for range rapid.IntRange(0, 8).Draw(dice, "pause") {
				tick()
			}
		}
		_, err := s.Effects().Damage(effects.Hit{Target: ann.entity, Cause: schema.AssetOf("Fire"), Amount: 3})
		must(dice, err)
		for range 2*(delay+jitter) + 2 {
			tick()
		}
		actual := map[uint64]float64{}
		for range 60 {
			tick()
			engine := ann.Predictor().Engine()
			predicted[engine.Now()], actual[s.world.Now()] = health(engine, effects.Self), health(s.Effects(), ann.entity)
		}
		compared := 0
		for now, got := range predicted {
			if want, passed := actual[now]; passed {
				compared++
				expect(dice, fmt.Sprint("the health predicted for tick ", now), got, want)
			}
		}
		expect(dice, "whether it was compared, and hurt", compared > 5 && health(s.Effects(), ann.entity) < 97, true)
		expect(dice, "the events", len(ann.events), sent)
		for now, count := range firstTime {
			expect(dice, fmt.Sprint("the cycles shown for tick ", now), count, 1)
		}
		stat, _ := ann.Self().Stat("Health")
		expect(dice, "the mirror's health", stat.Value, rounded(health(s.Effects(), ann.entity), 0.001))
	})
}

func FuzzMirror(f *testing.F) {
	s := open(f, writeMod(f, network("")), nil)
	defer s.Close()
	e := s.world.Spawn(s.at(1, 1), s.Living.Value(abi.Living{}), s.gear.Value(gear{Big: 5}))
	s.codec = wire.Raw
	ann := s.join("ann")
	var joining [][]byte
	for _, frame := range ann.frames {
		if wire.ID(frame[0]) != wire.IDSetChunk || len(joining) < 6 {
			joining = append(joining, frame)
			f.Add(frame)
		}
	}
	ann.frames = nil
	s.apply("Venom", e)
	s.apply("Venom", ann.entity)
	s.put(e, s.aim.Value(aim{Target: ann.entity}))
	s.put(e, s.at(2, 2))
	s.shout.Post(s.world, e, shout{At: e})
	s.Terrain().SetBlock(terrain.Pos{Y: 9}, stone)
	s.step(1)
	for _, frame := range ann.frames {
		f.Add(frame)
		f.Add(wire.AppendFrame(nil, wire.ID(frame[0]), frame[2:], wire.Zstd))
		f.Add(wire.AppendFrame(nil, wire.ID(frame[0]), frame[2:], wire.Deflate))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		m := client.Mirror{Handlers: client.Handlers{Effect: func(*client.Entity, abi.EntityEffects, client.EffectNews) {}}}
		for _, good := range joining {
			must(t, m.Apply(good))
		}
		if m.Apply(frame) != nil {
			return
		}
		for i, e := range m.Entities() {
			if i > 0 && m.Entities()[i-1].ID >= e.ID || m.Entity(e.ID) != e {
				t.Fatalf("the entities are out of order")
			}
			for v := range e.Values {
				expect(t, "the row's size", len(v.Row()), v.Type.Schema.Size)
			}
		}
	})
}

func FuzzMessages(f *testing.F) {
	s := open(f, writeMod(f, network("")), func(s *server) error {
		return onEach(s, s.order, func(_ *ecs.Tick, _ ecs.Entity, o order) {
			if math.IsNaN(float64(o.Speed-o.Speed)) || o.Rank != 0 || o.Target != ecs.Nobody && !s.world.Alive(o.Target) {
				s.t.Fatalf("a mod was given %+v", o)
			}
		})
	})
	defer s.Close()
	frame, _, err := s.join("ann").Message("Order", order{Target: 1, Effect: abi.EffectID(schema.AssetOf("Venom")), Speed: 2, Count: 3})
	must(f, err)
	f.Add(frame)
	f.Fuzz(func(t *testing.T, frame []byte) {
		s.t = t
		session := s.Connect(identity("bob"), wire.Raw, false)
		defer session.Close()
		err := session.Receive(t.Context(), frame)
		s.step(1)
		_, closed := session.Outbox.Closed()
		expect(t, "whether the session is over", closed, err != nil)
	})
}
