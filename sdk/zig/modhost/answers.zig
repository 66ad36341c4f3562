//! Asks the host for each shape of answer: yes or no, one row, or a list.
//! Answers last until the system's function returns.

const std = @import("std");
const abi = @import("abi_gen.zig");
const batch = @import("batch.zig");
const outbox = @import("outbox.zig");
const Entity = @import("values.zig").Entity;

/// The answer to a look-up that has at most one row for each key.
pub fn Each(comptime Row: type) type {
    return struct {
        /// One for each key: zeros where nothing was found.
        values: []Row,
        found: []const bool,

        /// The row for the key at this index, if there is one.
        pub fn get(each: @This(), index: usize) ?Row {
            return if (each.found[index]) each.values[index] else null;
        }
    };
}

/// The answer to a look-up that has any number of rows for each key.
pub fn Lists(comptime Row: type) type {
    return struct {
        /// The rows of every key in turn.
        all: []Row,
        bounds: []const u32,

        /// The rows for the key at this index.
        pub fn of(lists: @This(), index: usize) []Row {
            return lists.all[lists.bounds[index]..lists.bounds[index + 1]];
        }
    };
}

/// The one key of a look-up that has none.
pub const no_key: u8 = 0;

/// Returns how many rows the whole answer has, which may be more than `rows` holds.
fn ask(body: anytype, keys: *const anyopaque, counts: []u32, rows: anytype) u32 {
    if (counts.len == 0) return 0;
    outbox.flush(); // so that a serial system sees its commands
    const request align(abi.record_alignment) = outbox.Record(@TypeOf(body)).of(body, 0);
    // A slice of no bytes may point anywhere, even outside memory.
    const place: *anyopaque = if (std.mem.sliceAsBytes(rows).len == 0) counts.ptr else @ptrCast(rows.ptr);
    return abi.lookup(&request, keys, counts.len, counts.ptr, place, rows.len);
}

const no_rows: []u8 = &.{};

pub fn yes(body: anytype, key: anytype) bool {
    var count: [1]u32 = undefined;
    _ = ask(body, &key, &count, no_rows);
    return count[0] != 0;
}

pub fn yesEach(body: anytype, keys: anytype) []const bool {
    const counts = take(u32, keys.len);
    _ = ask(body, keys.ptr, counts, no_rows);
    return narrow(counts);
}

pub fn one(comptime Row: type, body: anytype, key: anytype) ?Row {
    var count: [1]u32 = undefined;
    var row: [1]Row = undefined;
    _ = ask(body, &key, &count, @as([]Row, &row));
    return if (count[0] != 0) row[0] else null;
}

pub fn oneEach(comptime Row: type, body: anytype, keys: anytype) Each(Row) {
    const counts = take(u32, keys.len);
    const rows = take(Row, keys.len);
    _ = ask(body, keys.ptr, counts, rows);
    return .{ .values = rows, .found = narrow(counts) };
}

pub fn list(comptime Row: type, body: anytype, key: anytype) []Row {
    return listEach(Row, body, @as([]const @TypeOf(key), &.{key})).all;
}

/// How many bytes to offer for a list: more than the longest so far, so that the host seldom searches twice.
var list_room: usize = 16 << 10;

pub fn listEach(comptime Row: type, body: anytype, keys: anytype) Lists(Row) {
    const bounds = take(u32, keys.len + 1);
    var rows = take(Row, list_room / @sizeOf(Row));
    const total = ask(body, keys.ptr, bounds[1..], rows);
    const fitted = total <= rows.len;
    // Hand back what the answer does not fill.
    const kept = if (fitted) total * @sizeOf(Row) else 0;
    _ = batch.scratch.allocator().rawResize(std.mem.sliceAsBytes(rows), .of(Row), @max(kept, 1), @returnAddress());
    if (!fitted) {
        rows = take(Row, total);
        list_room = (total + total / 8) * @sizeOf(Row);
        _ = ask(body, keys.ptr, bounds[1..], rows);
    }
    bounds[0] = 0;
    for (bounds[1..], 0..) |*bound, previous| bound.* += bounds[previous];
    return .{ .all = rows[0..total], .bounds = bounds };
}

pub fn entities() []const Entity {
    if (batch.entities == null) {
        const rows = take(Entity, batch.frame.rows);
        var count: [1]u32 = undefined;
        if (rows.len > 0) _ = ask(abi.BatchEntities{}, &no_key, &count, rows);
        batch.entities = rows;
    }
    return batch.entities.?;
}

/// Unlike `Allocator.alloc`, it does not first fill the memory that the host is about to.
pub fn take(comptime T: type, count: usize) []T {
    if (count * @sizeOf(T) == 0) return batch.at(T, 0)[0..count];
    const bytes = batch.scratch.allocator().rawAlloc(count * @sizeOf(T), .of(T), @returnAddress()) orelse @panic("out of memory");
    return batch.at(T, @intFromPtr(bytes))[0..count];
}

/// Turns counts of 0 or 1 into booleans, in the same memory.
fn narrow(counts: []u32) []const bool {
    const flags: [*]bool = @ptrCast(counts.ptr);
    const lanes = 16;
    const whole = counts.len - counts.len % lanes;
    var i: usize = 0;
    while (i < whole) : (i += lanes) {
        const some: @Vector(lanes, u32) = counts[i..][0..lanes].*;
        const bytes: @Vector(lanes, u8) = @truncate(some);
        @as([*]u8, @ptrCast(flags))[i..][0..lanes].* = bytes;
    }
    for (counts[whole..], flags + whole) |count, *flag| flag.* = count != 0;
    return flags[0..counts.len];
}
