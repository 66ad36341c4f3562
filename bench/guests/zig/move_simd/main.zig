const mod = @import("modhost");
const host = mod.host;

pub const declarations = .{mod.system("move", advance, .{})};

fn advance(t: mod.Tick, positions: []host.Position, velocities: []const host.Velocity) void {
    mod.simd.addScaled(positions, velocities, t.delta);
}
