//! Each system fails on the first tick, in its own way.

const std = @import("std");
const mod = @import("modhost");

const once: mod.Options = .{ .startup = true };

pub const declarations = .{
    mod.system("panics", panics, once),
    mod.system("asserts", asserts, once),
    mod.system("overruns", overruns, once),
    mod.system("overflows", overflows, once),
    mod.system("fails", fails, once),
};

fn panics(t: mod.Tick) void {
    complain(t.number);
}

noinline fn complain(tick: u64) void {
    std.debug.panic("no luck\non tick {d}", .{tick});
}

fn asserts(t: mod.Tick) void {
    std.debug.assert(t.number != 1);
}

fn overruns(t: mod.Tick) void {
    mod.log("{f}", .{t.select(.everything)[5]});
}

fn overflows(t: mod.Tick) void {
    mod.log("{d}", .{t.number - 2});
}

fn fails() !void {
    _ = try std.fmt.parseInt(u8, "many", 10);
}
