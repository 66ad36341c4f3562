// Package effects runs stats, damage and status effects, on integer ticks and
// with the same results on every processor. docs/effects.md has the rules.
//
// Compile [Definitions] with [NewCatalog], make an [Engine] with [New], and call
// [Engine.Tick]. A host that acts within the tick calls [Engine.BeginTick], its
// own systems, [Engine.Step] and [Engine.Regenerate] instead. Entities are
// [schema.Entity] handles of the caller's choosing, and assets are named by
// [schema.AssetOf] their id.
//
//   - Entities: [Engine.Spawn], [Engine.Despawn], [Engine.Death], [Engine.Revive].
//   - Effects: [Engine.Apply], [Engine.Remove], [Engine.Clear], [Engine.AppendInstances].
//   - Stats: [Engine.Stat], [Engine.ChangeStat], [Engine.SetModifier], [Engine.Damage].
//   - What effects add up to: [Engine.Movement], [Engine.Model], [Engine.HasTag].
//   - Batches: [Engine.Judge] then [Engine.ApplyJudged]; [Engine.Review] then [Engine.Land].
//   - Watching: [Hooks], [Engine.ExplainStat], [Engine.ExplainApply], [Engine.Hash], [Engine.Counts].
//   - Changing definitions in a running world: [Engine.Reload], [Engine.Dormant], [Engine.Purge].
//   - Saving: [Engine.AppendRecord] and [Engine.Restore] for an entity; [Engine.Snapshot] and [Engine.Load] for all.
//   - Clients: [Engine.Changes], [Catalog.ClientJSON], [Engine.AppendOwnerRecord], [Predictor].
//
// # Structure
//
// Each entity keeps its instances side by side, oldest first, with a small
// alarm for each. A timing wheel of entities says whom to visit on a tick, so
// an entity with nothing due costs nothing. Stats take room only once they
// leave their initial value. Modifiers, granted tags and movement are derived
// afresh when an instance that has any changes, never patched.
package effects
