const mod = @import("modhost");
const host = mod.host;

pub const declarations = .{mod.system("move", advance, .{})};

fn advance(t: mod.Tick, positions: []host.Position, velocities: []const host.Velocity) void {
    for (positions, velocities) |*p, v| p.* = p.add(v.scale(t.delta));
}
