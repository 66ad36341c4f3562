//! The boss picks the nearest player, asks for a route to them, and walks it.

const std = @import("std");
const mod = @import("modhost");
const host = mod.host;
const fight = @import("fight.zig");
const ground = @import("ground.zig");
const routing = @import("route.zig");
const Route = routing.Route;

const sight = 48;
const blocks_per_second = 4;
const retry_seconds = 10;

const awake: mod.Filter = .all(&.{ .has(fight.Boss), .lacks(host.Dead) });

pub const declarations = .{
    mod.system("hunt", hunt, .{ .filter = awake, .every = 10 }),
    mod.system("plan", plan, .{ .filter = awake }),
    mod.system("walk", walk, .{ .filter = awake, .after = &.{"search"} }),
};

fn hunt(spatial: mod.Spatial, positions: []const host.Position, bosses: []fight.Boss) void {
    for (positions, bosses) |position, *boss| {
        const near = spatial.nearest(position, 1, sight, fight.players);
        boss.prey = if (near.len > 0) near[0].entity else .nobody;
    }
}

fn plan(
    t: mod.Tick,
    entities: []const mod.Entity,
    bosses: []const fight.Boss,
    positions: []const host.Position,
    routes: mod.Maybe([]const Route),
    places: mod.Lookup(host.Position),
    litter: routing.Litter.Read,
) void {
    for (entities, bosses, positions, 0..) |e, boss, position, row| {
        const prey = places.get(boss.prey);
        if (routes.get(row)) |route| {
            if (prey == null or outdated(t, route.*, position, prey.?)) t.remove(e, Route);
        } else if (prey != null and !fight.inReach(position, prey.?) and litter.get(e) == null) {
            t.add(e, Route{
                .at = ground.footing(t, position) orelse continue,
                .goal = ground.footing(t, prey.?) orelse continue,
                .began = t.number,
            });
        }
    }
}

fn outdated(t: mod.Tick, route: Route, position: host.Position, prey: host.Position) bool {
    const goal = ground.middle(route.goal);
    // From afar, a route to roughly the right place will do.
    const strayed = prey.sub(goal).length() > @max(2, position.sub(goal).length() / 2);
    return switch (route.state) {
        .searching => false, // or prey that keeps moving would never let it finish
        .found => strayed or fight.inReach(position, prey) or std.meta.eql(route.at, route.goal),
        else => strayed or t.number > route.began + t.ticks(retry_seconds),
    };
}

fn walk(t: mod.Tick, entities: []const mod.Entity, positions: []host.Position, routes: []Route, ways: routing.Ways.Read) void {
    for (entities, positions, routes) |e, *position, *route| {
        if (route.state != .found) continue;
        const way = ways.get(.{ .boss = e, .at = route.at });
        // Someone may have built in the way since the search.
        if (way == null or !ground.passable(t, route.at, way.?.next)) {
            t.remove(e, Route);
            continue;
        }
        const movement = host.readMovement(t, e) orelse continue;
        if (movement.forward_locked) continue;
        const stride = blocks_per_second * t.delta * @as(f32, @floatCast(movement.speed));
        const rest = ground.middle(way.?.next).sub(position.*);
        position.* = position.add(rest.limit(stride));
        if (rest.length() <= stride) route.at = way.?.next;
    }
}
