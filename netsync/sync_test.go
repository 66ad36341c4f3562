package netsync_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

var stone = terrain.Block{Type: schema.AssetOf("Stone")}

// packets lists the ids of the frames that a player has had since the last call.
func (p *player) packets() (ids []wire.ID) {
	for _, frame := range p.frames {
		ids = append(ids, wire.ID(frame[0]))
	}
	p.frames = nil
	return ids
}

func (s *server) apply(effect string, to ecs.Entity) {
	_, err := s.Effects().Apply(effects.Application{Target: to, Effect: schema.AssetOf(effect)})
	must(s.t, err)
}

func TestJoiningSendsTerrainNearestFirstAndThenEntities(t *testing.T) {
	s := start(t, `"ViewRadius": 3, "SpawnRadius": 3`, nil)
	ann := s.join("ann")
	var distances []int32
	for _, frame := range ann.frames {
		if id, payload, _ := wire.ReadFrame(frame); id == wire.IDSetChunk {
			chunk, err := wire.ReadSetChunk(payload)
			must(t, err)
			distances = append(distances, chunk.X*chunk.X+chunk.Z*chunk.Z)
		}
	}
	expect(t, "the order", fmt.Sprintf("%v", slices.Compact(ann.packets())), "[SetClientId ViewRadius Schemas Texts SetChunk EffectsRecord EntityUpdates]")
	expect(t, "the number of chunks", len(distances), 37*terrain.ColumnChunks)
	expect(t, "whether the nearest came first", slices.IsSorted(distances), true)
	expect(t, "NewSpawn on first sight", ann.Self().Has("NewSpawn"), true)
	s.step(1)
	expect(t, "NewSpawn afterwards", ann.Self().Has("NewSpawn"), false)
	expect(t, "a quiet tick's frames", len(ann.frames), 1)
	expect(t, "whether it is small", len(ann.frames[0]) <= 5, true)
}

// Whatever happens out of view or in secret, the bytes that a client gets are the same.
func TestNothingThatIsHiddenChangesAByte(t *testing.T) {
	play := func(hidden int) [][]byte {
		s := start(t, network(""), nil)
		near := s.world.Spawn(s.at(5, 5), s.Living.Value(abi.Living{}), s.gear.Value(gear{}))
		far := s.world.Spawn(s.at(300, 0), s.Living.Value(abi.Living{}))
		unseen := s.world.Spawn(s.at(1, 1), s.concealed.Value(abi.Concealed{}))
		ann := s.join("ann")
		s.put(near, s.aim.Value(aim{}))
		for i := range 40 {
			n := hidden * i
			s.put(far, s.at(300+float32(n), 0))
			s.put(unseen, s.gear.Value(gear{Big: int64(n)}))
			s.put(near, s.gear.Value(gear{Heat: float32(i), Ammo: int16(n), Secret: uint16(n)}))
			s.put(near, s.purse.Value(purse{uint32(n)}))
			must(t, s.Effects().SetStat(near, schema.AssetOf("Focus"), float64(n)))
			_, err := s.Effects().Apply(effects.Application{Target: near, Effect: schema.AssetOf("Shield"), Magnitude: effects.Some(float64(1 + n))})
			must(t, err)
			s.shout.Post(s.world, near, shout{At: [...]ecs.Entity{ecs.Nobody, far, unseen}[n%3], Hint: int32(n)})
			if n%2 == 1 {
				s.apply("Venom", far)
				s.shout.Post(s.world, far, shout{})
				s.shout.Post(s.world, unseen, shout{})
				s.whisper.Post(s.world, near, shout{})
				s.put(near, s.aim.Value(aim{Target: far, Backup: unseen}))
			}
			s.step(1)
		}
		expect(t, "the shouts heard", len(ann.events), 40)
		return ann.frames
	}
	if !slices.EqualFunc(play(0), play(1), bytes.Equal) {
		t.Error("the frames differ")
	}
}

