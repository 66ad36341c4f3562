// Package land joins terrain to an ECS world and to mods. Entities decide which columns
// are loaded; edits are actions, which handlers may cancel; and look-ups read the terrain.
package land

import (
	"errors"
	"log/slog"
	"slices"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/ecs"
	"github.com/modhost/modhost/schema"
	"github.com/modhost/modhost/tags"
	"github.com/modhost/modhost/terrain"
)

// lightWork is how many cells light may spread to in a tick.
const lightWork = 200_000

// Config sets up a [Binding].
type Config struct {
	Seed   uint64
	Logger *slog.Logger
	// Name gives the id behind a reference, or "".
	Name func(schema.Asset) string
}

// Content is what a reload replaces.
type Content struct {
	Types     terrain.Types
	Generator *terrain.Generator
	// Registry and BlockTags serve the condition OnBlock.
	Registry  *tags.Registry
	BlockTags *tags.Index
	// ViewRadius and SpawnRadius are in chunks.
	ViewRadius, SpawnRadius int
	// AnchoredColumns bounds what entities other than players keep loaded, and Bytes what edits may grow the terrain to.
	AnchoredColumns int
	Bytes           int64
}

// Binding keeps a world and its terrain in step.
type Binding struct {
	Terrain *terrain.World

	world    *ecs.World
	config   Config
	content  Content
	position ecs.Component[abi.Position]
	// blocks and fluids are the types that exist.
	blocks, fluids map[schema.Asset]bool
	loader         loader
	edits          edits
}

// New prepares a binding for a world that has the types of [abi.Builtins].
func New(world *ecs.World, config Config) (b *Binding, err error) {
	b = &Binding{
		Terrain: terrain.New(terrain.Options{Generator: &terrain.Generator{}, Seed: config.Seed, LightWork: lightWork}),
		world:   world, config: config,
	}
	return b, errors.Join(b.position.Bind(world), b.bindLoader(), b.bindEdits())
}

// Start loads the area around the origin. Call it after [ecs.World.Start], when it is known which events have handlers.
func (b *Binding) Start(content Content) error {
	b.Reload(content)
	b.world.OnCommit(ecs.CommitHook{Preview: b.preview, Before: b.landEdits})
	if b.loader.generated.Type().Handled() {
		return nil // no mod runs before the world does
	}
	return b.Terrain.Reserve(b.spawnArea())
}

// LoadSpawn loads what the first tick would, for a world that is used before it.
func (b *Binding) LoadSpawn() error {
	area := b.spawnArea()
	return b.Load(slices.DeleteFunc(area[:min(len(area), firstLoads)], b.Terrain.IsLoaded))
}

func (b *Binding) spawnArea() (area []terrain.ColumnPos) {
	for _, offset := range disc(b.content.SpawnRadius) {
		area = append(area, offset.ColumnPos)
	}
	return area
}

// Reload changes the definitions, once the world has adopted the systems that go with them.
func (b *Binding) Reload(content Content) {
	b.content, b.blocks, b.fluids = content, map[schema.Asset]bool{}, map[schema.Asset]bool{}
	for _, t := range content.Types.Blocks {
		b.blocks[schema.AssetOf(t.ID)] = true
	}
	for _, t := range content.Types.Fluids {
		b.fluids[schema.AssetOf(t.ID)] = true
	}
	b.Terrain.SetTypes(content.Types)
	b.Terrain.SetGenerator(content.Generator)
	b.loader.idle = false
}

// restore is [terrain.World.Restore], for a world that has a binding.
func (b *Binding) restore(store terrain.Store, loaded []terrain.ColumnPos, storedHash uint64) error {
	err := b.Terrain.Restore(store, loaded, storedHash)
	b.loader.forget()
	for _, pos := range b.Terrain.Loaded() {
		b.loader.track(pos, true)
	}
	return err
}

// LoadAndUnload catches up with light, and then with the columns that players and anchors need. Call it before the systems run.
func (b *Binding) LoadAndUnload() {
	b.Terrain.Relight()
	b.findSources()
	b.unloadSome()
	b.loadSome()
}

// OnBlockParams are the parameters of the condition OnBlock.
type OnBlockParams struct{ Tag abi.TagID }

// underfoot is how far below an entity its block is looked for, so that one a hair above the ground still stands on it.
const underfoot = 1.0 / 16

// OnBlock reports whether the block under an entity has a tag.
func (b *Binding) OnBlock(e ecs.Entity, params OnBlockParams) bool {
	if !b.world.Has(e, b.position) {
		return false
	}
	at, _ := b.position.Of(b.world, e)
	block, _ := b.Terrain.Block(terrain.PosOf(schema.Vec3{X: at.X, Y: at.Y - underfoot, Z: at.Z}))
	return b.content.BlockTags.Tags(block.Type).Has(b.content.Registry.Find(abi.Asset(params.Tag)))
}
