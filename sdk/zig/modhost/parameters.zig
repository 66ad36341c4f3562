//! What a system's function may take: what each type of parameter asks of the host,
//! and how it is made from a frame.

const abi = @import("abi_gen.zig");
const answers = @import("answers.zig");
const batch = @import("batch.zig");
const host = @import("host_gen.zig");
const registry = @import("registry.zig");
const tables = @import("tables.zig");
const types = @import("types.zig");
const Entity = @import("values.zig").Entity;
const Filter = @import("filter.zig").Filter;
const Tick = @import("tick.zig").Tick;

pub const Access = struct {
    T: type,
    use: abi.Use,
    write: bool = false,
    optional: bool = false,

    pub fn role(access: Access) abi.Role {
        if (access.use != .resource) return .component;
        return if (types.infoOf(access.T).role == .settings) .settings else .resource;
    }
};

pub const Need = union(enum) {
    nothing,
    spatial,
    subject: struct { T: type, trigger: abi.Trigger },
    access: Access,
    table: tables.Access,

    pub fn takesSlot(need: Need) bool {
        return switch (need) {
            .subject => |subject| subject.T != void,
            .access => |access| access.use != .lookup,
            else => false,
        };
    }
};

pub fn needOf(comptime P: type) Need {
    if (P == Tick or P == []const Entity) return .nothing;
    switch (@typeInfo(P)) {
        .@"struct" => if (@hasDecl(P, "need")) return P.need,
        .pointer => |pointer| if (@typeInfo(pointer.child) == .@"struct" and pointer.child != Tick) {
            if (!pointer.is_const and types.infoOf(pointer.child).role == .settings) {
                @compileError("no system may write settings; take a *const " ++ types.zigName(pointer.child));
            }
            return .{ .access = .{ .T = pointer.child, .use = if (pointer.size == .slice) .column else .resource, .write = !pointer.is_const } };
        },
        else => {},
    }
    @compileError("a system cannot take a " ++ @typeName(P) ++ "; take a Tick, a slice of a component, a []const Entity, a pointer to a resource, " ++
        "a table's Read or Write, or a Maybe, Lookup, Spatial, Events, Outcomes, OwnOutcomes, Observed or Checks");
}

pub fn fetch(comptime P: type, slot: abi.Slot) P {
    if (P == Tick) return .{ .number = batch.frame.tick, .delta = batch.frame.delta, .arena = batch.scratch.allocator() };
    if (P == []const Entity) return answers.entities();
    return switch (@typeInfo(P)) {
        .pointer => |pointer| if (pointer.size == .slice) batch.rows(pointer.child, slot.data) else &batch.at(pointer.child, slot.data)[0],
        else => P.from(slot),
    };
}

/// An optional column, `Maybe([]T)` or `Maybe([]const T)`: entities without `T` match too.
pub fn Maybe(comptime Column: type) type {
    const pointer = switch (@typeInfo(Column)) {
        .pointer => |pointer| pointer,
        else => @compileError("Maybe takes a slice; write Maybe([]const " ++ types.zigName(Column) ++ "), or without `const` to change it"),
    };
    const T = pointer.child;
    return struct {
        /// Absent rows are zeros, and writes to them are ignored.
        values: Column,
        present: []const bool,

        const need: Need = .{ .access = .{ .T = T, .use = .column, .write = !pointer.is_const, .optional = true } };

        fn from(slot: abi.Slot) @This() {
            return .{ .values = batch.rows(T, slot.data), .present = batch.rows(bool, slot.present) };
        }

        /// The component in this row, if its entity has one.
        pub fn get(column: @This(), row: usize) ?(if (pointer.is_const) *const T else *T) {
            return if (column.present[row]) &column.values[row] else null;
        }
    };
}

/// Reads the component `T` of any entity.
pub fn Lookup(comptime T: type) type {
    return struct {
        request: abi.Get,

        const need: Need = .{ .access = .{ .T = T, .use = .lookup } };

        fn from(_: abi.Slot) @This() {
            return .{ .request = .{ .type = comptime registry.typeNumber(T, .component) } };
        }

        /// The entity's component, if it exists and has one.
        pub fn get(lookup: @This(), e: Entity) ?T {
            return answers.one(T, lookup.request, e);
        }

        /// `get` for many entities in one call.
        pub fn getEach(lookup: @This(), entities: []const Entity) answers.Each(T) {
            return answers.oneEach(T, lookup.request, entities);
        }
    };
}

