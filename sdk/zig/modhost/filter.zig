const abi = @import("abi_gen.zig");

/// Picks entities by which components they have. A system's options may hold any
/// filter. One that only look-ups use must be listed in `declarations`.
pub const Filter = struct {
    op: abi.FilterOp,
    Component: type = void,
    operands: []const Filter = &.{},

    /// Matches every entity.
    pub const everything = all(&.{});

    /// Matches the entities that have the component `T`.
    pub fn has(comptime T: type) Filter {
        return .{ .op = .has, .Component = T };
    }

    /// Matches the entities that do not have the component `T`.
    pub fn lacks(comptime T: type) Filter {
        return not(has(T));
    }

    /// Matches the entities that `filter` does not.
    pub fn not(comptime filter: Filter) Filter {
        return .{ .op = .not, .operands = &.{filter} };
    }

    /// Matches the entities that all of the filters match.
    pub fn all(comptime filters: []const Filter) Filter {
        return .{ .op = .@"and", .operands = filters };
    }

    /// Matches the entities that any of the filters matches.
    pub fn any(comptime filters: []const Filter) Filter {
        return if (filters.len == 0) not(everything) else .{ .op = .@"or", .operands = filters };
    }
};
