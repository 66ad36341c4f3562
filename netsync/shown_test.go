package netsync_test

import (
	"fmt"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/terrain"
)

var sand = terrain.Block{Type: schema.AssetOf("Sand")}

func (p *player) block(at terrain.Pos) terrain.Block {
	block, _ := p.Terrain.Block(at)
	return block
}

func TestABlockCanBeShownBeforeItsColumnHasLoaded(t *testing.T) {
	at := terrain.Pos{X: 1000, Y: 50}
	s := start(t, network(""), onJoined(func(s *server, t *ecs.Tick, e ecs.Entity) {
		s.Position.Put(t, e, abi.Position{X: 1000})
		s.ShowBlock(t, abi.ShowBlock{Player: e, At: abi.BlockPos(at), Block: abi.BlockID(stone.Type)})
	}))
	ann := s.join("ann")
	expect(t, "the block", ann.block(at), stone)
}

func TestASystemCanTakeBackAShownBlock(t *testing.T) {
	kept, undone := terrain.Pos{X: 1, Y: 50}, terrain.Pos{X: 2, Y: 50}
	s := start(t, network(""), onJoined(func(s *server, t *ecs.Tick, e ecs.Entity) {
		for _, at := range []terrain.Pos{kept, undone} {
			s.ShowBlock(t, abi.ShowBlock{Player: e, At: abi.BlockPos(at), Block: abi.BlockID(stone.Type)})
		}
		s.ShowTrueBlock(t, abi.ShowTrueBlock{Player: e, At: abi.BlockPos(undone)})
	}))
	ann := s.join("ann")
	expect(t, "the block that is still shown", ann.block(kept), stone)
	expect(t, "the other", ann.block(undone), terrain.Block{})
}

func TestOnlyALaterChangeEndsAShownBlock(t *testing.T) {
	s := start(t, network(""), nil)
	ann, at := s.join("ann"), terrain.Pos{X: 1, Y: 50}
	s.Terrain().SetBlock(at, sand)
	s.Sync().Viewer(ann.entity).ShowBlock(at, stone)
	s.step(1)
	expect(t, "a block that is set and then shown", ann.block(at), stone)

	// So many changes have the column sent again, and the last is not listed.
	for p := range (terrain.Box{Min: terrain.Pos{Y: -42}, Max: terrain.Pos{X: 31, Y: -40, Z: 31}}).All {
		s.Terrain().SetBlock(p, sand)
	}
	s.Terrain().SetBlock(at, terrain.Block{})
	s.step(5)
	expect(t, "one that then changes among many", ann.block(at), terrain.Block{})
}

func TestASecondConnectionSeesThroughNoDisguise(t *testing.T) {
	s := start(t, network(""), nil)
	spy, at := s.world.Spawn(s.at(1, 1), s.gear.Value(gear{})), terrain.Pos{X: 1, Y: 50}
	viewer := s.Sync().Viewer(s.join("ann").entity)
	viewer.Show(spy, s.gear.Type(), nil)
	viewer.ShowBlock(at, stone)
	s.step(1)
	again := s.join("ann")
	expect(t, "whether the hidden component is there", s.seen(again, spy).Has("Gear"), false)
	expect(t, "the shown block", again.block(at), stone)
}

func TestShowingAStatOrAnEffectGoesByItsKey(t *testing.T) {
	s := start(t, network(""), nil)
	ann := s.join("ann")
	s.apply("Shield", ann.entity)
	s.apply("Venom", ann.entity)
	viewer := s.Sync().Viewer(ann.entity)
	viewer.Show(ann.entity, s.world.Type("EntityEffects"), nil)
	s.step(1)
	expect(t, "the effects that are left", len(ann.Self().Effects()), 0)
	count := len(ann.Self().Stats())
	for _, stat := range []schema.Asset{effects.Health, schema.AssetOf("Focus")} {
		viewer.Show(ann.entity, s.world.Type("EntityStats"), schema.Bytes(&abi.EntityStats{Stat: abi.StatID(stat), Value: 7}))
		s.step(1)
		keys := map[abi.StatID]float64{}
		for _, shown := range ann.Self().Stats() {
			keys[shown.Stat] = shown.Value
		}
		expect(t, "the number of stats, and the one that is shown", fmt.Sprint(len(keys), keys[abi.StatID(stat)]), fmt.Sprint(count, 7))
	}
}
