package netsync_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/netsync/client"
	"github.com/modhost/modhost/netsync/wire"
)

type (
	atlas struct{ Pixels [1000]uint8 }
	// squad is large, so that few of them use up a tick's labour.
	squad struct {
		Leader ecs.Entity
		Pixels [1000]uint8
	}
)

// greedy is a server with a mod of that name, which has the two large types and runs what it is given.
type greedy struct {
	*server
	atlas ecs.Component[atlas]
	squad ecs.Component[squad]
	job   func(*ecs.Tick)
}

func startGreedy(t *testing.T, players int) *greedy {
	g := &greedy{}
	g.server = start(t, network(`"BytesPerSecond": 8000000`), func(s *server) error {
		mod, err := s.world.NewOwner("test:greedy", ecs.Limits{Entities: 1 << 20, Archetypes: 99, Bytes: 1 << 30}, nil)
		must(t, err)
		itsOwn := func(spec *ecs.TypeSpec) { spec.Owner = mod }
		g.atlas, g.squad = ecs.NewComponent[atlas](s.world, "Atlas", ecs.ToViewers, itsOwn), ecs.NewComponent[squad](s.world, "Squad", ecs.ToViewers, itsOwn)
		return s.world.AddSystem(ecs.System{Name: "job", Owner: mod, Run: func(t *ecs.Tick) {
			if g.job != nil {
				g.job(t)
			}
			g.job = nil
		}})
	})
	for i := range players {
		g.join(fmt.Sprint("player", i))
	}
	return g
}

func (g *greedy) spawn(count int, values ...ecs.Value) (all []ecs.Entity) {
	for range count {
		all = append(all, g.world.Spawn(append(values, g.at(1, 1))...))
	}
	return all
}

// having counts, over all clients, the entities that they have and that pass a test.
func (g *greedy) having(entities []ecs.Entity, passes func(*client.Entity) bool) (count int) {
	for _, p := range g.players {
		for _, e := range entities {
			if seen := g.seen(p, e); seen != nil && passes(seen) {
				count++
			}
		}
	}
	return count
}

// expectTurns runs until all clients have the entities as they should be. That must take more than a tick, and hold up nothing else.
func (g *greedy) expectTurns(entities []ecs.Entity, done func(*client.Entity) bool) {
	g.t.Helper()
	bystander, ticks := g.spawn(1), 0
	for ; g.having(entities, done) < len(entities)*len(g.players); ticks++ {
		expect(g.t, "whether they are still waiting after ten ticks", ticks == 10, false)
		g.put(bystander[0], g.at(float32(ticks), 0))
		g.step(1)
		expect(g.t, "the clients that have the bystander as it is", g.having(bystander, func(e *client.Entity) bool {
			at, _ := client.Get[abi.Position](e, "Position")
			return at.X == float32(ticks)
		}), len(g.players))
	}
	expect(g.t, "whether they took turns", ticks > 1, true)
}

func (g *greedy) expectNamedOnce(problem string) {
	g.t.Helper()
	if log := g.log.String(); strings.Count(log, "mod=") != 1 || !strings.Contains(log, problem) || !strings.Contains(log, "mod=test:greedy") {
		g.t.Fatalf("the log should say %q and name the mod, once:\n%s", problem, log)
	}
}

func TestVeryLargeComponentsTakeTurns(t *testing.T) {
	g := startGreedy(t, 1)
	maps := g.spawn(2200, g.atlas.Value(atlas{}), g.Living.Value(abi.Living{}))
	g.expectTurns(maps, func(*client.Entity) bool { return true })
	// The engine reports a change on one tick only, which for half of them is not their turn.
	for _, e := range maps {
		g.apply("Shield", e)
	}
	g.expectTurns(maps, func(e *client.Entity) bool { return len(e.Effects()) == 1 })
	g.expectNamedOnce("too many values")
}

