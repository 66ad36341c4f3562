//! A* search, a few places on each tick. All of its state is in a component and in tables,
//! so a reload or a restart in the middle of a search changes nothing.
//!
//! It starts at the goal and works towards the boss. Each place that it reaches then points
//! at the next one on the way, and there is no path to trace back.

const std = @import("std");
const mod = @import("modhost");
const host = mod.host;
const ground = @import("ground.zig");
const BlockPos = host.BlockPos;

const visits_per_tick = 32;
const visits_per_search = 4096;
const deletes_per_tick = 256;

pub const declarations = .{
    mod.system("search", search, .{ .filter = .lacks(host.Dead) }),
    mod.observer("abandon", abandon, .{}),
    mod.system("sweep", sweep, .{}),
};

/// Adding this to an entity starts a search. Wait until it has no `Litter`.
pub const Route = extern struct {
    /// The last place on the route that the boss has reached.
    at: BlockPos = .{},
    goal: BlockPos = .{},
    began: u64 = 0,
    visits: u32 = 0,
    state: enum(u8) { searching, found, hopeless, _ } = .searching,
};

const Place = struct { boss: mod.Entity, at: BlockPos = .{} };
const Way = struct { next: BlockPos, steps: u32 };

/// The best way to the goal, so far, from each place that a search has reached.
pub const Ways = mod.Table("Ways", Place, Way, .{});

/// The places still to visit. Keys sort by their fields, so the table is a priority queue:
/// the shortest estimate of the whole route comes first, and then the place nearest to the boss.
const Frontier = mod.Table("Frontier", struct { boss: mod.Entity, estimate: u32 = 0, left: u32 = 0, at: BlockPos = .{} }, struct {}, .{});

/// The bosses whose last search still has rows to delete.
pub const Litter = mod.Table("Litter", mod.Entity, struct {}, .{});

fn search(t: mod.Tick, bosses: []const mod.Entity, routes: []Route, ways: Ways.Write, frontier: Frontier.Write) void {
    for (bosses, routes) |boss, *route| {
        if (route.state != .searching) continue;
        const s: Search = .{ .t = t, .boss = boss, .route = route, .ways = ways, .frontier = frontier };
        if (route.visits == 0) s.offer(route.goal, .{ .next = route.goal, .steps = 0 });
        for (0..visits_per_tick) |_| {
            if (route.state == .searching) s.visit();
        }
    }
}

const Search = struct {
    t: mod.Tick,
    boss: mod.Entity,
    route: *Route,
    ways: Ways.Write,
    frontier: Frontier.Write,

    /// Takes the most promising place off the frontier, and offers its neighbours.
    fn visit(s: Search) void {
        const best = s.frontier.scan(.{ .prefix = .{ .key = .{ .boss = s.boss }, .fields = 1 }, .limit = 1 });
        if (best.len == 0 or s.route.visits >= visits_per_search) {
            s.route.state = .hopeless;
            return;
        }
        const here = best[0].key;
        s.frontier.delete(here);
        s.route.visits += 1;
        if (std.meta.eql(here.at, s.route.at)) {
            s.route.state = .found;
            return;
        }
        for ([_][2]i32{ .{ 1, 0 }, .{ -1, 0 }, .{ 0, 1 }, .{ 0, -1 } }) |side| {
            for ([_]i32{ 0, 1, -1 }) |rise| {
                const beside: BlockPos = .{ .x = here.at.x + side[0], .y = here.at.y + rise, .z = here.at.z + side[1] };
                if (!ground.passable(s.t, here.at, beside)) continue;
                s.offer(beside, .{ .next = here.at, .steps = here.estimate - here.left + 1 });
                break;
            }
        }
    }

    /// Keeps a way from a place, unless one as short is known.
    fn offer(s: Search, at: BlockPos, way: Way) void {
        const place: Place = .{ .boss = s.boss, .at = at };
        if (s.ways.get(place)) |known| if (known.steps <= way.steps) return;
        s.ways.put(place, way);
        const left = @abs(at.x - s.route.at.x) + @abs(at.z - s.route.at.z);
        s.frontier.put(.{ .boss = s.boss, .estimate = way.steps + left, .left = left, .at = at }, .{});
    }
};

/// Rows outlive their entity. One that is only unloaded will want them when it returns.
fn abandon(bosses: []const mod.Entity, routes: mod.Observed(Route), litter: Litter.Write) void {
    for (bosses, routes.reasons) |boss, reason| {
        if (reason == .detach or reason == .remove) litter.put(boss, .{});
    }
}

/// Deleting a large search is spread over ticks too.
fn sweep(litter: Litter.Write, ways: Ways.Write, frontier: Frontier.Write) void {
    for (litter.scan(.{ .limit = 8 })) |entry| {
        if (deleteSome(ways, entry.key) + deleteSome(frontier, entry.key) == 0) litter.delete(entry.key);
    }
}

fn deleteSome(table: anytype, boss: mod.Entity) usize {
    const entries = table.scan(.{ .prefix = .{ .key = .{ .boss = boss }, .fields = 1 }, .limit = deletes_per_tick });
    for (entries) |entry| table.delete(entry.key);
    return entries.len;
}
