//! Phases and timers. A timer is a delayed event: the host saves it, and one for a boss
//! that has died or gone matches no handler's query, so nothing needs cancelling.

const mod = @import("modhost");
const host = mod.host;

const reach = 1.5;
const quake_radius = 6;

const might = mod.asset(host.StatId, "Might");
const health = mod.asset(host.StatId, "Health");
const blunt = mod.asset(host.CauseId, "Bludgeoning");
const stoneskin = mod.asset(host.EffectId, "Warden_Stoneskin");
const frenzy = mod.asset(host.EffectId, "Warden_Frenzy");
const rage = mod.asset(host.EffectId, "Warden_Rage");

const says = .{
    .wakes = mod.asset(host.PhraseId, "boss.wakes"),
    .hardens = mod.asset(host.PhraseId, "boss.hardens"),
    .cracks = mod.asset(host.PhraseId, "boss.cracks"),
    .rumbles = mod.asset(host.PhraseId, "boss.rumbles"),
    .rages = mod.asset(host.PhraseId, "boss.rages"),
    .falls = mod.asset(host.PhraseId, "boss.falls"),
};

pub const players: mod.Filter = .all(&.{ .has(host.Account), .lacks(host.Dead) });
const alive: mod.Filter = .all(&.{ .has(Boss), .lacks(host.Dead) });

pub const declarations = .{
    .{ might, health, blunt, stoneskin, frenzy, rage, players },
    .{ says.wakes, says.hardens, says.cracks, says.rumbles, says.rages, says.falls },
    mod.observer("wake", wake, .{}),
    mod.handler("advance", advance, .{ .filter = alive }),
    mod.handler("ring", ring, .{ .filter = alive }),
    mod.handler("fall", fall, .{ .filter = .has(Boss) }),
    mod.handler("crumble", crumble, .{}),
};

pub const Boss = extern struct {
    prey: mod.Entity = .nobody,
    /// How many of `phases` it has entered.
    phase: u8 = 0,
};

const Settings = extern struct {
    health: f64 = 1000,
    enrage_seconds: f32 = 120,

    pub const modhost: mod.Type = .{ .role = .settings };
};

const Timer = extern struct {
    kind: enum(u8) { swing, rumble, quake, enrage, _ },

    pub const modhost: mod.Type = .{ .role = .event };
};

const Crumble = extern struct {
    pub const modhost: mod.Type = .{ .role = .event };
};

/// Each begins when Health falls to its share of the maximum.
const phases = [_]struct { share: f64, effect: host.EffectId, phrase: host.PhraseId, starts: ?Timer = null }{
    .{ .share = 0.6, .effect = stoneskin.ref, .phrase = says.hardens.ref, .starts = .{ .kind = .rumble } },
    .{ .share = 0.25, .effect = frenzy.ref, .phrase = says.cracks.ref },
};

pub fn inReach(boss: host.Position, prey: host.Position) bool {
    return prey.sub(boss).length() <= reach;
}

/// As an observer, this also serves a Warden that another mod spawns.
fn wake(t: mod.Tick, entities: []const mod.Entity, bosses: mod.Observed(Boss), settings: *const Settings, places: mod.Lookup(host.Position)) void {
    for (entities, bosses.reasons) |e, reason| {
        if (reason != .spawn and reason != .attach) continue;
        const base = host.readStat(t, e, health.ref) orelse continue;
        const position = places.get(e) orelse continue;
        host.setModifier(t, .{ .target = e, .key = .named("Boss"), .stat = health.ref, .amount = settings.health - base.max });
        host.setStat(t, .{ .target = e, .stat = health.ref, .value = settings.health });
        t.sendAfter(t.ticks(1), e, Timer{ .kind = .swing });
        t.sendAfter(t.ticks(settings.enrage_seconds), e, Timer{ .kind = .enrage });
        host.reply(t, .{ .everyone = true, .phrase = says.wakes.ref, .entity = e, .at = mod.places.blockAt(position) });
    }
}

/// One great hit can pass several phases. Healing undoes none.
fn advance(t: mod.Tick, entities: []const mod.Entity, _: mod.Events(host.Damaged), bosses: []Boss) void {
    for (entities, bosses) |e, *boss| {
        const now = host.readStat(t, e, health.ref) orelse continue;
        while (boss.phase < phases.len and now.value <= phases[boss.phase].share * now.max) : (boss.phase += 1) {
            const phase = phases[boss.phase];
            host.applyEffect(t, .{ .target = e, .effect = phase.effect });
            if (phase.starts) |timer| t.send(e, timer);
            announce(t, e, phase.phrase);
        }
    }
}

fn ring(t: mod.Tick, entities: []const mod.Entity, timers: mod.Events(Timer), positions: []const host.Position, spatial: mod.Spatial) void {
    for (entities, timers.values, positions) |e, timer, position| switch (timer.kind) {
        .swing => {
            if (!host.abilityLocked(t, e, "Primary")) strike(t, e, spatial.nearest(position, 1, reach, players), 1);
            t.sendAfter(t.ticks(1), e, timer);
        },
        .rumble => {
            for (spatial.within(position, 2 * quake_radius, players)) |near| {
                host.reply(t, .{ .to = near.entity, .phrase = says.rumbles.ref });
            }
            t.sendAfter(t.ticks(2), e, Timer{ .kind = .quake });
        },
        .quake => {
            strike(t, e, spatial.within(position, quake_radius, players), 2);
            t.sendAfter(t.ticks(8), e, Timer{ .kind = .rumble });
        },
        .enrage => {
            host.applyEffect(t, .{ .target = e, .effect = rage.ref });
            announce(t, e, says.rages.ref);
        },
        _ => {},
    };
}

fn strike(t: mod.Tick, boss: mod.Entity, victims: []const host.Found, factor: f64) void {
    const strength = host.readStat(t, boss, might.ref) orelse return;
    for (victims) |victim| {
        host.damage(t, .{ .target = victim.entity, .attacker = boss, .cause = blunt.ref, .amount = strength.value * factor });
    }
}

/// The body stays a while, so that other mods' handlers of `Died` find it.
fn fall(t: mod.Tick, entities: []const mod.Entity, _: mod.Events(host.Died)) void {
    for (entities) |e| {
        announce(t, e, says.falls.ref);
        t.sendAfter(t.ticks(5), e, Crumble{});
    }
}

fn crumble(t: mod.Tick, entities: []const mod.Entity, _: mod.Events(Crumble)) void {
    for (entities) |e| t.despawn(e);
}

fn announce(t: mod.Tick, boss: mod.Entity, phrase: host.PhraseId) void {
    host.reply(t, .{ .everyone = true, .phrase = phrase, .entity = boss });
}
