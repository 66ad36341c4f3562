// Package terrain holds a world's blocks, fluids and light, in columns of chunks.
// It knows nothing of Wasm, files or sockets.
//
//   - Make a [World] with [New], from [Types] and a [Generator].
//   - Bring columns in and out with [World.Load] and [World.Unload]. Those that
//     have changed wait in a [Store].
//   - Read with [World.Block], [World.Fluid], [World.Light], [World.Region],
//     [World.Surface] and [World.Cast]. Write with [World.SetBlock] and [World.SetFluid].
//   - Send with [Chunk.AppendData] and [World.TakeChanges]. A client mirrors the
//     world with [World.PutChunk] and the same writes.
//   - Save with [World.Snapshot] and [World.Restore].
//
// Any number of goroutines may read a World while none writes it.
package terrain