/// Finds entities by their `Position`, as it stood when the stage began.
pub const Spatial = struct {
    const need: Need = .spatial;
    const Found = host.Found;

    fn from(_: abi.Slot) Spatial {
        return .{};
    }

    /// The entities that match within `radius` of a point.
    pub fn within(s: Spatial, point: host.Position, radius: f32, comptime filter: Filter) []Found {
        return s.withinEach(&.{point}, radius, filter).all;
    }

    /// `within` for many points in one call.
    pub fn withinEach(_: Spatial, points: []const host.Position, radius: f32, comptime filter: Filter) answers.Lists(Found) {
        return answers.listEach(Found, abi.Within{ .filter = comptime registry.filterNumber(filter), .radius = radius }, points);
    }

    /// Up to `limit` entities that match within `radius` of a point, nearest first. One at the point itself counts.
    pub fn nearest(s: Spatial, point: host.Position, limit: u32, radius: f32, comptime filter: Filter) []Found {
        return s.nearestEach(&.{point}, limit, radius, filter).all;
    }

    /// `nearest` for many points in one call.
    pub fn nearestEach(_: Spatial, points: []const host.Position, limit: u32, radius: f32, comptime filter: Filter) answers.Lists(Found) {
        return answers.listEach(Found, abi.Nearest{ .filter = comptime registry.filterNumber(filter), .limit = limit, .radius = radius }, points);
    }

    /// The entities that match inside a box, edges included.
    pub fn inBox(s: Spatial, box: host.Bounds, comptime filter: Filter) []Found {
        return s.inBoxEach(&.{box}, filter).all;
    }

    /// `inBox` for many boxes in one call.
    pub fn inBoxEach(_: Spatial, boxes: []const host.Bounds, comptime filter: Filter) answers.Lists(Found) {
        return answers.listEach(Found, abi.InBox{ .filter = comptime registry.filterNumber(filter) }, boxes);
    }
};

/// The events `E` that a handler gets, one a row.
pub fn Events(comptime E: type) type {
    const cancellable = types.infoOf(E).cancellable;
    return struct {
        /// A cancellable event may be changed in place.
        values: if (cancellable) []E else []const E,

        const need: Need = .{ .subject = .{ .T = E, .trigger = .event } };

        fn from(slot: abi.Slot) @This() {
            return .{ .values = batch.rows(E, slot.data) };
        }

        /// Cancels the event in this row.
        pub fn cancel(_: @This(), row: usize) void {
            if (!cancellable) @compileError(types.zigName(E) ++ " cannot be cancelled; if its owner allows that, set `.cancellable = true` in its `modhost`");
            batch.flags(bool)[row] = true;
        }
    };
}

/// The events `E` as every handler has left them.
pub fn Outcomes(comptime E: type) type {
    return OutcomesOf(E, .outcome);
}

/// Like `Outcomes`, for the events that this mod sent.
pub fn OwnOutcomes(comptime E: type) type {
    return OutcomesOf(E, .own_outcome);
}

fn OutcomesOf(comptime E: type, comptime trigger: abi.Trigger) type {
    return struct {
        values: []const E,
        cancelled: []const bool,

        const need: Need = .{ .subject = .{ .T = E, .trigger = trigger } };

        fn from(slot: abi.Slot) @This() {
            return .{ .values = batch.rows(E, slot.data), .cancelled = batch.flags(bool) };
        }
    };
}

/// The components `T` that came or went, each with its value at the time.
pub fn Observed(comptime T: type) type {
    return struct {
        values: []const T,
        reasons: []const host.Reason,

        const need: Need = .{ .subject = .{ .T = T, .trigger = .observe } };

        fn from(slot: abi.Slot) @This() {
            return .{ .values = batch.rows(T, slot.data), .reasons = batch.flags(host.Reason) };
        }
    };
}

/// The uses of a condition by effects, one a row. An effect's file fills in a `P`,
/// starting from its defaults. `P` is void for a condition without parameters.
pub fn Checks(comptime P: type) type {
    return struct {
        parameters: []const P,
        /// Set these where the condition holds.
        holds: []bool,

        const need: Need = .{ .subject = .{ .T = P, .trigger = .condition } };

        fn from(slot: abi.Slot) @This() {
            return .{ .parameters = batch.rows(P, slot.data), .holds = batch.flags(bool) };
        }
    };
}
