// Package mod is the Go SDK for modhost mods. A mod is a main package that
// declares its types and systems in init functions and package variables, in
// any order; the host then calls each system with batches of entities.
//
//   - Declare data with [Component], [Event], [Resource], [Settings] and [AssetKind].
//     Built-in types, such as [Position] and [Died], need no declaration.
//   - Name assets with [Effect], [Stat], [Prefab], [AssetNamed] and their like.
//   - Run code with [System], [Task], [Handle], [Outcome], [Observe] and [Condition].
//     A [Query] gives the columns; a [Filter] or another [SystemOption] says the rest.
//   - Change the world with [Spawn], [Despawn], [Add], [Put], [Remove], [Send], and the
//     Do method of commands such as [ApplyEffect] and [Damage].
//   - Ask about it with [Get], [Matches], [Count], [Within], [Nearest] and [ReadStat].
//     Those that end in Each ask about many keys in one call, which is much faster.
//   - Keep rows by key, with strings and slices, in a [Table] from [NewTable].
//   - Reach clients with [ToViewers], [ToOwner] and [FromClients], and one player with [Tell] and [Show].
//   - Draw numbers from [Tick.Random], and write to the mod's log with [Logf].
//
// The host may replace a mod's instance at any tick, or run several at once, so
// variables must not carry anything from one batch to the next. Keep state in
// components and resources. Every slice that the SDK hands out is valid until
// the system's function returns.
package mod
