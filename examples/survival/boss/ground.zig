//! Where the boss can stand and step. It is two blocks tall, and climbs or drops one at a time.

const mod = @import("modhost");
const host = mod.host;
const BlockPos = host.BlockPos;

const height = 2;
const deepest_fall = 8;

/// The position of one who stands in the middle of a place.
pub fn middle(at: BlockPos) host.Position {
    const corner: host.Position = .{ .x = @floatFromInt(at.x), .y = @floatFromInt(at.y), .z = @floatFromInt(at.z) };
    return corner.add(mod.Vec3{ .x = 0.5, .z = 0.5 });
}

/// Where something at this position stands, or would land.
pub fn footing(t: mod.Tick, position: host.Position) ?BlockPos {
    var at = mod.places.blockAt(position);
    if (host.readBlock(t, at) == null) return null;
    at.y += 1; // it may be halfway up a step
    for (0..deepest_fall) |_| {
        if (fits(t, at, at.y + height)) return at;
        at.y -= 1;
    }
    return null;
}

/// Whether it can step between two neighbouring places. The answer is the same in both directions.
pub fn passable(t: mod.Tick, from: BlockPos, to: BlockPos) bool {
    const ceiling = @max(from.y, to.y) + height;
    return fits(t, to, ceiling) and fits(t, from, ceiling);
}

/// Whether there is a floor under the place, and room from there up to the ceiling.
fn fits(t: mod.Tick, at: BlockPos, ceiling: i32) bool {
    const cells = host.readRegion(t, .{
        .min = .{ .x = at.x, .y = at.y - 1, .z = at.z },
        .max = .{ .x = at.x, .y = ceiling - 1, .z = at.z },
    });
    for (cells[1..]) |cell| if (cell.solid) return false;
    return cells[0].solid;
}
