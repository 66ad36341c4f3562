//! Entity handles and bounded text.

const std = @import("std");

/// A handle to an entity. Once the entity has gone, the handle stands for nothing.
pub const Entity = enum(u64) {
    nobody = 0,
    _,

    /// Prints index and generation, as the host's own messages do.
    pub fn format(e: Entity, writer: *std.Io.Writer) std.Io.Writer.Error!void {
        if (e == .nobody) return writer.writeAll("nobody");
        const bits = @intFromEnum(e);
        if (bits >> 63 == 1) return writer.print("new#{d}", .{bits & 0xffff_ffff});
        try writer.print("{d}v{d}", .{ bits & 0xffff_ffff, bits >> 32 });
    }
};

/// At most `size` bytes of UTF-8.
pub fn Text(comptime size: usize) type {
    return extern struct {
        bytes: [size]u8 = @splat(0),

        pub const text_capacity = size;

        /// Keeps as many whole characters of `text` as fit.
        pub fn of(text: []const u8) @This() {
            var length = @min(text.len, size);
            while (length > 0 and length < text.len and text[length] & 0xc0 == 0x80) length -= 1;
            var result: @This() = .{};
            @memcpy(result.bytes[0..length], text[0..length]);
            return result;
        }

        /// The text without its padding.
        pub fn slice(text: *const @This()) []const u8 {
            return std.mem.sliceTo(&text.bytes, 0);
        }

        pub fn eql(text: @This(), other: []const u8) bool {
            return std.mem.eql(u8, text.slice(), other);
        }

        pub fn format(text: @This(), writer: *std.Io.Writer) std.Io.Writer.Error!void {
            try writer.writeAll(text.slice());
        }
    };
}

test "text is cut between characters" {
    try std.testing.expectEqualStrings("aé", Text(4).of("aéé").slice());
    try std.testing.expectEqualStrings("aéé", Text(5).of("aéé").slice());
    try std.testing.expectEqualStrings("", Text(1).of("é").slice());
    try std.testing.expect(Text(8).of("wolf").eql("wolf"));
    try std.testing.expect(!Text(8).of("wolf").eql("wol"));
}
