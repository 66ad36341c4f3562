//! What the conformance mod leaves out: edge cases, logging, and a steady load.

const std = @import("std");
const mod = @import("modhost");
const host = mod.host;

const Lamp = extern struct {};
const Glow = extern struct { neighbours: u32 = 0 };

const Census = extern struct {
    lamps: u32 = 0,

    pub const modhost: mod.Type = .{ .role = .resource };
};

const Recipe = extern struct {
    cost: u32 = 1,
    needs: mod.Ref(Recipe) = .none,

    pub const modhost: mod.Type = .{ .role = .asset, .folder = "Server/Recipes" };
};

const lamp: mod.Bundle = .of(.{ Lamp{}, Glow{} });
const lamps: mod.Filter = .has(Lamp);
const bread = mod.asset(mod.Ref(Recipe), "Bread");

pub const declarations = .{
    lamp,
    lamps,
    bread,
    mod.system("light", light, .{ .startup = true }),
    mod.system("crowd", crowd, .{ .after = &.{"light"} }),
    mod.system("drift", drift, .{}),
    mod.system("report", report, .{ .after = &.{"crowd"} }),
};

fn light(t: mod.Tick) void {
    for (0..3000) |i| t.put(t.spawn(lamp), host.Position{ .x = @floatFromInt(i) });
    mod.log("handles {f} {f}", .{ mod.Entity.nobody, t.spawn(.empty) });
    mod.log("long {s}", .{"-" ** 3000});
    std.debug.print("printed {d}\n", .{t.number});
    std.log.warn("logged", .{});
}

fn crowd(spatial: mod.Spatial, positions: []const host.Position, glows: []Glow, census: *Census) void {
    const near = spatial.withinEach(positions, 2, lamps);
    for (glows, 0..) |*glow, row| glow.neighbours = near.of(row).len - 1;
    census.lamps += glows.len;
}

fn drift(t: mod.Tick, positions: []host.Position, velocities: []const host.Velocity) void {
    mod.simd.addScaled(positions, velocities, t.delta);
}

fn report(t: mod.Tick, spatial: mod.Spatial, glows: mod.Lookup(Glow), markers: mod.Lookup(Lamp), census: *const Census) !void {
    const all = t.select(lamps);
    for (all) |e| t.add(e, Lamp{});
    _ = try t.arena.alloc(u8, 100_000);
    if (t.number % 10 == 0) mod.log("pages {d}", .{@wasmMemorySize(0)});
    if (t.number != 1) return;

    const nearest = spatial.nearest(.{ .x = 9.9 }, 2, 5, lamps);
    const around = spatial.within(.{}, 1, lamps);
    mod.log("spatial {d} {d} {d}", .{ nearest[0].position.x, nearest[1].position.x, around.len });
    mod.log("crowd {d} {d} {d}", .{ census.lamps, glows.get(all[0]).?.neighbours, glows.get(nearest[0].entity).?.neighbours });
    mod.log("markers {} {} {any}", .{ markers.get(all[0]) != null, markers.get(.nobody) != null, markers.getEach(&.{ .nobody, all[1] }).found });
    mod.log("empty {d} {d} {d}", .{ glows.getEach(&.{}).values.len, spatial.inBoxEach(&.{}, lamps).all.len, t.count(.everything) });

    const needs = t.readAsset(bread.ref).?.needs;
    mod.log("recipe {s} {d}", .{ host.assetName(t, needs.as(mod.Asset)), t.readAsset(needs).?.cost });
}

comptime {
    // Zig checks only what is used, and every generated binding must compile.
    for (std.meta.declarations(host)) |declaration| _ = &@field(host, declaration.name);
}
