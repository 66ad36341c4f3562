// Package netsync tells each player's client what it may see of a world, and how that changes.
// It knows nothing of sockets: packets go to an [Outbox], which another goroutine drains.
// Package wire has their format, and package client reads them.
//
//   - Make a [Replicator] with [New] before the world starts, and give it a [Content] once it has, and after each reload.
//   - [Replicator.Join] makes a [Viewer] of a player's entity. From then on, changing a component is all it takes.
//   - For one player's eyes: [Viewer.Tell], [Viewer.Show], [Viewer.ShowBlock].
//
// # Structure
//
// Three phases end each tick. [FindVisible] gives a network id to each entity near a viewer, and
// works out who sees whom from the world alone, so that it is the same in a replay. [QueueUpdates]
// compares each entity in view with its replica, which is the entity as clients have it, and
// encodes the difference once. [SendPackets] joins those pieces into a packet for each viewer.
//
// A viewer that has missed a change gets the whole replica, also encoded once. Where one viewer
// must see an entity differently, because they own it, it is disguised, or it refers to an entity
// that they cannot see, they have a replica of their own.
//
// Each viewer's work follows what it sees: its view is a list in order of id. What mods could make
// endless has a bound for each tick, past which entities take turns and the log names the mod.
package netsync
