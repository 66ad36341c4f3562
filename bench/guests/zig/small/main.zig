const mod = @import("modhost");

const Place = extern struct { x: f32, y: f32, z: f32 };
const Speed = extern struct { x: f32, y: f32, z: f32 };
const Team0 = extern struct {};
const Team1 = extern struct {};
const Team2 = extern struct {};
const Team3 = extern struct {};

pub const declarations = .{
    mod.system("move0", advance, .{ .filter = .has(Team0) }),
    mod.system("move1", advance, .{ .filter = .has(Team1) }),
    mod.system("move2", advance, .{ .filter = .has(Team2) }),
    mod.system("move3", advance, .{ .filter = .has(Team3) }),
};

fn advance(t: mod.Tick, places: []Place, speeds: []const Speed) void {
    for (places, speeds) |*place, speed| {
        place.x += speed.x * t.delta;
        place.y += speed.y * t.delta;
        place.z += speed.z * t.delta;
    }
}