func TestEventsReachTheirAudienceOnce(t *testing.T) {
	s := start(t, network(""), func(s *server) error {
		return s.world.AddSystem(ecs.System{Name: "hush", On: ecs.Handle(s.shout), Run: func(t *ecs.Tick) {
			for chunk := range t.Chunks {
				for i, event := range s.shout.In(chunk) {
					chunk.Cancelled()[i] = event.Volume == 13
				}
			}
		}})
	})
	ann, bob := s.join("ann"), s.join("bob")
	pet := s.world.Spawn(s.at(3, 3), s.owner.Value(abi.OwnedBy{Player: identity("ann").PlayerID()}))
	s.shout.Post(s.world, pet, shout{At: bob.entity, Volume: 1, Hint: 7}) // on the tick of its first sight
	s.whisper.Post(s.world, pet, shout{Volume: 2})
	s.shout.Post(s.world, pet, shout{Volume: 13})
	s.shout.Post(s.world, ecs.Nobody, shout{Volume: 3})
	s.step(1)
	petID, bobID := s.seen(ann, pet).ID, bob.Self().ID
	s.Sync().Viewer(bob.entity).Tell(ecs.Nobody, s.whisper.Type(), schema.Bytes(&shout{Volume: 4}))
	s.shout.Post(s.world, pet, shout{Volume: 5})
	must(t, s.world.Despawn(pet))
	s.step(3)

	byVolume := func(p *player) string {
		slices.SortFunc(p.events, func(a, b heard) int { return int(a.Volume - b.Volume) })
		return fmt.Sprint(p.events)
	}
	world, last := heard{"Shout", 0, shout{Volume: 3}}, heard{"Shout", petID, shout{Volume: 5}}
	expect(t, "what ann heard", byVolume(ann), fmt.Sprint([]heard{{"Shout", petID, shout{bobID, 1, 7}}, {"Whisper", petID, shout{Volume: 2}}, world, last}))
	expect(t, "what bob heard", byVolume(bob), fmt.Sprint([]heard{{"Shout", petID, shout{bobID, 1, 0}}, world, {"Whisper", 0, shout{Volume: 4}}, last}))
}

func TestEffectsComeChangeCycleAndGo(t *testing.T) {
	s := start(t, network(""), nil)
	victim := s.world.Spawn(s.at(2, 0), s.Living.Value(abi.Living{}))
	s.apply("Shield", victim)
	ann := s.connect("ann")
	news := map[string]int{}
	ann.Effect = func(_ *client.Entity, effect abi.EntityEffects, what client.EffectNews) {
		news[fmt.Sprint(ann.Catalog.AssetID(abi.Asset(effect.Effect)), [...]string{" added", " changed", " cycled", " removed"}[what])]++
	}
	s.step(10)
	s.apply("Drain", victim)
	s.apply("Venom", victim)
	s.step(1)
	s.apply("Venom", victim)
	s.step(40)
	expect(t, "the news", fmt.Sprint(news["Shield added"], news["Venom added"], news["Venom changed"], news["Venom removed"], news["Drain removed"]), "1 1 1 1 1")
	expect(t, "whether Venom's cycles were cued", news["Venom cycled"] >= 9, true)
}

func TestBlockChangesGoInBatches(t *testing.T) {
	s := start(t, network(""), nil)
	ann := s.join("ann")
	ann.packets()
	for at := range (terrain.Box{Min: terrain.Pos{Y: -40}, Max: terrain.Pos{X: 31, Y: -40, Z: 31}}).All {
		s.Terrain().SetBlock(at, terrain.Block{Type: schema.AssetOf("Sand"), Filler: 2, Rotation: 3})
	}
	s.Terrain().SetBlock(terrain.Pos{Y: 41}, stone)
	s.Terrain().SetFluid(terrain.Pos{Y: 42}, terrain.Fluid{Type: schema.AssetOf("Water"), Level: 3})
	s.step(1)
	expect(t, "the packets", fmt.Sprintf("%v", ann.packets()), "[ServerSetBlocks ServerSetBlock ServerSetFluid EntityUpdates]")
	for at := range (terrain.Box{Min: terrain.Pos{X: -3, Y: -41}, Max: terrain.Pos{X: 3, Y: 43, Z: 3}}).All {
		got, _ := ann.Terrain.Cell(at)
		want, _ := s.Terrain().Cell(at)
		gotLight, _ := ann.Terrain.Light(at)
		wantLight, _ := s.Terrain().Light(at)
		expect(t, fmt.Sprint("the cell at ", at), fmt.Sprint(got, gotLight), fmt.Sprint(want, wantLight))
	}
}