func TestStandingDisguisesTakeTurnsAndLetNoTruthThrough(t *testing.T) {
	g := startGreedy(t, 10)
	spies := g.spawn(220, g.squad.Value(squad{}), g.gear.Value(gear{Big: 1}))
	g.job = func(t *ecs.Tick) {
		for _, p := range g.players {
			for _, e := range spies {
				host.Show(g.Host, t, p.entity, e, g.gear, abi.ShowingValue, gear{Big: 2})
			}
		}
	}
	for _, p := range g.players {
		p.Spawned = func(e *client.Entity) {
			shown, _ := client.Get[gear](e, "Gear")
			expect(t, "whether a client has the truth", shown.Big == 1, false)
		}
	}
	g.expectTurns(spies, func(*client.Entity) bool { return true })
	g.expectNamedOnce("look different")
}

func TestReferencesToUnseenEntitiesTakeTurns(t *testing.T) {
	g := startGreedy(t, 10)
	leader := g.spawn(1, g.concealed.Value(abi.Concealed{}), g.owner.Value(abi.OwnedBy{Player: identity("player0").PlayerID()}))[0]
	squads := g.spawn(250, g.squad.Value(squad{Leader: leader}))
	g.expectTurns(squads, func(*client.Entity) bool { return true })
	g.step(3)
	expect(t, "the squads whose leader is known", g.having(squads, func(e *client.Entity) bool {
		s, _ := client.Get[squad](e, "Squad")
		return s.Leader != ecs.Nobody
	}), len(squads))
	g.expectNamedOnce("look different")
}

func TestOneViewerHoldsOnlySoManyReplicas(t *testing.T) {
	g := startGreedy(t, 1)
	var pets []ecs.Entity
	pet := g.world.Bundle(g.at(1, 1), g.atlas.Value(atlas{}), g.owner.Value(abi.OwnedBy{Player: identity("player0").PlayerID()}))
	g.job = func(t *ecs.Tick) {
		for range 400 {
			t.Spawn(pet, ecs.ReasonSpawn)
		}
	}
	g.step(2)
	for chunk := range g.world.Query(ecs.Has(g.atlas)).Chunks {
		pets = append(pets, chunk.Entities()...)
	}
	for _, e := range pets {
		g.put(e, g.atlas.Value(atlas{Pixels: [1000]uint8{7}}))
	}
	g.step(2)
	current := g.having(pets, func(e *client.Entity) bool {
		a, _ := client.Get[atlas](e, "Atlas")
		return a.Pixels[0] == 7
	})
	expect(t, "the pets that are kept up to date", current, 262)
	g.expectNamedOnce("look different")
}

func TestAFloodOfPublicEventsIsCutShortAndNamed(t *testing.T) {
	const players, shouts = 10, 5000
	g := startGreedy(t, players)
	g.job = func(t *ecs.Tick) {
		for range shouts {
			g.shout.Send(t, g.players[0].entity, shout{})
		}
		for _, p := range g.players {
			host.Tell(g.Host, t, p.entity, ecs.Nobody, g.whisper, shout{})
		}
	}
	g.step(1)
	total := 0
	for _, p := range g.players {
		total += len(p.events)
		expect(t, "whether each hears some, and what it is told", len(p.events) > shouts/5 && strings.Contains(fmt.Sprint(p.events), "Whisper"), true)
	}
	expect(t, "whether many were left out", total < players*shouts*2/3, true)
	g.expectNamedOnce("too many events")
}

func TestTextsThatNoClientCouldTakeAreALoadError(t *testing.T) {
	dir := writeMod(t, "")
	testkit.Write(t, filepath.Join(dir, "wordy/manifest.json"), `{"Group": "test", "Name": "wordy", "Version": "1.0.0"}`)
	testkit.Write(t, filepath.Join(dir, "m/Server/Languages/en-US/client.lang"), "hello = Hello")
	// In JSON, each of these takes six bytes.
	write := func(count int) {
		testkit.Write(t, filepath.Join(dir, "wordy/Server/Languages/fr-FR/client.lang"), "essay = "+strings.Repeat("<", count))
	}
	write(wire.MaxServerPayload / 6)
	if _, err := host.Open(dir, host.Options{}); err == nil || !strings.Contains(err.Error(), "of which test:wordy has") {
		t.Errorf("the error is %v", err)
	}
	write(wire.MaxServerPayload/6 - 1000)
	open(t, dir, nil).Close()
}
