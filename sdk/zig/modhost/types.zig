//! What the host is told about a Zig type: its role, name, fields and default.

const std = @import("std");
const abi = @import("abi_gen.zig");
const Entity = @import("values.zig").Entity;
const Wire = @import("wire.zig").Wire;

/// Says what a struct is for, as its declaration `pub const modhost: Type`.
/// A struct without one is a component of this mod, named as it is in Zig.
pub const Type = struct {
    role: abi.Role = .component,
    /// In place of the Zig name. "Group:Name/Type" is a dependency's and "host/Type" the
    /// embedder's: the struct then needs only the fields that this mod uses, in any order.
    name: ?[]const u8 = null,
    /// Other mods may read it, but not write, add, remove or send it.
    read_only: bool = false,
    /// Handlers may change or cancel this event.
    cancellable: bool = false,
    /// Where the files of this kind of asset are, such as "Server/Loot".
    folder: ?[]const u8 = null,
    /// The type's name in an earlier version of the mod, whose data it takes over.
    formerly: ?[]const u8 = null,
    /// The same for fields and nested structs.
    renames: []const struct { field: []const u8, formerly: []const u8 } = &.{},
    /// The former names of fields and nested structs whose stored values a reload or a load may drop.
    discards: []const []const u8 = &.{},
    /// This component or resource returns to its default when a save is loaded.
    unsaved: bool = false,
    /// Which clients receive it: `.viewers` of its entity, or only that of its `.owner`.
    audience: abi.Audience = .nobody,
    /// Clients may send this event, which then comes from their player's entity.
    from_clients: bool = false,
    /// How fields travel to clients. A nested struct's list holds wherever it is nested.
    wire: []const Wire = &.{},
};

pub fn infoOf(comptime T: type) Type {
    if (@typeInfo(T) != .@"struct") @compileError(@typeName(T) ++ " is not a struct; wrap it in an extern struct");
    return if (@hasDecl(T, "modhost")) T.modhost else .{};
}

pub fn nameOf(comptime T: type) []const u8 {
    return infoOf(T).name orelse zigName(T);
}

/// The name without its file or container.
pub fn zigName(comptime T: type) []const u8 {
    const full = @typeName(T);
    return full[if (std.mem.lastIndexOfScalar(u8, full, '.')) |dot| dot + 1 else 0..];
}

pub fn requireRole(comptime T: type, comptime role: abi.Role) void {
    if (infoOf(T).role == role) return;
    @compileError(zigName(T) ++ " is used in the role ." ++ @tagName(role) ++ ", but has the role ." ++ @tagName(infoOf(T).role) ++
        "; if that is wrong, give it `pub const modhost: mod.Type = .{ .role = ." ++ @tagName(role) ++ " };`");
}

/// One of a type's fields, after nested structs and arrays of structs have been flattened.
pub const Field = struct {
    name: []const u8,
    offset: u32,
    count: u32 = 1,
    kind: abi.FieldKind,
    asset_kind: []const u8 = "",
};

pub fn fieldsOf(comptime T: type) []const Field {
    @setEvalBranchQuota(std.math.maxInt(u32));
    if (@alignOf(T) > abi.record_alignment) @compileError(zigName(T) ++ " is aligned to more than 8 bytes; remove `align` and vector fields");
    return flatten(T, T, "", 0);
}

pub fn flatten(comptime Root: type, comptime T: type, comptime name: []const u8, comptime offset: u32) []const Field {
    if (scalar(T, name, offset)) |field| return &.{field};
    const prefix = if (name.len == 0) "" else name ++ ".";
    var fields: []const Field = &.{};
    switch (@typeInfo(T)) {
        .array => |array| {
            if (array.len == 0) return &.{};
            if (scalar(array.child, name, offset)) |element| {
                var field = element;
                field.count = array.len;
                return &.{field};
            }
            for (0..array.len) |i| {
                fields = fields ++ flatten(Root, array.child, prefix ++ std.fmt.comptimePrint("{d}", .{i}), offset + i * @sizeOf(array.child));
            }
        },
        .@"struct" => |info| {
            if (@hasDecl(T, "text_capacity")) return &.{.{ .name = name, .offset = offset, .count = T.text_capacity, .kind = .text }};
            if (info.layout != .@"extern") @compileError(zigName(T) ++ " has no fixed layout; make it an `extern struct`");
            for (info.fields) |field| fields = fields ++ flatten(Root, field.type, prefix ++ field.name, offset + @offsetOf(T, field.name));
        },
        .@"enum" => @compileError(zigName(Root) ++ "." ++ name ++ " is an exhaustive enum, but files and other mods can store any number in it; end the enum with `_`"),
        else => @compileError(zigName(Root) ++ "." ++ name ++ " is a " ++ @typeName(T) ++
            ", which the host cannot store; use a bool, a number of 8 to 64 bits, an Entity, an asset reference, a Text, or arrays and extern structs of those"),
    }
    return fields;
}

fn scalar(comptime T: type, comptime name: []const u8, comptime offset: u32) ?Field {
    if (isReference(T)) return .{ .name = name, .offset = offset, .kind = .asset, .asset_kind = T.asset_kind };
    return .{ .name = name, .offset = offset, .kind = switch (T) {
        bool => .bool,
        i8 => .int8,
        u8 => .uint8,
        i16 => .int16,
        u16 => .uint16,
        i32 => .int32,
        u32 => .uint32,
        i64 => .int64,
        u64 => .uint64,
        f32 => .float32,
        f64 => .float64,
        Entity => .entity,
        else => return switch (@typeInfo(T)) {
            .@"enum" => |info| if (info.is_exhaustive) null else scalar(info.tag_type, name, offset),
            else => null,
        },
    } };
}

pub fn isReference(comptime T: type) bool {
    return @typeInfo(T) == .@"enum" and @hasDecl(T, "asset_kind");
}

/// Each field's default value, or zero where it has none.
pub fn defaultOf(comptime T: type) T {
    switch (@typeInfo(T)) {
        .array => |array| return @splat(defaultOf(array.child)),
        .@"struct" => |info| {
            var value: T = undefined;
            for (info.fields) |field| @field(value, field.name) = field.defaultValue() orelse defaultOf(field.type);
            return value;
        },
        else => return std.mem.zeroes(T),
    }
}

test "nested structs and arrays are flattened" {
    const Mood = enum(u16) { calm, _ };
    const Pocket = extern struct { item: @import("host_gen.zig").PrefabId, counts: [3]u8 = .{ 1, 2, 3 } };
    const Bag = extern struct { mood: Mood, label: @import("values.zig").Text(5), pockets: [2]Pocket, grid: [1][2]f32 };
    try std.testing.expectEqualDeep(&[_]Field{
        .{ .name = "mood", .offset = 0, .kind = .uint16 },
        .{ .name = "label", .offset = 2, .count = 5, .kind = .text },
        .{ .name = "pockets.0.item", .offset = 8, .kind = .asset, .asset_kind = "host/Prefab" },
        .{ .name = "pockets.0.counts", .offset = 16, .count = 3, .kind = .uint8 },
        .{ .name = "pockets.1.item", .offset = 24, .kind = .asset, .asset_kind = "host/Prefab" },
        .{ .name = "pockets.1.counts", .offset = 32, .count = 3, .kind = .uint8 },
        .{ .name = "grid.0", .offset = 40, .count = 2, .kind = .float32 },
    }, comptime fieldsOf(Bag));
    try std.testing.expectEqual(Pocket{ .item = .none }, comptime defaultOf(Bag).pockets[1]);
}
