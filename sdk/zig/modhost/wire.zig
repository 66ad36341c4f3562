//! Who receives a type and how its fields travel, checked at compile time.

const std = @import("std");
const abi = @import("abi_gen.zig");
const types = @import("types.zig");

/// How a field, or all of a nested struct, travels to clients.
pub const Wire = struct {
    /// Its name. A nested one is dotted: "home.y".
    field: []const u8,
    /// The step to which its floats are rounded, or 0 for exact values.
    precision: f64 = 0,
    /// `.owner` keeps it for the entity's owner, and `.server` from every client.
    secrecy: abi.Secrecy = .none,
};

pub fn handlingOf(comptime T: type, comptime role: abi.Role) abi.DeclareHandling {
    if (role == .parameters) return .{};
    const info = types.infoOf(T);
    const refusal = if (info.from_clients and role != .event)
        "clients can send only events"
    else if (info.unsaved and role != .component and role != .resource)
        "only a component or a resource can be unsaved"
    else if (info.audience == .owner and role != .component and role != .event)
        "only a component or an event has an owner"
    else if (info.audience != .nobody and role == .asset)
        "clients receive only components, resources, settings and events"
    else
        return .{ .audience = info.audience, .from_clients = info.from_clients, .unsaved = info.unsaved };
    @compileError(types.zigName(T) ++ " has the role ." ++ @tagName(role) ++ ", and " ++ refusal);
}

pub fn requireAudience(comptime T: type) void {
    if (types.infoOf(T).audience == .nobody) @compileError("no client receives " ++ types.zigName(T) ++ "; give its `modhost` an `.audience`");
}

/// Those of `T` and of the structs in it, the innermost first, so that their precision holds.
pub fn wiresOf(comptime T: type, comptime prefix: []const u8) []const Wire {
    @setEvalBranchQuota(std.math.maxInt(u32));
    var wires: []const Wire = &.{};
    switch (@typeInfo(T)) {
        .array => |array| if (wiresOf(array.child, "").len > 0) {
            for (0..array.len) |i| wires = wires ++ wiresOf(array.child, prefix ++ std.fmt.comptimePrint("{d}.", .{i}));
        },
        .@"struct" => |info| {
            for (info.fields) |field| wires = wires ++ wiresOf(field.type, prefix ++ field.name ++ ".");
            for (types.infoOf(T).wire) |wire| {
                check(T, wire);
                wires = wires ++ .{Wire{ .field = prefix ++ wire.field, .precision = wire.precision, .secrecy = wire.secrecy }};
            }
        },
        else => {},
    }
    return wires;
}

fn check(comptime T: type, comptime wire: Wire) void {
    var found = false;
    var floats = false;
    for (types.fieldsOf(T)) |field| if (std.mem.startsWith(u8, field.name ++ ".", wire.field ++ ".")) {
        found = true;
        floats = floats or field.kind == .float32 or field.kind == .float64;
    };
    const name = types.zigName(T) ++ "." ++ wire.field;
    if (!found) @compileError(name ++ " is in `.wire`, but there is no such field");
    if (wire.precision == 0) return;
    if (!floats) @compileError(name ++ " has a precision, but holds no float");
    if (!(1e-9 <= wire.precision and wire.precision <= 1e9)) @compileError(name ++ " needs a precision from 1e-9 to 1e9");
}
