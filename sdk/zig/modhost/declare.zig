//! Tells the host what the mod has declared, each thing after those that it may refer to.

const std = @import("std");
const abi = @import("abi_gen.zig");
const outbox = @import("outbox.zig");
const packing = @import("packing.zig");
const registry = @import("registry.zig");
const systems = @import("systems.zig");
const types = @import("types.zig");
const wire = @import("wire.zig");

pub fn all() void {
    @setEvalBranchQuota(std.math.maxInt(u32));
    const declared = registry.declared;
    push(abi.DeclareResidence{ .constant_reads = true }, "");
    inline for (declared.types) |entry| {
        const fields = comptime types.fieldsOf(entry.T);
        const default = comptime types.defaultOf(entry.T);
        dataType(comptime types.nameOf(entry.T), entry.role, comptime types.infoOf(entry.T), fields, std.mem.asBytes(&default));
        forClients(comptime wire.handlingOf(entry.T, entry.role), comptime wire.wiresOf(entry.T, ""));
    }
    inline for (declared.tables) |T| table(T);
    inline for (declared.assets) |use| push(abi.DeclareAsset{ .kind = .of(use.Ref.asset_kind) }, use.id);
    for (declared.filters) |step| push(step, "");
    inline for (declared.bundles) |bundle| {
        push(abi.DeclareBundle{}, "");
        inline for (bundle.Holder.values) |value| {
            push(abi.DeclareBundleValue{ .type = comptime registry.typeNumber(@TypeOf(value), .component) }, std.mem.asBytes(&value));
        }
    }
    for (declared.groups) |group| {
        push(abi.DeclareGroup{}, group.name);
        place(group.order);
    }
    inline for (declared.systems) |entry| system(entry);
    outbox.flush();
}

/// Declarations run once, so inlining them would only slow the build.
noinline fn push(body: anytype, tail: []const u8) void {
    outbox.push(body, tail);
}

noinline fn dataType(name: []const u8, role: abi.Role, info: types.Type, fields: []const types.Field, default: []const u8) void {
    push(abi.DeclareType{ .size = default.len, .role = role, .read_only = info.read_only, .cancellable = info.cancellable }, name);
    fixedFields(fields);
    details(info, default);
}

noinline fn fixedFields(fields: []const types.Field) void {
    for (fields) |field| {
        push(abi.DeclareField{ .offset = field.offset, .count = field.count, .kind = field.kind, .asset_kind = .of(field.asset_kind) }, field.name);
    }
}

fn table(comptime T: type) void {
    const key = comptime packing.shapeOf(T.Key);
    const row = comptime packing.shapeOf(T.Row);
    push(abi.DeclareTable{ .size = row.size, .read_only = T.table_options.read_only }, T.table_name);
    shape(row);
    packing.buffer.clearRetainingCapacity();
    packing.append(T.Row, comptime packing.defaultOf(T.Row));
    details(T.table_options, packing.buffer.items[0..row.size]);
    forClients(.{ .audience = T.table_options.audience, .unsaved = T.table_options.unsaved }, &.{}); // for the host to refuse
    push(abi.DeclareKey{ .size = key.size }, "");
    shape(key);
}

noinline fn shape(described: packing.Shape) void {
    fixedFields(described.fields);
    for (described.lists) |list| {
        push(abi.DeclareList{ .offset = list.offset, .size = list.element_size }, list.name);
        fixedFields(list.fields);
    }
}

noinline fn details(info: types.Type, default: []const u8) void {
    push(abi.DeclareDefault{}, default);
    if (info.folder) |folder| push(abi.DeclareFolder{}, folder);
    if (info.formerly) |former| push(abi.DeclareRename{ .former = .of(former) }, "");
    for (info.renames) |rename| push(abi.DeclareRename{ .former = .of(rename.formerly) }, rename.field);
    for (info.discards) |former| push(abi.DeclareDiscard{}, former);
}

noinline fn forClients(handling: abi.DeclareHandling, wires: []const wire.Wire) void {
    if (!std.meta.eql(handling, .{})) push(handling, "");
    for (wires) |w| push(abi.DeclareWire{ .precision = w.precision, .secrecy = w.secrecy }, w.field);
}

fn system(comptime entry: registry.DeclaredSystem) void {
    const options = entry.system.options;
    push(abi.DeclareSystem{
        .subject = entry.subject,
        .filter = entry.filter,
        .every = options.every,
        .trigger = entry.system.trigger,
        .serial = options.serial,
        .parallel = options.parallel,
        .fail_closed = options.fail_closed,
        .spatial = entry.system.spatial,
    }, entry.system.name);
    inline for (entry.system.accesses) |access| {
        const number = comptime registry.typeNumber(access.T, access.role());
        push(abi.DeclareAccess{ .type = number, .use = access.use, .write = access.write, .optional = access.optional }, "");
    }
    inline for (entry.system.tables) |access| {
        push(abi.DeclareTableAccess{ .table = comptime registry.tableNumber(access.Table), .write = access.write, .batch = access.batch }, "");
    }
    place(.{ .in = options.in, .before = options.before, .after = options.after });
}

noinline fn place(order: systems.Order) void {
    if (order.in) |group| push(abi.DeclareOrder{ .relation = .in }, group);
    for (order.before) |other| push(abi.DeclareOrder{ .relation = .before }, other);
    for (order.after) |other| push(abi.DeclareOrder{ .relation = .after }, other);
}
