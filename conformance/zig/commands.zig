//! The parts entities, events, flood and serial.

const mod = @import("modhost");
const host = mod.host;
const fold = @import("shared.zig").fold;

const linked: mod.Bundle = .of(.{ Link{ .value = 1 }, host.Velocity{ .x = 1, .y = 2, .z = 3 } });
const crate = mod.asset(host.PrefabId, "Crate");
const unclaimed: mod.Filter = .has(Token);

pub const declarations = .{
    linked,
    crate,
    Fresh,
    mod.system("spawner", spawner, .{}),
    mod.observer("watch", watch, .{}),

    mod.system("offer", makeOffers, .{}),
    mod.handler("tax", levy, .{}),
    mod.handler("outcomes", allOutcomes, .{}),
    mod.handler("own", ownOutcomes, .{}),

    mod.system("pour", pour, .{}),
    mod.handler("drain", drain, .{}),

    unclaimed,
    mod.system("claim", claim, .{ .serial = true }),
};

const Link = extern struct { value: u32 = 7, other: mod.Entity = .nobody };
const Fresh = extern struct {};
const Lives = extern struct {
    first: mod.Entity,
    second: mod.Entity,
    observed: u64,
    gone: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn spawner(t: mod.Tick, lives: *Lives) void {
    switch (t.number) {
        1 => {
            lives.first = t.spawn(linked);
            lives.second = t.load(linked);
            t.put(lives.first, Link{ .value = 2, .other = lives.second });
            return;
        },
        2 => {
            const c = t.spawn(.empty);
            t.addDefault(c, Link);
            t.add(c, Link{ .value = 9, .other = c });
            t.add(t.spawnPrefab(crate.ref), Link{ .value = 3, .other = c });
        },
        3 => {
            _ = t.clone(lives.first);
            _ = t.loadClone(lives.second);
            t.add(lives.first, Fresh{});
        },
        4 => {
            t.remove(lives.first, Link);
            t.unload(lives.second);
        },
        5 => t.despawn(lives.first),
        else => {},
    }
    fold(&lives.gone, .{ t.exists(lives.first), host.whyGone(t, lives.first), host.whyGone(t, lives.second) });
}

fn watch(links: mod.Observed(Link), entities: []const mod.Entity, lives: *Lives) void {
    for (entities, links.reasons, links.values) |e, reason, link| fold(&lives.observed, .{ e, reason, link });
}

const Tax = extern struct { amount: u32 };
const Offer = extern struct {
    price: u32,

    pub const modhost: mod.Type = .{ .role = .event, .cancellable = true };
};
const Offers = extern struct {
    all: u64,
    own: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn makeOffers(t: mod.Tick, _: []const Tax) void {
    for (t.entities()) |e| {
        t.send(e, Offer{ .price = @intCast(t.number) });
        if (t.number == 2) t.sendAfter(3, e, Offer{ .price = 100 });
    }
}

fn levy(offers: mod.Events(Offer), taxes: []const Tax) void {
    for (offers.values, taxes, 0..) |*offer, tax, row| {
        offer.price += tax.amount;
        if (offer.price % 3 == 0) offers.cancel(row);
    }
}

fn allOutcomes(offers: mod.Outcomes(Offer), entities: []const mod.Entity, into: *Offers) void {
    for (entities, offers.values, offers.cancelled) |e, offer, cancelled| fold(&into.all, .{ e, offer, cancelled });
}

fn ownOutcomes(offers: mod.OwnOutcomes(Offer), entities: []const mod.Entity, into: *Offers) void {
    for (entities, offers.values, offers.cancelled) |e, offer, cancelled| fold(&into.own, .{ e, offer, cancelled });
}

const Drop = extern struct {
    number: u32,

    pub const modhost: mod.Type = .{ .role = .event };
};
const Flood = extern struct {
    drops: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn pour(t: mod.Tick) void {
    if (t.number != 2) return;
    for (0..5000) |number| t.send(.nobody, Drop{ .number = number });
}

fn drain(drops: mod.Events(Drop), into: *Flood) void {
    for (drops.values) |drop| fold(&into.drops, drop);
}

const Claim = extern struct { prize: mod.Entity, visits: u32, taken: bool };
const Token = extern struct {};

fn claim(t: mod.Tick, claims: []Claim) void {
    const c = &claims[0];
    c.visits += 1;
    if (!t.matches(c.prize, unclaimed)) return;
    t.remove(c.prize, Token);
    c.taken = !t.matches(c.prize, unclaimed);
    t.stop();
}
