//! From positions to blocks, and from blocks to columns.

const std = @import("std");
const host = @import("host_gen.zig");

/// How many blocks a column of terrain spans on X, and on Z.
pub const column_width = 32;

/// The place that a position is in.
pub fn blockAt(p: host.Position) host.BlockPos {
    return .{ .x = floor(p.x), .y = floor(p.y), .z = floor(p.z) };
}

/// The column that holds a place.
pub fn columnOf(at: host.BlockPos) host.ColumnPos {
    return .{ .x = @divFloor(at.x, column_width), .z = @divFloor(at.z, column_width) };
}

/// A column's place with the least X and Z, at Y = 0.
pub fn cornerOf(column: host.ColumnPos) host.BlockPos {
    return .{ .x = column.x *% column_width, .z = column.z *% column_width };
}

fn floor(v: f32) i32 {
    return std.math.lossyCast(i32, @floor(v));
}

test "places round down" {
    const at = blockAt(.{ .x = -0.5, .y = 1e30, .z = 33.5 });
    try std.testing.expectEqual(host.BlockPos{ .x = -1, .y = std.math.maxInt(i32), .z = 33 }, at);
    try std.testing.expectEqual(host.BlockPos{ .x = -32, .z = 32 }, cornerOf(columnOf(at)));
}
