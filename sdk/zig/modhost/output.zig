//! Lines for the mod's log.

const std = @import("std");
const batch = @import("batch.zig");

/// The host cuts longer lines.
const longest_line = 2048;

/// Writes a line to the mod's log. It takes what `std.debug.print` takes.
pub fn log(comptime format: []const u8, arguments: anytype) void {
    var buffer: [longest_line]u8 = undefined;
    var line: std.Io.Writer = .fixed(&buffer);
    line.print(format, arguments) catch {}; // what fits is kept
    write(1, &.{ line.buffered(), "\n" });
}

/// Tells the host why, on one line, and traps.
pub fn panic(message: []const u8, _: ?usize) noreturn {
    write(2, &.{ "panic: ", batch.system_name, ":" });
    var lines = std.mem.tokenizeScalar(u8, message, '\n');
    while (lines.next()) |line| write(2, &.{ " ", line });
    write(2, &.{"\n"});
    @trap();
}

fn write(descriptor: std.os.wasi.fd_t, parts: []const []const u8) void {
    for (parts) |part| {
        var written: usize = undefined;
        _ = std.os.wasi.fd_write(descriptor, &.{.{ .base = part.ptr, .len = part.len }}, 1, &written);
    }
}
