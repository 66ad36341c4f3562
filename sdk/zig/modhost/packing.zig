//! How a table's keys and rows are described to the host, packed for it, and read back.
//!
//! Zig is free to reorder a struct that holds slices, so the fixed part has a layout of its own:
//! each field in the order written, at a multiple of 8 bytes.

const std = @import("std");
const types = @import("types.zig");

/// A string, or with `element_size` a list.
pub const List = struct { name: []const u8, offset: u32, element_size: u32 = 0, fields: []const types.Field = &.{} };

pub const Shape = struct { size: u32 = 0, fields: []const types.Field = &.{}, lists: []const List = &.{} };

const Form = enum { plain, list, loose };

fn formOf(comptime T: type) Form {
    return switch (@typeInfo(T)) {
        .pointer => |pointer| if (pointer.size == .slice) .list else .plain,
        .@"struct" => |info| if (info.layout == .auto) .loose else .plain,
        else => .plain,
    };
}

fn padded(size: usize) usize {
    return std.mem.alignForward(usize, size, 8);
}

fn fixedSize(comptime T: type) usize {
    switch (formOf(T)) {
        .plain => return padded(@sizeOf(T)),
        .list => return 8,
        .loose => {
            var size: usize = 0;
            for (std.meta.fields(T)) |field| size += fixedSize(field.type);
            return size;
        },
    }
}

fn outerName(comptime T: type) []const u8 {
    return if (@typeInfo(T) == .@"struct" and !@hasDecl(T, "text_capacity")) "" else "Value";
}

pub fn shapeOf(comptime T: type) Shape {
    @setEvalBranchQuota(std.math.maxInt(u32));
    var shape: Shape = .{};
    if (T != void) describe(&shape, T, T, outerName(T));
    return shape;
}

fn describe(shape: *Shape, comptime Root: type, comptime T: type, comptime name: []const u8) void {
    switch (formOf(T)) {
        .plain => shape.fields = shape.fields ++ types.flatten(Root, T, name, shape.size),
        .list => {
            var list: List = .{ .name = name, .offset = shape.size };
            const Element = std.meta.Child(T);
            if (T != []const u8) {
                list.element_size = @sizeOf(Element);
                list.fields = types.flatten(Element, Element, outerName(Element), 0);
            }
            shape.lists = shape.lists ++ .{list};
        },
        .loose => return for (std.meta.fields(T)) |field| {
            describe(shape, Root, field.type, if (name.len == 0) field.name else name ++ "." ++ field.name);
        },
    }
    shape.size += fixedSize(T);
}

/// Each field's default value, or zero or empty where it has none.
pub fn defaultOf(comptime T: type) T {
    switch (formOf(T)) {
        .plain => return if (T == void) {} else types.defaultOf(T),
        .list => return &.{},
        .loose => {
            var value: T = undefined;
            for (std.meta.fields(T)) |field| @field(value, field.name) = field.defaultValue() orelse defaultOf(field.type);
            return value;
        },
    }
}

/// The keys or the row of the call in progress.
pub var buffer: std.ArrayList(u8) = .empty;

/// Returns where the room starts.
pub fn room(size: usize) usize {
    const at = buffer.items.len;
    _ = buffer.addManyAsSlice(std.heap.wasm_allocator, padded(size)) catch @panic("out of memory");
    return at;
}

pub fn write(at: usize, bytes: []const u8) void {
    @memcpy(buffer.items[at..][0..bytes.len], bytes);
}

/// Appends a packed value to the buffer.
pub fn append(comptime T: type, value: T) void {
    pack(T, value, room(comptime fixedSize(T)));
}

fn pack(comptime T: type, value: T, at: usize) void {
    switch (comptime formOf(T)) {
        .plain => if (@sizeOf(T) > 0) write(at, std.mem.asBytes(&value)),
        .list => {
            const elements = std.mem.sliceAsBytes(value);
            const start = room(8 + elements.len);
            write(start, &std.mem.toBytes(@as(u64, value.len)));
            write(start + 8, elements);
        },
        .loose => {
            comptime var offset = 0;
            inline for (std.meta.fields(T)) |field| {
                pack(field.type, @field(value, field.name), at + offset);
                offset += comptime fixedSize(field.type);
            }
        },
    }
}

/// What is left of the host's answer. The slices of what it reads point into that.
pub const Reader = struct {
    words: []u64,

    pub fn take(reader: *Reader, size: usize) []u64 {
        defer reader.words = reader.words[padded(size) / 8 ..];
        return reader.words[0 .. padded(size) / 8];
    }

    pub fn read(reader: *Reader, comptime T: type) T {
        return reader.unpack(T, reader.take(comptime fixedSize(T)).ptr);
    }

    fn unpack(reader: *Reader, comptime T: type, fixed: [*]const u64) T {
        switch (comptime formOf(T)) {
            .plain => return if (@sizeOf(T) == 0) undefined else @as(*const T, @ptrCast(fixed)).*,
            .list => {
                const Element = std.meta.Child(T);
                const count: usize = @intCast(reader.take(8)[0]);
                return @as([*]Element, @ptrCast(reader.take(count * @sizeOf(Element)).ptr))[0..count];
            },
            .loose => {
                var value: T = undefined;
                comptime var offset = 0;
                inline for (std.meta.fields(T)) |field| {
                    @field(value, field.name) = reader.unpack(field.type, fixed + offset / 8);
                    offset += comptime fixedSize(field.type);
                }
                return value;
            },
        }
    }
};
