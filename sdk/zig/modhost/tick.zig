const std = @import("std");
const abi = @import("abi_gen.zig");
const answers = @import("answers.zig");
const batch = @import("batch.zig");
const host = @import("host_gen.zig");
const outbox = @import("outbox.zig");
const registry = @import("registry.zig");
const wire = @import("wire.zig");
const Bundle = @import("bundle.zig").Bundle;
const Entity = @import("values.zig").Entity;
const Filter = @import("filter.zig").Filter;
const Random = @import("random.zig").Random;

/// A system's access to the world, for one call of its function. Commands land when
/// the stage ends, and one for an entity that has gone does nothing.
pub const Tick = struct {
    /// The number of the tick in progress.
    number: u64,
    /// Seconds between two runs of the system.
    delta: f32,
    /// Working space, which is all freed when the system's function returns.
    arena: std.mem.Allocator,

    /// The batch's entities, one a row, as a `[]const Entity` parameter has them.
    /// The first call in a batch asks the host.
    pub fn entities(_: Tick) []const Entity {
        return answers.entities();
    }

    /// Skips the batches after this one, until the system next runs. What was done is kept.
    pub fn stop(_: Tick) void {
        batch.next = .stop;
    }

    /// Converts seconds to ticks as effects do: to the nearest millisecond, but at least one if
    /// they are positive, and then up to whole ticks. It gives at most the largest `u32`.
    pub fn ticks(t: Tick, seconds: f64) u32 {
        if (!(seconds > 0)) return 0;
        const rate = @round(@as(f64, @floatFromInt(@max(batch.every, 1))) / t.delta);
        const milliseconds = @max(@round(seconds * 1000), 1);
        return @intFromFloat(@min(@ceil(milliseconds * rate / 1000), std.math.maxInt(u32)));
    }

    /// Starts an entity's stream for this run of the system, or the system's own for `.nobody`.
    pub fn random(_: Tick, e: Entity) Random {
        return .start(batch.frame.seed, @intFromEnum(e));
    }

    /// Starts the stream of the event in this row, which differs even between events for one entity.
    pub fn eventRandom(_: Tick, row: usize) Random {
        return .start(batch.frame.seed, @as(u64, batch.frame.first_row) + row + 1);
    }

    /// Makes an entity with the bundle's components. The handle is provisional: it works
    /// at once in commands and in entity fields, and is replaced when the spawn lands.
    pub fn spawn(_: Tick, comptime bundle: Bundle) Entity {
        return make(abi.Spawn{ .bundle = comptime registry.bundleNumber(bundle) });
    }

    /// `spawn` for an entity that comes back from storage: observers are told `.load`.
    pub fn load(_: Tick, comptime bundle: Bundle) Entity {
        return make(abi.Spawn{ .bundle = comptime registry.bundleNumber(bundle), .load = true });
    }

    /// Spawns a copy of those of the source's components that this mod may write.
    pub fn clone(_: Tick, source: Entity) Entity {
        return make(abi.Clone{ .source = source });
    }

    /// `clone`, but observers are told `.load`.
    pub fn loadClone(_: Tick, source: Entity) Entity {
        return make(abi.Clone{ .source = source, .load = true });
    }

    /// `spawn` with the components, stats and tags of a prefab.
    pub fn spawnPrefab(_: Tick, prefab: host.PrefabId) Entity {
        return make(abi.SpawnPrefab{ .prefab = prefab });
    }

    /// Removes an entity.
    pub fn despawn(_: Tick, e: Entity) void {
        outbox.push(abi.Despawn{ .entity = e }, "");
    }

    /// `despawn` for an entity that leaves for storage: observers are told `.unload`.
    pub fn unload(_: Tick, e: Entity) void {
        outbox.push(abi.Despawn{ .entity = e, .unload = true }, "");
    }

    /// Gives an entity a component, unless it has one of that type.
    pub fn add(_: Tick, e: Entity, component: anytype) void {
        outbox.push(about(abi.Add, e, @TypeOf(component)), std.mem.asBytes(&component));
    }

    /// `add` with the default that the component's owner gave it.
    pub fn addDefault(_: Tick, e: Entity, comptime T: type) void {
        outbox.push(about(abi.Add, e, T), "");
    }

    /// Gives an entity a component, or replaces its value.
    pub fn put(_: Tick, e: Entity, component: anytype) void {
        outbox.push(about(abi.Put, e, @TypeOf(component)), std.mem.asBytes(&component));
    }

    /// Takes a component from an entity.
    pub fn remove(_: Tick, e: Entity, comptime T: type) void {
        outbox.push(about(abi.Remove, e, T), "");
    }

    /// Sends an event to an entity, or with `.nobody` to the world. It is handled when
    /// this stage's commands have landed.
    pub fn send(t: Tick, to: Entity, event: anytype) void {
        t.sendAfter(0, to, event);
    }

    /// `send`, that many ticks from now.
    pub fn sendAfter(_: Tick, delay: u32, to: Entity, event: anytype) void {
        const number = comptime registry.typeNumber(@TypeOf(event), .event);
        outbox.push(abi.Send{ .entity = to, .type = number, .delay = delay }, std.mem.asBytes(&event));
    }

    /// Sends an event to one player's client, and to no handler. It is about an entity that they see, or `.nobody`.
    pub fn tell(_: Tick, player: Entity, e: Entity, event: anytype) void {
        const number = comptime sentNumber(@TypeOf(event), .event);
        outbox.push(abi.Tell{ .player = player, .entity = e, .type = number }, std.mem.asBytes(&event));
    }

    /// Makes one player see this value of an entity's component, until `showTruth`.
    pub fn show(_: Tick, player: Entity, e: Entity, component: anytype) void {
        outbox.push(showing(player, e, @TypeOf(component), .value), std.mem.asBytes(&component));
    }

    /// Makes one player see an entity without a component, until `showTruth`.
    pub fn hide(_: Tick, player: Entity, e: Entity, comptime T: type) void {
        outbox.push(showing(player, e, T, .nothing), "");
    }

    /// Undoes `show` and `hide`.
    pub fn showTruth(_: Tick, player: Entity, e: Entity, comptime T: type) void {
        outbox.push(showing(player, e, T, .truth), "");
    }

    /// Whether an entity is still in the world. `host.whyGone` tells more.
    pub fn exists(t: Tick, e: Entity) bool {
        return t.matches(e, .everything);
    }

    /// Whether an entity exists and matches.
    pub fn matches(_: Tick, e: Entity, comptime filter: Filter) bool {
        return answers.yes(abi.Matches{ .filter = comptime registry.filterNumber(filter) }, e);
    }

    /// `matches` for many entities in one call.
    pub fn matchesEach(_: Tick, keys: []const Entity, comptime filter: Filter) []const bool {
        return answers.yesEach(abi.Matches{ .filter = comptime registry.filterNumber(filter) }, keys);
    }

    /// Counts the entities that matched when the stage began.
    pub fn count(_: Tick, comptime filter: Filter) u32 {
        return answers.one(u32, abi.Count{ .filter = comptime registry.filterNumber(filter) }, answers.no_key) orelse 0;
    }

    /// Lists the entities that matched when the stage began.
    pub fn select(_: Tick, comptime filter: Filter) []Entity {
        return answers.list(Entity, abi.Select{ .filter = comptime registry.filterNumber(filter) }, answers.no_key);
    }

    /// The value of the asset that a `Ref(T)` refers to, if there is such an asset.
    pub fn readAsset(_: Tick, ref: anytype) ?@TypeOf(ref).Value {
        const T = @TypeOf(ref).Value;
        return answers.one(T, abi.ReadAsset{ .type = comptime registry.typeNumber(T, .asset) }, ref);
    }

    /// `readAsset` for many assets in one call.
    pub fn readAssetEach(_: Tick, comptime T: type, refs: []const @import("assets.zig").Ref(T)) answers.Each(T) {
        return answers.oneEach(T, abi.ReadAsset{ .type = comptime registry.typeNumber(T, .asset) }, refs);
    }
};

fn about(comptime Command: type, e: Entity, comptime Component: type) Command {
    return .{ .entity = e, .type = comptime registry.typeNumber(Component, .component) };
}

fn showing(player: Entity, e: Entity, comptime Component: type, what: abi.Showing) abi.Show {
    return .{ .player = player, .entity = e, .type = comptime sentNumber(Component, .component), .showing = what };
}

fn sentNumber(comptime T: type, comptime role: abi.Role) u32 {
    wire.requireAudience(T);
    return registry.typeNumber(T, role);
}

fn make(command: anytype) Entity {
    outbox.push(command, "");
    const e = batch.frame.next_spawn;
    batch.frame.next_spawn = @enumFromInt(@intFromEnum(e) + 1);
    return e;
}
