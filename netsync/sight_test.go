package netsync_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/netsync"
	"github.com/modhost/modhost/terrain"
)

// sightings lists who sees whom, as SeenBy would.
func sightings(h *host.Host, entities []ecs.Entity) string {
	seen := make([][]ecs.Entity, len(entities))
	for i, e := range entities {
		for _, v := range h.Sync().Viewers() {
			if v.Sees(e) {
				seen[i] = append(seen[i], v.Entity())
			}
		}
	}
	return fmt.Sprint(seen)
}

func TestWhoSeesWhomIsTheSameAfterASaveAndLoad(t *testing.T) {
	for _, limit := range []int{4096, 8} {
		dir := writeMod(t, network(fmt.Sprint(`"EntitiesInView": `, limit)))
		s := open(t, dir, nil)
		defer s.Close()
		s.join("ann")
		s.join("bob")
		var all []ecs.Entity
		for i := range 30 {
			all = append(all, s.world.Spawn(s.at(float32(1000*(1-i/15)+i%3), 0)))
		}
		s.step(1)
		// The later ones now have the lower ids, and the first is seen only because it was.
		for i, e := range all[:15] {
			s.put(e, s.at(float32(i%3), 0))
		}
		s.join("ann")
		s.put(all[0], s.at(34, 0))
		s.step(1)
		must(t, s.world.Despawn(all[15]))

		file := filepath.Join(t.TempDir(), "world.db")
		_, err := s.SaveCopy(file)
		must(t, err)
		loaded := openFrom(t, dir, file, nil)
		defer loaded.Close()
		expect(t, "who sees whom at once", sightings(loaded.Host, all), sightings(s.Host, all))
		// The host's own tick would start by taking offline those who have no connection, which a replay does not.
		loaded.world.Step()
		s.world.Step()
		expect(t, "who sees whom a tick later", sightings(loaded.Host, all), sightings(s.Host, all))
	}
}

func TestViewsThatWereSavedAsBitsAreRestored(t *testing.T) {
	s := start(t, network(""), nil)
	var account ecs.Component[abi.Account]
	must(t, account.Bind(s.world))
	ann, unseen, seen := s.world.Spawn(account.Value(abi.Account{Player: 1})), s.world.Spawn(), s.world.Spawn()
	viewer, err := s.Sync().Join(ann, nil)
	must(t, err)
	must(t, s.Sync().RestoreSights(netsync.Sights{
		Entities: []ecs.Entity{ecs.Nobody, ann, unseen, seen}, Viewers: []netsync.Sight{{Viewer: ann, InView: []uint64{0b111011, 1}}},
	}))
	expect(t, "whom she sees", fmt.Sprint(viewer.Sees(ann), viewer.Sees(unseen), viewer.Sees(seen), s.Sync().Sights().Viewers[0].Seen), "true false true [1 3]")
}

// A replay starts from a save, in which no light waits.
func TestARecordingStartsWithLightUpToDate(t *testing.T) {
	s := start(t, "", nil)
	for at := range (terrain.Box{Min: terrain.Pos{X: -20, Y: 100, Z: -20}, Max: terrain.Pos{X: 20, Y: 100, Z: 20}}).All {
		s.Terrain().SetBlock(at, stone)
	}
	expect(t, "whether light waits at first", s.Terrain().LightWaits(), true)
	must(t, s.Record(filepath.Join(t.TempDir(), "recording")))
	light, _ := s.Terrain().Light(terrain.Pos{Y: 99})
	expect(t, "whether it still waits, and the light under the roof", fmt.Sprint(s.Terrain().LightWaits(), light.Global), "false 0")
}
