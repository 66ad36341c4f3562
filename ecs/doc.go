// Package ecs is an archetype entity-component system whose results do not
// depend on how many workers run it. It knows nothing of Wasm, files or sockets.
//
//   - Make a [World], and its types with [NewComponent], [NewEvent] and [NewResource].
//   - Add a [System] or [Group] with [World.AddSystem] and [World.AddGroup], then
//     call [World.Start] once and [World.Step] on each tick.
//   - Inside a system, use its [Tick]: iterate with [Tick.Chunks], read other
//     entities with [Component.Get], search with [Tick.Within], and record commands
//     such as [Tick.Spawn], [Component.Put] and [Event.Send].
//   - Between ticks, use the World: [World.Spawn], [World.Put], [Component.Of],
//     [World.Query], [World.Hash].
//   - Keep rows by key, with strings and lists, in a [Table].
//   - Take entities out of the world for a while with [World.Pack] and [World.Unpack].
//   - To host code that is known only at run time, use [World.Define], [Owner],
//     [Tick.Batches] and the methods whose names end in Bytes. Replace that code
//     in a running world with [World.Draft] and [World.Adopt].
//   - To save a world, copy it to an [Image] with [World.Capture]; [World.Restore] goes on from one.
//
// A World is not safe for concurrent use. Mistakes in calling Go code, such as
// reading a component that a system did not declare, panic.
package ecs
