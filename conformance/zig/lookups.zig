//! The parts lookups, spatial and assets.

const mod = @import("modhost");
const host = mod.host;
const shared = @import("shared.zig");
const fold = shared.fold;

const listed: mod.Filter = .has(Listed);
const is_peer: mod.Filter = .has(Peer);
const beacons: mod.Filter = .has(Beacon);
const sword = mod.asset(mod.Ref(Loot), "Sword");
const apple = mod.asset(mod.Ref(Loot), "Apple");
const weapon = mod.asset(host.TagId, "Type=Weapon");
const friends = mod.asset(host.GroupId, "Friends");

pub const declarations = .{
    .{ listed, is_peer },
    mod.system("survey", survey, .{}),

    beacons,
    mod.system("drift", drift, .{}),
    mod.system("search", search, .{}),
    mod.system("sweep", sweep, .{}),

    .{ sword, apple, weapon, friends, shared.edible },
    mod.system("browse", browse, .{}),
};

const Peer = extern struct { number: u32, next: mod.Entity };
const Listed = extern struct {};
const Peers = extern struct {
    select: u64,
    count: u64,
    get: u64,
    matches: u64,
    one: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn survey(t: mod.Tick, peers: mod.Lookup(Peer), into: *Peers) void {
    const keys = t.select(listed);
    const found = peers.getEach(keys);
    fold(&into.select, keys);
    fold(&into.count, t.count(is_peer));
    for (keys, t.matchesEach(keys, is_peer), 0..) |key, matches, i| {
        fold(&into.get, found.get(i));
        fold(&into.matches, matches);
        fold(&into.one, peers.get(key));
    }
}

const Beacon = extern struct {};
const Nearby = extern struct {
    within: u64,
    nearest: u64,
    in_box: u64,
    many: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn drift(t: mod.Tick, positions: []host.Position, velocities: []const host.Velocity) void {
    mod.simd.addScaled(positions, velocities, t.delta);
}

fn search(spatial: mod.Spatial, positions: []const host.Position, into: *Nearby) void {
    const within = spatial.withinEach(positions, 2.5, beacons);
    const nearest = spatial.nearestEach(positions, 3, 4, beacons);
    for (0..positions.len) |row| {
        fold(&into.within, within.of(row));
        fold(&into.nearest, nearest.of(row));
    }
}

fn sweep(t: mod.Tick, spatial: mod.Spatial, into: *Nearby) !void {
    fold(&into.in_box, spatial.inBox(.{ .min = .{ .x = 1, .y = -1, .z = -2 }, .max = .{ .x = 5, .y = 3, .z = 4 } }, beacons));
    const keys = try t.arena.alloc(host.Position, 600);
    @memset(keys, .{});
    const many = spatial.withinEach(keys, 100, beacons);
    for (0..keys.len) |i| fold(&into.many, many.of(i));
}

const Loot = extern struct {
    weight: u32 = 1,
    effect: host.EffectId,

    pub const modhost: mod.Type = .{ .role = .asset, .folder = "Server/Loot" };
};
const Shelf = extern struct {
    best: mod.Ref(Loot),
    read: u64,
    tagged: u64,
    matching: u64,
    names: u64,
    has_tag: u64,
    in_group: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn browse(t: mod.Tick, into: *Shelf) void {
    into.best = sword.ref;
    const others = t.readAssetEach(Loot, &.{ apple.ref, .none });
    fold(&into.read, .{ t.readAsset(sword.ref), others.get(0), others.get(1) });

    const keys = host.assetsWithTag(t, .none, "Loot");
    fold(&into.tagged, keys);
    fold(&into.matching, host.assetsMatching(t, shared.edible.ref, "Loot"));
    const names = host.assetNameEach(t, keys);
    for (host.assetHasTagEach(t, keys, weapon.ref, "Loot"), 0..) |has_tag, i| {
        fold(&into.names, names.of(i));
        fold(&into.has_tag, has_tag);
    }
    fold(&into.in_group, .{
        host.inGroup(t, .named("Wolf"), friends.ref, .named("Wolf"), false),
        host.inGroup(t, .named("Wolf"), friends.ref, .named("Sheep"), false),
        host.inGroup(t, .named("Wolf"), friends.ref, .named("Sheep"), true),
    });
}
