//! Tables: ordered maps from keys to rows, which the host keeps and saves.

const std = @import("std");
const abi = @import("abi_gen.zig");
const answers = @import("answers.zig");
const outbox = @import("outbox.zig");
const packing = @import("packing.zig");
const parameters = @import("parameters.zig");
const registry = @import("registry.zig");
const types = @import("types.zig");

pub const Access = struct { Table: type, write: bool = false, batch: bool = false };

/// A table, named as a type is. A system takes its `Read`, `Write` or `BatchWrite`.
///
/// A key is a `[]const u8`, an integer, an `Entity`, a reference, or a struct of those, which sorts by
/// its fields in order. A row may hold what a component may, `[]const u8` for a string, and any other
/// slice for a list. The options that apply are `read_only`, `formerly`, `renames` and `discards`.
pub fn Table(comptime name: []const u8, comptime K: type, comptime V: type, comptime options: types.Type) type {
    return struct {
        pub const Key = K;
        pub const Row = V;
        pub const Entry = struct { key: K, row: V };
        pub const table_name = name;
        pub const table_options = options;

        /// Reads the table.
        pub const Read = Handle(.{ .Table = @This() });
        /// Reads and changes it. That makes the system serial, so that it sees its own changes, and no update is lost.
        pub const Write = Handle(.{ .Table = @This(), .write = true });
        /// `Write` for a system on the tick that should keep its batches. It sees the table as it stood when
        /// its stage began, so if it changes one row twice, the second change undoes the first.
        pub const BatchWrite = Handle(.{ .Table = @This(), .write = true, .batch = true });

        /// Which rows a scan walks. By default it is all of them.
        pub const Range = struct {
            /// Only those whose keys have the same first `fields` as `key`.
            prefix: ?struct { key: K, fields: u32 } = null,
            /// Or only those whose keys are like this one, except that their last field, a text, may go on.
            starts_with: ?K = null,
            /// Start with the row that follows this key, which need not be in the table.
            after: ?K = null,
            /// Walk from the greatest key down.
            reverse: bool = false,
            limit: u32 = std.math.maxInt(u32),
        };
    };
}

fn Handle(comptime access: Access) type {
    const T = access.Table;
    return struct {
        number: u32,

        pub const need: parameters.Need = .{ .table = access };

        pub fn from(_: abi.Slot) @This() {
            return .{ .number = comptime registry.tableNumber(T) };
        }

        /// A copy of the row with this key, if there is one. Its slices last until the system's function returns.
        pub fn get(table: @This(), key: T.Key) ?T.Row {
            var reader = table.ask(&.{key});
            return next(&reader);
        }

        /// `get` for many keys in one call.
        pub fn getEach(table: @This(), keys: []const T.Key) []?T.Row {
            var reader = table.ask(keys);
            const rows = answers.take(?T.Row, keys.len);
            for (rows) |*row| row.* = next(&reader);
            return rows;
        }

        fn ask(table: @This(), keys: []const T.Key) packing.Reader {
            packing.buffer.clearRetainingCapacity();
            for (keys) |key| packing.append(T.Key, key);
            return askPacked(abi.GetRows{ .table = table.number });
        }

        fn next(reader: *packing.Reader) ?T.Row {
            return if (reader.take(8)[0] != 0) reader.read(T.Row) else null;
        }

        /// How many rows there are.
        pub fn count(table: @This()) u32 {
            return answers.one(u32, abi.CountRows{ .table = table.number }, answers.no_key).?;
        }

        /// Copies of some rows, in the order of their keys.
        pub fn scan(table: @This(), range: T.Range) []T.Entry {
            var request: abi.ScanRows = .{ .table = table.number, .limit = range.limit, .reverse = range.reverse };
            packing.buffer.clearRetainingCapacity();
            if (range.starts_with) |key| {
                request.starts_with = true;
                packing.append(T.Key, key);
            } else if (range.prefix) |prefix| {
                request.fields = prefix.fields;
                if (prefix.fields > 0) packing.append(T.Key, prefix.key);
            }
            if (range.after) |key| {
                request.after = true;
                packing.append(T.Key, key);
            }
            var reader = askPacked(request);
            var counter = reader;
            var length: usize = 0;
            while (counter.words.len > 0) : (length += 1) _ = entry(&counter);
            const entries = answers.take(T.Entry, length);
            for (entries) |*found| found.* = entry(&reader);
            return entries;
        }

        fn entry(reader: *packing.Reader) T.Entry {
            const key = reader.read(T.Key);
            return .{ .key = key, .row = reader.read(T.Row) };
        }

        /// Adds or replaces a row.
        pub fn put(table: @This(), key: T.Key, row: T.Row) void {
            start(key);
            packing.append(T.Row, row);
            finish(abi.PutRow{ .table = table.number });
        }

        /// Removes a row, if there is one.
        pub fn delete(table: @This(), key: T.Key) void {
            start(key);
            finish(abi.DeleteRow{ .table = table.number });
        }

        fn start(key: T.Key) void {
            if (!access.write) @compileError("this system only reads the table " ++ T.table_name ++ "; take its Write in place of its Read");
            packing.buffer.clearRetainingCapacity();
            _ = packing.room(record_size);
            packing.append(T.Key, key);
        }
    };
}

/// That of a PutRow or a DeleteRow without its tail.
const record_size = @sizeOf(outbox.Record(abi.PutRow));

fn finish(body: anytype) void {
    const tail = packing.buffer.items[record_size..];
    if (tail.len <= 32 << 10) return outbox.push(body, tail);
    outbox.flush();
    packing.write(0, std.mem.asBytes(&outbox.Record(@TypeOf(body)).of(body, tail.len)));
    abi.submit(packing.buffer.items.ptr, packing.buffer.items.len);
}

fn askPacked(body: anytype) packing.Reader {
    var request = body;
    request.key_bytes = packing.buffer.items.len;
    if (request.key_bytes > 0) request.keys = @intFromPtr(packing.buffer.items.ptr);
    return .{ .words = answers.list(u64, request, answers.no_key) };
}
