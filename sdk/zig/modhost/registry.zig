//! Sorts the mod's `declarations` and gives each its number, all at compile time.

const std = @import("std");
const abi = @import("abi_gen.zig");
const assets = @import("assets.zig");
const systems = @import("systems.zig");
const types = @import("types.zig");
const Bundle = @import("bundle.zig").Bundle;
const Filter = @import("filter.zig").Filter;

pub const declared: Registry = collect: {
    @setEvalBranchQuota(std.math.maxInt(u32));
    const main = @import("main");
    if (!@hasDecl(main, "declarations")) @compileError("main.zig declares nothing; list the mod's systems in `pub const declarations = .{ ... };`");
    var r: Registry = .{};
    r.add(abi.basics);
    r.add(main.declarations);
    break :collect r;
};

/// A struct may serve as a condition's parameters as well as in its own role.
pub const DeclaredType = struct { T: type, role: abi.Role };

pub const DeclaredSystem = struct { system: systems.System, subject: u32, filter: u32 };

/// The number of each thing is its index plus 1.
const Registry = struct {
    types: []const DeclaredType = &.{},
    tables: []const type = &.{},
    filters: []const abi.DeclareFilter = &.{},
    bundles: []const Bundle = &.{},
    assets: []const assets.Use = &.{},
    groups: []const systems.Group = &.{},
    systems: []const DeclaredSystem = &.{},

    fn add(r: *Registry, item: anytype) void {
        const Item = @TypeOf(item);
        switch (Item) {
            type => if (@typeInfo(item) == .@"struct" and @hasDecl(item, "table_name")) r.addTable(item) else {
                _ = r.addType(item, types.infoOf(item).role);
            },
            Filter => _ = r.addFilter(item),
            Bundle => r.addBundle(item),
            systems.Group => r.groups = r.groups ++ .{item},
            systems.System => r.addSystem(item),
            else => if (@typeInfo(Item) == .@"struct" and @typeInfo(Item).@"struct".is_tuple) {
                for (item) |element| r.add(element);
            } else if (@typeInfo(Item) == .@"struct" and @hasField(Item, "use")) {
                r.addKindsIn(item.use.Ref);
                r.assets = r.assets ++ .{item.use};
            } else {
                @compileError("`declarations` holds a " ++ @typeName(Item) ++ "; list systems, groups, types, tables, filters, bundles, assets, or tuples of those");
            },
        }
    }

    fn addType(r: *Registry, T: type, role: abi.Role) u32 {
        if (role != .parameters) types.requireRole(T, role);
        const entry: DeclaredType = .{ .T = T, .role = role };
        if (numberIn(r.types, entry)) |number| return number;
        r.types = r.types ++ .{entry};
        const number = r.types.len;
        r.addKindsIn(T);
        return number;
    }

    fn addTable(r: *Registry, T: type) void {
        if (numberIn(r.tables, T) != null) return;
        r.tables = r.tables ++ .{T};
        r.addKindsIn(T.Entry);
    }

    /// Adds the kinds of asset that `T` refers to.
    fn addKindsIn(r: *Registry, T: type) void {
        switch (@typeInfo(T)) {
            inline .array, .pointer => |many| r.addKindsIn(many.child),
            .@"struct" => |info| for (info.fields) |field| r.addKindsIn(field.type),
            else => if (types.isReference(T) and T.Value != void) {
                _ = r.addType(T.Value, .asset);
            },
        }
    }

    fn addFilter(r: *Registry, filter: Filter) u32 {
        switch (filter.op) {
            .has => return r.addStep(.{ .op = .has, .a = r.addType(filter.Component, .component) }),
            .not => return r.addStep(.{ .op = .not, .a = r.addFilter(filter.operands[0]) }),
            else => {
                if (filter.operands.len == 0) return 0;
                var number = r.addFilter(filter.operands[0]);
                for (filter.operands[1..]) |next| number = r.addStep(.{ .op = filter.op, .a = number, .b = r.addFilter(next) });
                return number;
            },
        }
    }

    fn addStep(r: *Registry, step: abi.DeclareFilter) u32 {
        if (numberIn(r.filters, step)) |number| return number;
        r.filters = r.filters ++ .{step};
        return r.filters.len;
    }

    fn addBundle(r: *Registry, bundle: Bundle) void {
        for (bundle.Holder.values) |value| {
            if (@TypeOf(value) == type) @compileError("a bundle holds the type " ++ types.zigName(value) ++ "; give it a value, such as " ++ types.zigName(value) ++ "{}");
            _ = r.addType(@TypeOf(value), .component);
        }
        r.bundles = r.bundles ++ .{bundle};
    }

    fn addSystem(r: *Registry, system: systems.System) void {
        const role: abi.Role = switch (system.trigger) {
            .observe => .component,
            .condition => .parameters,
            else => .event,
        };
        const subject = if (system.Subject == void) 0 else r.addType(system.Subject, role);
        for (system.accesses) |access| _ = r.addType(access.T, access.role());
        for (system.tables) |access| r.addTable(access.Table);
        const filter = r.addFilter(system.options.filter);
        r.systems = r.systems ++ .{DeclaredSystem{ .system = system, .subject = subject, .filter = filter }};
    }
};

fn numberIn(comptime list: anytype, comptime wanted: anytype) ?u32 {
    @setEvalBranchQuota(std.math.maxInt(u32));
    for (list, 1..) |entry, number| if (std.meta.eql(entry, wanted)) return number;
    return null;
}

fn undeclared(comptime what: []const u8) noreturn {
    @compileError(what ++ " is not declared; add it to `declarations` in main.zig");
}

pub fn typeNumber(comptime T: type, comptime role: abi.Role) u32 {
    types.requireRole(T, role);
    return numberIn(declared.types, DeclaredType{ .T = T, .role = role }) orelse undeclared(types.zigName(T));
}

pub fn tableNumber(comptime T: type) u32 {
    return numberIn(declared.tables, T).?;
}

pub fn filterNumber(comptime filter: Filter) u32 {
    @setEvalBranchQuota(std.math.maxInt(u32));
    var r = declared;
    const number = r.addFilter(filter);
    return if (number <= declared.filters.len) number else undeclared("this filter");
}

pub fn bundleNumber(comptime bundle: Bundle) u32 {
    if (bundle.Holder.values.len == 0) return 0;
    return numberIn(declared.bundles, bundle) orelse undeclared("this bundle");
}

pub fn requireAsset(comptime use: assets.Use) void {
    @setEvalBranchQuota(std.math.maxInt(u32));
    for (declared.assets) |listed| if (listed.Ref == use.Ref and std.mem.eql(u8, listed.id, use.id)) return;
    undeclared("the asset \"" ++ use.id ++ "\"");
}
