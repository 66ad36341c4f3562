// Package netsync tells each player's client what it may see of a world, and how that changes.
// It knows nothing of sockets: packets go to an [Outbox], which another goroutine drains.
// Package wire has their format, and package client reads them.
//
// A program that embeds package host gets the [Replicator] from it. Changing a component is all it takes to send it.
//
//   - Ask who sees what with [Replicator.Viewer] and [Viewer.Sees].
//   - For one player's eyes: [Viewer.Tell], [Viewer.Show], [Viewer.ShowBlock].
//   - Over a transport of your own, call [Outbox.Drain] whenever [Outbox.Ready] says so.
//   - Put a system just before a phase with the groups [FindVisible], [QueueUpdates] and [SendPackets].
//
// The rest is for the host. It calls [New] and [Replicator.AddPhases] before the world starts, [Replicator.Serve]
// after each load of the mods, [Replicator.Join] for each player, and [Replicator.Sights] for a save.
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
