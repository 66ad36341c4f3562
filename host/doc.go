// Package host embeds modhost in a Go program: it loads a mods directory into a
// world, beside the program's own components and systems, and runs the tick.
//
//	h, err := host.Open("mods", host.Options{})
//	if err != nil { … }
//	defer h.Close()
//	h.Run(ctx)
//
// Mods run on wazero, which needs no cgo. For the faster wasmtime, give
// [Options.Engine] the result of New in host/wasmtime.
//
//   - Load with [Open], and add your own types and systems from [Options.Setup] and [Options.Link].
//   - Tick with [Host.Run] or [Host.Step]. Touch the world from another goroutine with [Host.Between].
//   - Reach the world with [Host.World], [Host.Effects], [Host.Terrain], [Host.Tags] and [Host.Prefab].
//   - From a system, use [Do], [EditTerrain], [Tell], [Show] and [Host.Reply].
//   - Let clients in with [Host.Serve], [Host.Handler] or [Host.Connect]; see them with [Host.Players].
//   - Operate with [Host.Command], [Host.Reload], [Host.Save] and [Host.Faults].
//   - Repeat a run with [Host.Record], [AddInput] and [Replay].
//   - Move players between worlds with [Worlds].
package host
