//! What several parts use: folding, and some assets.

const mod = @import("modhost");
const host = mod.host;

pub const venom = mod.asset(host.EffectId, "Venom");
pub const edible = mod.asset(host.PatternId, "Edible");

/// Folds a value into a sum. A tuple folds as each of its values.
pub fn fold(sum: *u64, value: anytype) void {
    const T = @TypeOf(value);
    switch (@typeInfo(T)) {
        .comptime_int, .int => sum.* = sum.* *% 1000003 +% @as(u64, @truncate(@as(u128, @bitCast(@as(i128, value))))),
        .bool => fold(sum, @intFromBool(value)),
        .@"enum" => fold(sum, @intFromEnum(value)),
        .float => fold(sum, @as(u64, @bitCast(@as(f64, value)))),
        .optional => if (value) |present| fold(sum, .{ 1, present }) else fold(sum, 0),
        .pointer => |pointer| if (pointer.size == .slice) {
            fold(sum, value.len);
            for (value) |item| fold(sum, item);
        } else fold(sum, value.*),
        .@"struct" => |info| if (@hasDecl(T, "text_capacity")) {
            fold(sum, value.slice());
        } else inline for (info.fields) |field| fold(sum, @field(value, field.name)),
        else => @compileError("cannot fold a " ++ @typeName(T)),
    }
}
