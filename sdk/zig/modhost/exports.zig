//! The functions that the host calls.

const std = @import("std");
const abi = @import("abi_gen.zig");
const batch = @import("batch.zig");
const outbox = @import("outbox.zig");
const registry = @import("registry.zig");

comptime {
    @export(&declare, .{ .name = abi.export_declare });
    @export(&reserve, .{ .name = abi.export_reserve });
    @export(&run, .{ .name = abi.export_run });
}

fn declare(_: u32) callconv(.c) u32 {
    @import("declare.zig").all();
    return 0;
}

var reserved: std.array_list.Aligned(u8, .fromByteUnits(abi.column_alignment)) = .empty;

fn reserve(size: u32) callconv(.c) [*]u8 {
    reserved.ensureTotalCapacity(std.heap.wasm_allocator, size) catch @panic("out of memory");
    return reserved.items.ptr;
}

const runners = list: {
    var all: [registry.declared.systems.len]*const fn () void = undefined;
    for (&all, registry.declared.systems) |*runner, entry| runner.* = entry.system.run;
    break :list all;
};

fn run(frame: *abi.Frame) callconv(.c) u32 {
    batch.begin(frame);
    if (runners.len > 0) runners[frame.system - 1]();
    outbox.flush();
    return @intFromEnum(batch.next);
}
