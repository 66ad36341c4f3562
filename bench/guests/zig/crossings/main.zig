//! The main paths between a mod and the host. Each workload's systems act only on entities that have its marker.
//! Those of spawn have none, as it would be a third component to spawn.

const mod = @import("modhost");
const host = mod.host;

const Push = extern struct {
    x: f32,
    y: f32,
    z: f32,
    pub const modhost: mod.Type = .{ .name = "host/Push" };
};
const Tally = extern struct {
    value: f32,
    pub const modhost: mod.Type = .{ .name = "host/Tally" };
};
const Target = extern struct {
    entity: mod.Entity,
    pub const modhost: mod.Type = .{ .name = "host/Target" };
};
const Total = extern struct {
    x: f64,
    pub const modhost: mod.Type = .{ .name = "host/Total", .role = .resource };
};
const Wave = extern struct {
    size: u32,
    pub const modhost: mod.Type = .{ .name = "host/Wave", .role = .resource };
};
const Ping = extern struct {
    amount: f32,
    pub const modhost: mod.Type = .{ .role = .event };
};

const ForChurn = extern struct {};
const ForLookup = extern struct {};
const ForSerial = extern struct {};
const ForEvents = extern struct {};
const ForApply = extern struct {};
const ForConditions = extern struct {};

const body: mod.Bundle = .of(.{ host.Position{ .x = 1, .y = 2, .z = 3 }, host.Velocity{ .x = 4, .y = 5, .z = 6 } });
/// It exists in one workload only, so it cannot be required.
const dazed: host.EffectId = .named("Daze");

pub const declarations = .{
    body,
    mod.system("add", add, .{ .filter = .all(&.{ .has(ForChurn), .lacks(Push) }) }),
    mod.system("remove", remove, .{ .filter = .all(&.{ .has(ForChurn), .has(Push) }) }),
    mod.system("spawn", spawn, .{}),
    mod.system("despawn", despawn, .{ .filter = .all(&.{ .has(host.Velocity), .lacks(ForChurn), .lacks(ForLookup) }) }),
    mod.system("aim", aim, .{ .filter = .has(ForLookup) }),
    mod.system("send", send, .{ .filter = .has(ForEvents) }),
    mod.handler("hear", hear, .{}),
    mod.system("daze", daze, .{ .filter = .has(ForApply), .every = 2 }),
    mod.condition("Untallied", untallied, .{ .filter = .has(ForConditions) }),
    mod.system("give", give, .{ .filter = .has(ForSerial), .serial = true }),
};

fn add(t: mod.Tick, entities: []const mod.Entity) void {
    for (entities) |e| t.add(e, Push{ .x = 1, .y = 2, .z = 3 });
}

fn remove(t: mod.Tick, entities: []const mod.Entity) void {
    for (entities) |e| t.remove(e, Push);
}

fn spawn(t: mod.Tick, wave: *const Wave) void {
    if (t.number % 2 == 1) {
        for (0..wave.size) |_| _ = t.spawn(body);
    }
}

fn despawn(t: mod.Tick, entities: []const mod.Entity) void {
    for (entities) |e| t.despawn(e);
}

fn aim(t: mod.Tick, targets: []const Target, positions: mod.Lookup(host.Position), total: *Total) !void {
    const keys = try t.arena.alloc(mod.Entity, targets.len);
    for (keys, targets) |*key, target| key.* = target.entity;
    for (positions.getEach(keys).values) |position| total.x += position.x;
}

fn send(t: mod.Tick, entities: []const mod.Entity) void {
    for (entities) |e| t.send(e, Ping{ .amount = 2 });
}

fn hear(pings: mod.Events(Ping), tallies: []const Tally, total: *Total) void {
    for (pings.values, tallies) |ping, tally| total.x += ping.amount * tally.value;
}

fn daze(t: mod.Tick, entities: []const mod.Entity) void {
    for (entities) |e| host.applyEffect(t, .{ .target = e, .effect = dazed });
}

fn untallied(checks: mod.Checks(void), tallies: []const Tally) void {
    for (checks.holds, tallies) |*holds, tally| holds.* = tally.value == 0;
}

fn give(t: mod.Tick, targets: []const Target, tallies: mod.Lookup(Tally)) void {
    for (targets) |target| {
        if (tallies.get(target.entity)) |tally| t.put(target.entity, Tally{ .value = tally.value + 1 });
    }
}
