//! The parts effects, stats, conditions and builtins.

const mod = @import("modhost");
const host = mod.host;
const shared = @import("shared.zig");
const fold = shared.fold;
const venom = shared.venom;

const ward = mod.asset(host.EffectId, "Ward");
const fire = mod.asset(host.CauseId, "Fire");
const health = mod.asset(host.StatId, "Health");
const oxygen = mod.asset(host.StatId, "Oxygen");
const stamina = mod.asset(host.StatId, "Stamina");
const ring = mod.asset(host.ModifierId, "Ring");
const marked = mod.asset(host.TagId, "Marked");
const wolf = mod.asset(host.ModelId, "Wolf");

pub const declarations = .{
    .{ ward, fire, health, oxygen, stamina, ring, marked, wolf },
    mod.system("treat", treat, .{}),
    mod.system("examine", examine, .{ .filter = .has(Examined) }),

    mod.condition("Charged", charged, .{}),
    mod.condition("OddTick", oddTick, .{}),

    mod.system("players", welcome, .{ .filter = .has(host.Living) }),
    mod.handler("hit", hit, victims),
    mod.handler("damaged", hear(host.Damaged, "damaged"), victims),
    mod.handler("died", hear(host.Died, "died"), victims),
    mod.handler("revived", hear(host.Revived, "revived"), victims),
    mod.handler("applied", hear(host.EffectApplied, "applied"), victims),
    mod.handler("refused", hear(host.EffectRefused, "refused"), victims),
    mod.handler("cycled", hear(host.EffectCycled, "cycled"), victims),
    mod.handler("removed", hear(host.EffectRemoved, "removed"), victims),
};

const Patient = extern struct { other: mod.Entity };

fn treat(t: mod.Tick, entities: []const mod.Entity, patients: []const Patient) void {
    for (entities, patients) |e, patient| switch (t.number) {
        1 => {
            host.applyEffect(t, .{ .target = e, .effect = venom.ref, .caster = patient.other, .duration = .of(2), .magnitude = .of(1.5), .stacks = 3 });
            host.applyEffect(t, .{ .target = e, .effect = ward.ref });
        },
        2 => {
            host.damage(t, .{ .target = e, .cause = fire.ref, .attacker = patient.other, .amount = 12.5 });
            host.changeStat(t, .{ .target = e, .stat = stamina.ref, .amount = -3 });
            host.setStat(t, .{ .target = e, .stat = oxygen.ref, .value = 40 });
        },
        3 => {
            host.setModifier(t, .{ .target = e, .key = ring.ref, .stat = stamina.ref, .amount = 1.5, .part = .value, .multiply = true });
            host.addTag(t, .{ .target = e, .tag = marked.ref });
            host.setModel(t, .{ .target = e, .model = wolf.ref });
        },
        4 => host.adjustEffect(t, .{ .target = e, .effect = ward.ref, .amount = 4, .adjustment = .spend_charges }),
        5 => {
            host.clearModifier(t, .{ .target = e, .key = ring.ref });
            host.removeTag(t, .{ .target = e, .tag = marked.ref });
            host.removeEffect(t, .{ .target = e, .effect = venom.ref, .behavior = .duration });
        },
        6 => host.clearEffects(t, .{ .target = e }),
        7 => host.setStat(t, .{ .target = e, .stat = health.ref, .value = 0 }),
        8 => host.revive(t, .{ .target = e }),
        else => {},
    };
}

const Examined = extern struct {};
const Chart = extern struct {
    stat: u64,
    explain: u64,
    effect: u64,
    effects: u64,
    movement: u64,
    locked: u64,
    model: u64,
    tag: u64,
    pattern: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn examine(t: mod.Tick, keys: []const mod.Entity, into: *Chart) void {
    const stats = host.readStatEach(t, keys, stamina.ref);
    const explanations = host.explainStatEach(t, keys, stamina.ref);
    const effect = host.readEffectEach(t, keys, venom.ref);
    const effects = host.listEffectsEach(t, keys);
    const movements = host.readMovementEach(t, keys);
    const models = host.readModelEach(t, keys);
    for (0..keys.len) |i| {
        fold(&into.stat, stats.get(i));
        fold(&into.explain, explanations.of(i));
        fold(&into.effect, effect.get(i));
        fold(&into.effects, effects.of(i));
        fold(&into.movement, movements.get(i));
        fold(&into.model, models.get(i));
    }
    for (host.abilityLockedEach(t, keys, "Primary")) |locked| fold(&into.locked, locked);
    for (host.hasTagEach(t, keys, marked.ref)) |has_tag| fold(&into.tag, has_tag);
    for (host.matchesPatternEach(t, keys, shared.edible.ref)) |matches| fold(&into.pattern, matches);
}

const Charge = extern struct { level: u32 };
const Range = extern struct { at_least: u32 = 5, below: u32 = 100 };

fn charged(checks: mod.Checks(Range), charges: []const Charge) void {
    for (checks.holds, checks.parameters, charges) |*holds, range, charge| {
        holds.* = range.at_least <= charge.level and charge.level < range.below;
    }
}

fn oddTick(t: mod.Tick, checks: mod.Checks(void)) void {
    @memset(checks.holds, t.number % 2 == 1);
}

const Victim = extern struct {};
const victims: mod.Options = .{ .filter = .has(Victim) };
const Heard = extern struct {
    players: u64,
    hit: u64,
    damaged: u64,
    died: u64,
    revived: u64,
    applied: u64,
    refused: u64,
    cycled: u64,
    removed: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn welcome(players: []host.Player, activities: []host.Activity, dead: mod.Maybe([]const host.Dead), into: *Heard) void {
    for (players, activities, 0..) |*player, *activity, row| {
        fold(&into.players, .{ player, activity, dead.get(row) });
        activity.gliding = !activity.gliding;
        player.game_mode = .of("Creative");
    }
}

fn hit(hits: mod.Events(host.Hit), entities: []const mod.Entity, into: *Heard) void {
    for (entities, hits.values, 0..) |e, *h, row| {
        fold(&into.hit, .{ e, h });
        if (h.amount == 13) hits.cancel(row) else h.amount *= 2;
    }
}

fn hear(comptime E: type, comptime field: []const u8) fn (mod.Events(E), []const mod.Entity, *Heard) void {
    return struct {
        fn run(events: mod.Events(E), entities: []const mod.Entity, into: *Heard) void {
            for (entities, events.values) |e, event| {
                fold(&@field(into, field), .{ e, if (E == host.Died) .{ event.killer, event.cause, event.effect } else event });
            }
        }
    }.run;
}
