//! Turns a function into a system. The types of its parameters say what it uses.

const std = @import("std");
const abi = @import("abi_gen.zig");
const batch = @import("batch.zig");
const parameters = @import("parameters.zig");
const tables = @import("tables.zig");
const Entity = @import("values.zig").Entity;
const Filter = @import("filter.zig").Filter;

/// Says when a system runs, and on what.
pub const Options = struct {
    /// What entities must match, besides having the system's columns.
    filter: Filter = .everything,
    /// Only entities on which these components have changed since the system last ran.
    changed: []const type = &.{},
    /// See `Order`.
    in: ?[]const u8 = null,
    before: []const []const u8 = &.{},
    after: []const []const u8 = &.{},
    /// Runs only on ticks that are a multiple of this. `Tick.delta` grows to match.
    every: u32 = 1,
    /// Runs only on the world's first tick.
    startup: bool = false,
    /// Gets one row at a time, and sees its own commands at once. It is slower.
    serial: bool = false,
    /// The host may split its rows among several instances of the mod.
    parallel: bool = false,
    /// If this handler faults, or its mod is quarantined, its events are cancelled.
    fail_closed: bool = false,
};

/// Places a group among other systems and groups, which are named as types are:
/// "move" in this mod, "acme:core/move" in a dependency, or "host/Late".
pub const Order = struct {
    /// The group that it is inside.
    in: ?[]const u8 = null,
    /// These see its writes and commands.
    before: []const []const u8 = &.{},
    /// It sees the writes and commands of these.
    after: []const []const u8 = &.{},
};

pub const Group = struct { name: []const u8, order: Order };

pub const System = struct {
    name: []const u8,
    options: Options,
    run: *const fn () void,
    trigger: abi.Trigger = .tick,
    Subject: type = void,
    accesses: []const parameters.Access = &.{},
    tables: []const tables.Access = &.{},
    spatial: bool = false,

    fn hasQuery(s: System) bool {
        for (s.accesses) |access| if (access.use == .column or access.use == .changed) return true;
        return s.options.filter.op != .@"and" or s.options.filter.operands.len > 0;
    }
};

/// A function that runs each tick: once for each batch of the entities that have its
/// columns and match its filter, or just once if it has neither.
pub fn system(comptime name: []const u8, comptime function: anytype, comptime options: Options) System {
    var s = describe(name, function, options, &.{.tick}, "takes events, so it is no plain system; declare it with `handler`, `observer` or `condition`");
    if (options.startup) s.trigger = .startup;
    if (takes(function, []const Entity) and !s.hasQuery()) {
        @compileError("system \"" ++ name ++ "\" takes entities, but has no query; give it a column or a filter, or call `Tick.select`");
    }
    return s;
}

/// A function that takes `Events`, `Outcomes` or `OwnOutcomes`. Its columns have a row for
/// each event's entity, and events for entities that do not match are left out.
pub fn handler(comptime name: []const u8, comptime function: anytype, comptime options: Options) System {
    return describe(name, function, options, &.{ .event, .outcome, .own_outcome }, "is a handler; give it an Events, Outcomes or OwnOutcomes parameter");
}

/// A function that takes `Observed`, and is told when entities gain or lose a component.
pub fn observer(comptime name: []const u8, comptime function: anytype, comptime options: Options) System {
    return describe(name, function, options, &.{.observe}, "is an observer; give it an Observed parameter");
}

/// A function that takes `Checks`, and that effect files can name by `id`.
pub fn condition(comptime id: []const u8, comptime function: anytype, comptime options: Options) System {
    return describe(id, function, options, &.{.condition}, "is a condition; give it a Checks parameter");
}

/// A group, which systems join with the option `in`.
pub fn group(comptime name: []const u8, comptime order: Order) Group {
    return .{ .name = name, .order = order };
}

fn takes(comptime function: anytype, comptime P: type) bool {
    for (@typeInfo(@TypeOf(function)).@"fn".params) |parameter| if (parameter.type == P) return true;
    return false;
}

fn describe(
    comptime name: []const u8,
    comptime function: anytype,
    comptime options: Options,
    comptime triggers: []const abi.Trigger,
    comptime otherwise: []const u8,
) System {
    @setEvalBranchQuota(std.math.maxInt(u32));
    const title = "system \"" ++ name ++ "\" ";
    var s: System = .{ .name = name, .options = options, .run = Runner(name, function, options.every).run };
    for (@typeInfo(@TypeOf(function)).@"fn".params) |parameter| {
        switch (parameters.needOf(parameter.type orelse @compileError(title ++ "is generic; give each parameter a type"))) {
            .nothing => {},
            .spatial => s.spatial = true,
            .access => |access| s.accesses = s.accesses ++ .{access},
            .table => |access| s.tables = s.tables ++ .{access},
            .subject => |subject| {
                if (s.trigger != .tick) @compileError(title ++ "takes two kinds of event; split it into two systems");
                s.trigger = subject.trigger;
                s.Subject = subject.T;
            },
        }
    }
    for (options.changed) |T| s.accesses = s.accesses ++ .{parameters.Access{ .T = T, .use = .changed }};
    if (std.mem.indexOfScalar(abi.Trigger, triggers, s.trigger) == null) @compileError(title ++ otherwise);
    if (options.startup and s.trigger != .tick) @compileError(title ++ "does not run on the tick; remove the option `startup`");
    return s;
}

/// The slot in the frame of each parameter that has one: first the subject, then columns and resources.
fn slotsOf(comptime Parameters: type) [@typeInfo(Parameters).@"struct".fields.len]?u32 {
    @setEvalBranchQuota(std.math.maxInt(u32));
    const fields = @typeInfo(Parameters).@"struct".fields;
    var slots: [fields.len]?u32 = @splat(null);
    var next: u32 = 0;
    for (.{ .subject, .access }) |turn| {
        for (fields, &slots) |field, *slot| {
            const need = parameters.needOf(field.type);
            if (need != turn or !need.takesSlot()) continue;
            slot.* = next;
            next += 1;
        }
    }
    return slots;
}

fn Runner(comptime name: []const u8, comptime function: anytype, comptime every: u32) type {
    return struct {
        fn run() void {
            batch.system_name = name;
            batch.every = every;
            const Parameters = std.meta.ArgsTuple(@TypeOf(function));
            var arguments: Parameters = undefined;
            inline for (&arguments, comptime slotsOf(Parameters)) |*argument, slot| {
                argument.* = parameters.fetch(@TypeOf(argument.*), if (slot) |index| batch.slot(index) else .{});
            }
            // Inlined, the function would be missing from a fault's stack.
            const result: anyerror!void = @call(.never_inline, function, arguments);
            result catch |err| std.debug.panic("returned error.{s}", .{@errorName(err)});
        }
    };
}
