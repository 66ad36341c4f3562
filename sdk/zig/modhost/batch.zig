//! The batch in progress. A module has one thread, and the host never re-enters it.

const std = @import("std");
const abi = @import("abi_gen.zig");
const Entity = @import("values.zig").Entity;

pub var frame: *abi.Frame = undefined;
/// What a panic says was running.
pub var system_name: []const u8 = "declarations";
/// The ticks between two runs of the system.
pub var every: u32 = 1;
pub var next: abi.Next = .@"continue";
pub var entities: ?[]const Entity = null;
/// Holds answers and the mod's working space. It keeps its memory, so a steady batch allocates nothing.
pub var scratch: std.heap.ArenaAllocator = .init(std.heap.wasm_allocator);

pub fn begin(new: *abi.Frame) void {
    frame = new;
    next = .@"continue";
    entities = null;
    _ = scratch.reset(.retain_capacity);
}

pub fn slot(index: u32) abi.Slot {
    const slots: [*]const abi.Slot = @ptrFromInt(@intFromPtr(frame) + @sizeOf(abi.Frame));
    return slots[index];
}

/// The host may give the address 0, which no Zig pointer holds, for data that takes no bytes.
pub fn at(comptime T: type, address: u32) [*]T {
    return @ptrFromInt(@max(address, abi.column_alignment));
}

pub fn rows(comptime T: type, address: u32) []T {
    return at(T, address)[0..frame.rows];
}

pub fn flags(comptime T: type) []T {
    return rows(T, frame.flags);
}
