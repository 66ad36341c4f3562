//! A small mod: three castaways grow hungry, and starve.

const mod = @import("modhost");
const host = mod.host;

/// A component. At level 100, its entity starts to starve.
const Hunger = extern struct {
    level: f32 = 0,
    per_second: f32 = 20,
};

/// What an effect file may say to the condition of that name.
const Hungry = extern struct { above: f32 = 50 };

const starving = mod.asset(host.EffectId, "Starving");
const castaway: mod.Bundle = .of(.{ host.Living{}, host.Position{} });

pub const declarations = .{
    starving,
    castaway,
    mod.system("strand", strand, .{ .startup = true }),
    mod.system("hunger", hunger, .{ .filter = .lacks(host.Dead) }),
    mod.condition("Hungry", hungry, .{}),
    mod.handler("mourn", mourn, .{ .filter = .has(Hunger) }),
};

fn strand(t: mod.Tick) void {
    var random = t.random(.nobody);
    for (0..3) |_| {
        const e = t.spawn(castaway);
        t.put(e, Hunger{ .per_second = random.between(15, 40) });
    }
    mod.log("three castaways wash ashore", .{});
}

fn hunger(t: mod.Tick, entities: []const mod.Entity, hungers: []Hunger) void {
    for (entities, hungers) |e, *h| {
        h.level += h.per_second * t.delta;
        if (h.level >= 100) host.applyEffect(t, .{ .target = e, .effect = starving.ref });
    }
}

fn hungry(checks: mod.Checks(Hungry), hungers: []const Hunger) void {
    for (checks.holds, checks.parameters, hungers) |*holds, asked, h| holds.* = h.level > asked.above;
}

fn mourn(t: mod.Tick, _: mod.Events(host.Died), entities: []const mod.Entity) void {
    for (entities) |e| mod.log("castaway {f} died on tick {d}", .{ e, t.number });
}
