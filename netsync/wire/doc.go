// Package wire is the format of what a server and its clients send each other.
// docs/protocol.md describes it bit by bit.
//
//   - A packet is an [ID] and a payload; [AppendFrame] and [ReadFrame] make it a WebSocket message.
//   - [Hello], [Welcome], [Schemas] and [Goodbye] are JSON. Terrain's packets are little-endian structs.
//   - Entities, events and messages are streams of bits: see [Writer] and [Reader].
//   - A [Catalog] numbers the types and assets. Each [Type] turns its rows into
//     cells, which are whole numbers, and a [State] holds all the cells of one entity.
package wire