func TestABlockCanBeShownToOnePlayer(t *testing.T) {
	s := start(t, network(""), nil)
	ann, bob, at := s.join("ann"), s.join("bob"), terrain.Pos{X: 1, Y: 50}
	check := func(when string, want terrain.Block) {
		t.Helper()
		s.step(30)
		got, _ := ann.Terrain.Block(at)
		others, _ := bob.Terrain.Block(at)
		truth, _ := s.Terrain().Block(at)
		expect(t, when+", ann's block", got, want)
		expect(t, when+", bob's block", others, truth)
	}
	viewer := s.Sync().Viewer(ann.entity)
	viewer.ShowBlock(at, stone)
	check("shown", stone)
	viewer.ShowTrueBlock(at)
	check("restored", terrain.Block{})
	viewer.ShowBlock(at, stone)
	s.step(1)
	s.Terrain().SetBlock(at, sand)
	check("really changed", sand)
	viewer.ShowBlock(at, stone)
	s.put(ann.entity, s.at(500, 0))
	s.step(1)
	s.put(ann.entity, s.at(0, 0))
	check("after leaving", sand)
}

func TestATightBudgetHoldsAndStarvesNobody(t *testing.T) {
	const budget, count = 6000, 400
	s := start(t, network(fmt.Sprint(`"BytesPerSecond": `, budget)), nil)
	ann := s.join("ann")
	s.step(300)
	var crowd []ecs.Entity
	for i := range count {
		crowd = append(crowd, s.world.Spawn(s.at(float32(i)/count*30, 0), s.gear.Value(gear{})))
	}
	updated, before := map[schema.Entity]int{}, ann.Outbox.Sent()
	ann.Changed = func(e *client.Entity) { updated[e.ID]++ }
	for tick := range 300 {
		for i, e := range crowd {
			s.put(e, s.gear.Value(gear{Exact: float32(math.Sqrt(float64(tick + i)))}))
		}
		s.step(1)
	}
	if sent := ann.Outbox.Sent() - before; sent > budget*10*5/4 || sent < budget*10/2 {
		t.Errorf("ten seconds took %d bytes, on a budget of %d a second", sent, budget)
	}
	nearest, farthest := updated[s.seen(ann, crowd[0]).ID], updated[s.seen(ann, crowd[count-1]).ID]
	if farthest == 0 || nearest <= farthest {
		t.Errorf("the nearest was updated %d times, and the farthest %d", nearest, farthest)
	}
}

func TestInACrowdTheNearestAreSeen(t *testing.T) {
	s := start(t, network(`"EntitiesInView": 50`), nil)
	ann := s.join("ann")
	var crowd []ecs.Entity
	for i := range 300 {
		crowd = append(crowd, s.world.Spawn(s.at(30-float32(i)/10, 0)))
	}
	for range 100 {
		s.step(1)
		if len(ann.Entities()) > 50 || ann.Self() == nil || s.seen(ann, crowd[290]) == nil || s.seen(ann, crowd[200]) != nil {
			t.Fatalf("ann sees %d entities, or the wrong ones", len(ann.Entities()))
		}
	}
	for _, e := range crowd[1:] {
		must(t, s.world.Despawn(e))
	}
	s.step(300)
	expect(t, "whether the farthest is seen once the crowd has gone", s.seen(ann, crowd[0]) != nil, true)
}

