//! Whole columns as floats, for types that hold nothing but `f32`. The compiler does
//! not vectorise a plain loop over components.

const std = @import("std");
const types = @import("types.zig");

/// A column as one slice of `f32`, for a kernel written with `@Vector`. It is const if the column is.
pub fn flat(column: anytype) if (@typeInfo(@TypeOf(column)).pointer.is_const) []const f32 else []f32 {
    const T = std.meta.Elem(@TypeOf(column));
    comptime for (types.fieldsOf(T)) |field| {
        if (field.kind != .float32) @compileError(types.zigName(T) ++ "." ++ field.name ++ " is not an f32; use a plain loop");
    };
    return @ptrCast(column);
}

/// Adds `source × factor` to each row of `target`, with the same bits as the plain loop.
pub fn addScaled(target: anytype, source: anytype, factor: f32) void {
    if (@sizeOf(@TypeOf(target[0])) != @sizeOf(@TypeOf(source[0]))) @compileError("the columns' rows differ in size; use a plain loop");
    const lanes = 16;
    const Lanes = @Vector(lanes, f32);
    const to, const from = .{ flat(target), flat(source) };
    const whole = to.len - to.len % lanes;
    for (@as([][lanes]f32, @ptrCast(to[0..whole])), @as([]const [lanes]f32, @ptrCast(from[0..whole]))) |*a, *b| {
        a.* = @as(Lanes, a.*) + @as(Lanes, b.*) * @as(Lanes, @splat(factor));
    }
    for (to[whole..], from[whole..]) |*a, b| a.* += b * factor;
}

test "addScaled gives the same bits as the plain loop, at every length" {
    const Vec3 = @import("vector.zig").Vec3;
    var random: @import("random.zig").Random = .start(1, 2);
    for (0..40) |length| {
        var rows: [2][40]Vec3 = undefined;
        for (flat(@as([]Vec3, @ptrCast(&rows)))) |*float| float.* = random.between(-9, 9);
        var want = rows[0];
        for (want[0..length], rows[1][0..length]) |*a, b| a.* = a.add(b.scale(0.3));
        addScaled(rows[0][0..length], rows[1][0..length], 0.3);
        try std.testing.expectEqual(want, rows[0]);
    }
}
