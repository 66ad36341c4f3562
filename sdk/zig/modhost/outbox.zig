//! The records that have not been submitted yet.

const std = @import("std");
const abi = @import("abi_gen.zig");

var buffer: [64 << 10]u8 align(abi.record_alignment) = undefined;
var used: u32 = 0;

/// A record's header and body, as they lie in memory.
pub fn Record(comptime Body: type) type {
    return extern struct {
        header: abi.Header align(1),
        body: Body align(1),

        pub fn of(body: Body, tail_size: u32) @This() {
            return .{ .header = .{ .kind = Body.record_kind, .size = @sizeOf(@This()) + tail_size }, .body = body };
        }
    };
}

/// Appends a record. It is inline so that the size of a value in the tail is a constant.
pub inline fn push(body: anytype, tail: []const u8) void {
    const Fixed = Record(@TypeOf(body));
    const place = take(std.mem.alignForward(u32, @sizeOf(Fixed) + tail.len, abi.record_alignment));
    const fixed: *Fixed = @ptrCast(place);
    fixed.* = Fixed.of(body, tail.len);
    @memcpy(place + @sizeOf(Fixed), tail);
}

inline fn take(size: u32) [*]u8 {
    if (size > buffer.len - used) {
        @branchHint(.unlikely);
        if (size > buffer.len) @panic("a value or a name takes more than 64 KB; make it smaller");
        flush();
    }
    defer used += size;
    return @as([*]u8, &buffer) + used;
}

pub fn flush() void {
    if (used == 0) return;
    abi.submit(&buffer, used);
    used = 0;
}
