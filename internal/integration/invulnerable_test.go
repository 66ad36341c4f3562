package integration_test

import (
	"slices"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/host"
)

func TestTheComponentInvulnerableStopsHitsWheneverItComes(t *testing.T) {
	s := open(t, writeMods(t, "", watMod{name: "data"}), host.Options{})
	w := s.World()
	ward, err := ecs.ComponentOf[abi.Invulnerable](w, "Invulnerable")
	if err != nil {
		t.Fatal(err)
	}
	born, before := w.Spawn(s.Living.Value(abi.Living{}), ward.Value(abi.Invulnerable{})), w.Spawn(ward.Value(abi.Invulnerable{}))
	after, former := w.Spawn(s.Living.Value(abi.Living{})), w.Spawn(s.Living.Value(abi.Living{}), ward.Value(abi.Invulnerable{}))
	for _, err := range []error{s.Living.Set(w, before, abi.Living{}), ward.Set(w, after, abi.Invulnerable{}), w.Remove(former, ward)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	var healths []float64
	for _, e := range []ecs.Entity{born, before, after, former} {
		s.apply("Burn", e)
		s.step(30)
		healths = append(healths, s.health(e))
	}
	if want := []float64{100, 100, 100, 95}; !slices.Equal(healths, want) {
		t.Errorf("the healths are %v, want %v", healths, want)
	}
}
