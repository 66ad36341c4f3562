//! The Warden: a boss that fights in phases (fight.zig) and chases players (chase.zig)
//! along routes that take several ticks to find (route.zig).

const mod = @import("modhost");
const host = mod.host;
const fight = @import("fight.zig");
const ground = @import("ground.zig");

const warden = mod.asset(host.PrefabId, "Warden");
const not_loaded = mod.asset(host.PhraseId, "boss.notLoaded");
const dismissed = mod.asset(host.PhraseId, "boss.dismissed");
const bosses: mod.Filter = .has(fight.Boss);

pub const declarations = .{
    warden,
    not_loaded,
    dismissed,
    bosses,
    mod.handler("summon", summon, .{}),
    mod.handler("dismiss", dismiss, .{}),
    fight.declarations,
    @import("chase.zig").declarations,
    @import("route.zig").declarations,
};

/// `/boss summon X Z`
const Summon = extern struct {
    x: i32 = 0,
    z: i32 = 0,

    pub const modhost: mod.Type = .{ .role = .event };
};

/// `/boss dismiss`
const Dismiss = extern struct {
    pub const modhost: mod.Type = .{ .role = .event };
};

fn summon(t: mod.Tick, operators: []const mod.Entity, summons: mod.Events(Summon)) void {
    for (operators, summons.values) |operator, asked| {
        var at: host.BlockPos = .{ .x = asked.x, .z = asked.z };
        at.y = host.surfaceAt(t, at) orelse {
            host.reply(t, .{ .to = operator, .phrase = not_loaded.ref });
            continue;
        };
        t.put(t.spawnPrefab(warden.ref), ground.middle(at));
    }
}

fn dismiss(t: mod.Tick, operators: []const mod.Entity, _: mod.Events(Dismiss)) void {
    const all = t.select(bosses);
    for (all) |boss| t.despawn(boss);
    for (operators) |operator| host.reply(t, .{ .to = operator, .phrase = dismissed.ref, .count = all.len });
}
