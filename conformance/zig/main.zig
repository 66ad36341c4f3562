//! The mod that docs/sdk-conformance.md specifies, in Zig.

pub const declarations = .{
    @import("systems.zig").declarations,
    @import("commands.zig").declarations,
    @import("lookups.zig").declarations,
    @import("living.zig").declarations,
    @import("faults.zig").declarations,
    @import("clients.zig").declarations,
    @import("tables.zig").declarations,
};
