const std = @import("std");

/// A stream of numbers that depends only on the world's seed, the tick, the system and a
/// key, so neither batching nor workers change it. Asking for the same key again starts
/// the same stream again: keep it in a variable.
pub const Random = struct {
    source: std.Random.SplitMix64,

    pub fn start(seed: u64, key: u64) Random {
        // One step back, the generator's next number is the key's finaliser.
        var mixer: std.Random.SplitMix64 = .init(key -% 0x9e3779b97f4a7c15);
        return .{ .source = .init(seed ^ mixer.next()) };
    }

    /// The next 64 bits.
    pub fn next(r: *Random) u64 {
        return r.source.next();
    }

    /// An `f32` or `f64` in [0, 1).
    pub fn float(r: *Random, comptime T: type) T {
        const bits = std.math.floatMantissaBits(T) + 1;
        return @as(T, @floatFromInt(r.next() >> (64 - bits))) * (1.0 / @as(T, 1 << bits));
    }

    /// An integer in [0, n), or 0 if `n` is 0.
    pub fn below(r: *Random, n: u32) u32 {
        return @intCast((r.next() >> 32) * n >> 32);
    }

    /// A number from `low` to `high`.
    pub fn between(r: *Random, low: f32, high: f32) f32 {
        return low + (high - low) * r.float(f32);
    }

    /// True with the given probability.
    pub fn chance(r: *Random, probability: f32) bool {
        return r.float(f32) < probability;
    }

    /// The stream as a `std.Random`, for shuffles and distributions.
    pub fn random(r: *Random) std.Random {
        return .init(r, fill);
    }

    fn fill(r: *Random, bytes: []u8) void {
        var at: usize = 0;
        while (at < bytes.len) : (at += 8) {
            const count = @min(8, bytes.len - at);
            @memcpy(bytes[at..][0..count], std.mem.toBytes(r.next())[0..count]);
        }
    }
};

test "std.Random draws from the same stream" {
    var direct: Random = .start(1, 2);
    var wrapped = direct;
    try std.testing.expectEqual(direct.next(), wrapped.random().int(u64));
    try std.testing.expectEqual(@as(u16, @truncate(direct.next())), wrapped.random().int(u16));
    try std.testing.expectEqual(direct.next(), wrapped.next());
}
