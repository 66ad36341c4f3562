package living

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/effects"
)

func (b *Binding) newEngine(catalog *effects.Catalog) (*effects.Engine, error) {
	engine, err := effects.New(catalog, effects.Config{
		TickRate: b.world.TickRate(), Seed: engineSeed(b.config.Seed), StartTick: b.world.Now(), World: surroundings{b}, MaxLoad: b.limits.Load,
	})
	if err == nil {
		engine.SetHooks(b.hooks())
	}
	return engine, err
}

// engineSeed is one-way because clients get it, and the world's seed would tell them the terrain and mods' random numbers.
func engineSeed(worldSeed uint64) uint64 {
	sum := sha256.Sum256(binary.LittleEndian.AppendUint64([]byte("modhost effects"), worldSeed))
	return binary.LittleEndian.Uint64(sum[:])
}

// Resume replaces the engine with one from a save, and fires no event. Call it after [Binding.Start], once the world
// has its saved entities and tick. Read must pass each segment of an [effects.Snapshot] to load.
func (b *Binding) Resume(read func(load func(segment []byte) error) error) error {
	engine, err := b.newEngine(b.Engine.Catalog())
	if err != nil {
		return err
	}
	lives := func(e ecs.Entity) error {
		if !b.world.Has(e, b.Living) {
			return fmt.Errorf("%w: entity %v has stats, but is not Living; restore a backup", effects.ErrRecord, e)
		}
		return nil
	}
	if err := read(func(segment []byte) error { return engine.LoadChecked(segment, lives) }); err != nil {
		return err
	}
	b.Engine = engine
	b.enlivenAll()
	for e := range engine.Entities() {
		b.agree(e)
	}
	return nil
}

func (b *Binding) enlivenAll() {
	for chunk := range b.world.Query(ecs.Has(b.Living)).Chunks {
		for _, e := range chunk.Entities() {
			b.Enliven(e, effects.Spawn{})
		}
	}
}

// agree brings an entity that has just entered the engine into line with its components.
func (b *Binding) agree(e ecs.Entity) {
	_ = b.Engine.SetInvulnerable(e, b.world.Has(e, b.invulnerable)) // the engine has it
	if b.Engine.Alive(e) == b.world.Has(e, b.Dead) {
		b.unsynced = append(b.unsynced, e)
	}
}

func (b *Binding) invulnerableChanged(e ecs.Entity, reason ecs.Reason) {
	// One that has no stats yet catches up when it gets them.
	_ = b.Engine.SetInvulnerable(e, reason.Added())
}
