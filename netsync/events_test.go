package netsync_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/netsync/wire"
	"github.com/modhost/modhost/schema"
)

// volumes lists those of the shouts that a player has heard, in order.
func (p *player) volumes() string {
	var volumes []int32
	for _, h := range p.events {
		volumes = append(volumes, h.Volume)
	}
	return fmt.Sprint(volumes)
}

// onJoined sets up a server that calls greet with each player who joins.
func onJoined(greet func(s *server, t *ecs.Tick, player ecs.Entity)) func(*server) error {
	return func(s *server) error {
		var joined ecs.Event[abi.Joined]
		must(s.t, joined.Bind(s.world))
		return onEach(s, joined, func(t *ecs.Tick, e ecs.Entity, _ abi.Joined) { greet(s, t, e) })
	}
}

func TestEventsForAJoiningPlayerWaitForTheirEntity(t *testing.T) {
	s := start(t, `"ViewRadius": 4`, onJoined(func(s *server, t *ecs.Tick, e ecs.Entity) {
		host.Tell(s.Host, t, e, e, s.whisper, shout{Volume: 1})
	}))
	ann := s.connect("ann")
	s.step(1)
	s.whisper.Post(s.world, ann.entity, shout{Volume: 2})
	s.shout.Post(s.world, ann.entity, shout{Volume: 3})
	must(t, s.Reload())
	s.step(1)
	expect(t, "whether she is still waiting for terrain", ann.Self() == nil, true)
	s.step(20)
	expect(t, "what she heard", ann.volumes(), "[1 2 3]")
}

func TestEventsKeepTheirOrderWhoeverTheyAreFor(t *testing.T) {
	s := start(t, network(""), nil)
	ann := s.join("ann")
	for i := int32(0); i < 4; i += 2 {
		s.Sync().Viewer(ann.entity).Tell(ecs.Nobody, s.whisper.Type(), schema.Bytes(&shout{Volume: i}))
		s.shout.Post(s.world, ann.entity, shout{Volume: i + 1})
	}
	s.step(1)
	expect(t, "what she heard", ann.volumes(), "[0 1 2 3]")
}

func TestTheLastEventsOfAnEntityArrive(t *testing.T) {
	for _, group := range []string{netsync.FindVisible, netsync.QueueUpdates, netsync.SendPackets} {
		var doomed ecs.Entity
		s := start(t, network(""), func(s *server) error {
			return s.world.AddSystem(ecs.System{Name: "late", Group: group, Run: func(t *ecs.Tick) { t.Despawn(doomed, ecs.ReasonRemove) }})
		})
		ann, bob := s.join("ann"), s.join("bob")
		pet := s.world.Spawn(s.at(3, 3), s.owner.Value(abi.OwnedBy{Player: identity("ann").PlayerID()}))
		passer := s.world.Spawn(s.at(4, 4))
		s.step(1)
		id := s.seen(ann, pet).ID
		s.shout.Post(s.world, pet, shout{Volume: 1, Hint: 7})
		s.whisper.Post(s.world, pet, shout{Volume: 2})
		s.put(passer, s.at(500, 0))
		doomed = pet
		s.step(3)
		expect(t, "before "+group+", what the owner heard", fmt.Sprint(ann.events),
			fmt.Sprint([]heard{{"Shout", id, shout{Volume: 1, Hint: 7}}, {"Whisper", id, shout{Volume: 2}}}))
		expect(t, "before "+group+", what another heard", fmt.Sprint(bob.events), fmt.Sprint([]heard{{"Shout", id, shout{Volume: 1}}}))
	}
}

func TestAFloodOfEventsDisconnectsNoSlowReader(t *testing.T) {
	const bytesPerTick = 2000
	s := start(t, network(""), nil)
	s.codec = wire.Raw
	ann := s.join("ann")
	s.step(30)
	credit, ticks, errDone := 0, 0, errors.New("done")
	flood := func() {
		for range 1200 {
			s.shout.Post(s.world, ecs.Nobody, shout{Volume: 1 << 30})
		}
		s.Step()
		credit, ticks = credit+bytesPerTick, ticks+1
	}
	var err error
	for err == nil {
		flood()
		err = ann.Outbox.Drain(func(frame []byte) error {
			for credit -= len(frame); credit < 0; {
				flood()
			}
			if ticks > 500 {
				return errDone
			}
			return nil
		})
	}
	reason, _ := ann.Outbox.Closed()
	expect(t, "why she was dropped", reason, "")
}
