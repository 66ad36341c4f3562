package living_test

import (
	"errors"
	"testing"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
	"github.com/modhost/modhost/internal/guest"
	"github.com/modhost/modhost/internal/living"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/tags"
)

func TestWhatReturnsToTheEngineAgreesWithItsComponents(t *testing.T) {
	w := ecs.NewWorld(ecs.Options{})
	testkit.Must(t, guest.DefineBuiltins(w))
	b, err := living.New(w, living.Config{Seed: 7})
	testkit.Must(t, err)
	ward, err := ecs.ComponentOf[abi.Invulnerable](w, "Invulnerable")
	catalog, _ := effects.NewCatalog(effects.Definitions{}, tags.NewRegistry())
	testkit.Must(t, errors.Join(err, b.Start(catalog, living.Limits{})))
	if b.Engine.Seed() == 7 {
		t.Error("clients would learn the world's seed")
	}

	hero, fallen := w.Spawn(b.Living.Value(abi.Living{})), w.Spawn(b.Living.Value(abi.Living{}))
	testkit.Must(t, errors.Join(b.Engine.SetStat(hero, effects.Health, 40), b.Engine.SetStat(fallen, effects.Health, 0)))
	b.Settle()
	snapshot, err := b.Engine.Snapshot()
	testkit.Must(t, err)
	doomed, err := b.Engine.Snapshot()
	record := b.Withdraw(nil, hero)
	testkit.Must(t, errors.Join(err, b.CheckRecord(record), ward.Set(w, hero, abi.Invulnerable{}), w.Remove(fallen, b.Dead)))
	expectHero := func(after string) {
		if health, _ := b.Engine.Stat(hero, effects.Health); health.Value != 40 || !b.Engine.Movement(hero).Invulnerable {
			t.Errorf("after %s, the hero has %v Health and %+v", after, health.Value, b.Engine.Movement(hero))
		}
	}
	b.Readmit(hero, record)
	expectHero("Readmit")
	testkit.Must(t, b.Resume(snapshot.Encode))
	expectHero("Resume")
	if b.Settle(); !w.Has(fallen, b.Dead) {
		t.Error("the dead entity is not marked")
	}

	testkit.Must(t, w.Remove(hero, b.Living))
	if err := b.Resume(doomed.Encode); !errors.Is(err, effects.ErrRecord) || b.Engine.Has(hero) {
		t.Errorf("stats for an entity that is not Living gave %v", err)
	}
}