func TestAClientThatStopsReadingIsSkippedAndThenDropped(t *testing.T) {
	s := start(t, network(`"BytesPerSecond": 100000`), nil)
	ann, bob := s.join("ann"), s.join("bob")
	s.step(60)
	var crowd []ecs.Entity
	for range 300 {
		crowd = append(crowd, s.world.Spawn(s.at(1, 1)))
	}
	stir := func(ticks int) {
		for range ticks {
			for _, e := range crowd {
				s.put(e, s.gear.Value(gear{Exact: float32(s.world.Now())}))
			}
			s.step(1)
		}
	}
	bob.stalled = true
	stir(200)
	bob.packets()
	s.drain(bob)
	if waiting := len(bob.packets()); waiting > 60 {
		t.Errorf("%d packets were built for a client that was not reading", waiting)
	}
	stir(400)
	s.drain(bob)
	expect(t, "why bob was dropped", bob.goodbye, "your connection cannot keep up with the world")
	expect(t, "who is online", len(s.Players()), 1)
	expect(t, "ann's tick", ann.Tick, s.world.Now())
}

func TestSystemsCanJoinTheThreeGroups(t *testing.T) {
	var doomed ecs.Entity
	s := start(t, network(""), func(s *server) error {
		return s.world.AddSystem(ecs.System{Name: "late", Group: netsync.QueueUpdates, Run: func(t *ecs.Tick) {
			t.Despawn(doomed, ecs.ReasonRemove)
			for _, p := range s.Players() {
				s.purse.Put(t, p.Entity, purse{uint32(t.Now())})
				host.Show(s.Host, t, p.Entity, p.Entity, s.gear, abi.ShowingValue, gear{Big: 9})
				host.Tell(s.Host, t, p.Entity, ecs.Nobody, s.whisper, shout{})
			}
		}})
	})
	ann := s.join("ann")
	seen := s.world.Spawn(s.at(1, 0))
	s.step(1)
	doomed, ann.events = seen, nil
	s.step(1)
	coins, _ := client.Get[purse](ann.Self(), "Purse")
	shown, _ := client.Get[gear](ann.Self(), "Gear")
	expect(t, "entities, coins, gear and events", fmt.Sprint(len(ann.Entities()), coins.Coins, shown.Big, len(ann.events)), fmt.Sprint(1, s.world.Now(), 9, 1))
}

func TestATypeThatCannotBeSentAsDeclaredIsRefused(t *testing.T) {
	_, err := host.Open(writeMod(t, ""), host.Options{Setup: func(h *host.Host) error {
		ecs.NewComponent[struct{ Map [2000]uint8 }](h.World(), "Atlas", ecs.ToViewers)
		ecs.NewResource[purse](h.World(), "Vault", ecs.ToOwner)
		ecs.NewComponent[aim](h.World(), "Plan", ecs.FromClients)
		return nil
	}})
	for _, want := range []string{"Atlas has 2000 values for clients, and the limit is 1024", "Vault is a resource, which has no owner", "Plan is no event"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and lacks %q", err, want)
		}
	}
}

func TestWorkersShareALargeWorldAndSendTheSame(t *testing.T) {
	play := func(workers int) [][]byte {
		s := openWith(t, writeMod(t, `"ViewRadius": 1, "Network": {"EntitiesInView": 20000, "BytesPerSecond": 8000000}`), host.Options{Workers: workers}, nil)
		defer s.Close()
		ann, bob := s.join("ann"), s.join("bob")
		var crowd []ecs.Entity
		for i := range 13_000 {
			crowd = append(crowd, s.world.Spawn(s.at(float32(i%50), float32(i/1000)), s.Living.Value(abi.Living{})))
		}
		for tick := range 6 {
			for i, e := range crowd {
				if s.put(e, s.at(float32(i%41)-float32(tick*(i%7))/9, float32(i/1000))); i%17 == tick {
					s.apply("Venom", e)
					s.put(e, s.aim.Value(aim{Target: crowd[i/2]}))
				}
			}
			s.step(1)
		}
		expect(t, "whether there was enough to share", len(ann.Entities()) > 9000, true)
		return append(ann.frames, bob.frames...)
	}
	if !slices.EqualFunc(play(1), play(3), bytes.Equal) {
		t.Error("the frames differ")
	}
}
