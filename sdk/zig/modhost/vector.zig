//! Arithmetic on anything with the fields x, y and z, so that `Vec3`, `Position` and
//! `Velocity` mix. A result has the type of the first operand.

const std = @import("std");

/// A point or a direction.
pub const Vec3 = extern struct {
    x: f32 = 0,
    y: f32 = 0,
    z: f32 = 0,

    pub const add = Methods(Vec3).add;
    pub const sub = Methods(Vec3).sub;
    pub const scale = Methods(Vec3).scale;
    pub const dot = Methods(Vec3).dot;
    pub const cross = Methods(Vec3).cross;
    pub const length = Methods(Vec3).length;
    pub const withLength = Methods(Vec3).withLength;
    pub const limit = Methods(Vec3).limit;
    pub const as = Methods(Vec3).as;
};

/// The methods of the vector type `V`.
pub fn Methods(comptime V: type) type {
    return struct {
        pub fn add(v: V, w: anytype) V {
            return .{ .x = v.x + w.x, .y = v.y + w.y, .z = v.z + w.z };
        }

        pub fn sub(v: V, w: anytype) V {
            return .{ .x = v.x - w.x, .y = v.y - w.y, .z = v.z - w.z };
        }

        pub fn scale(v: V, factor: f32) V {
            return .{ .x = v.x * factor, .y = v.y * factor, .z = v.z * factor };
        }

        pub fn dot(v: V, w: anytype) f32 {
            return v.x * w.x + v.y * w.y + v.z * w.z;
        }

        pub fn cross(v: V, w: anytype) V {
            return .{ .x = v.y * w.z - v.z * w.y, .y = v.z * w.x - v.x * w.z, .z = v.x * w.y - v.y * w.x };
        }

        pub fn length(v: V) f32 {
            return @sqrt(dot(v, v));
        }

        /// `v` stretched or shrunk to `wanted`. The zero vector stays zero.
        pub fn withLength(v: V, wanted: f32) V {
            const now = length(v);
            return if (now == 0) .{} else scale(v, wanted / now);
        }

        /// `v`, shrunk to `longest` if it is longer.
        pub fn limit(v: V, longest: f32) V {
            return if (dot(v, v) <= longest * longest) v else withLength(v, longest);
        }

        /// The same numbers as another type of vector.
        pub fn as(v: V, comptime Other: type) Other {
            return .{ .x = v.x, .y = v.y, .z = v.z };
        }
    };
}

test "vectors" {
    const expectEqual = std.testing.expectEqual;
    const Position = @import("host_gen.zig").Position;
    const v: Vec3 = .{ .x = 3, .z = 4 };
    const p: Position = .{ .x = 1, .y = 2, .z = 3 };
    try expectEqual(Position{ .x = 7, .y = 2, .z = 11 }, p.add(v.scale(2)));
    try expectEqual(Vec3{ .x = -2, .y = 2, .z = -1 }, p.sub(v).as(Vec3));
    try expectEqual(15, v.dot(p));
    try expectEqual(Vec3{ .x = -8, .y = -5, .z = 6 }, v.cross(p));
    try expectEqual(5, v.length());
    try expectEqual(Vec3{ .x = 1.5, .z = 2 }, v.limit(2.5));
    try expectEqual(v, v.limit(6));
    try expectEqual(Vec3{}, (Vec3{}).withLength(1));
}
