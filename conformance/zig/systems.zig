//! The parts fields, views, queries, schedule and random.

const mod = @import("modhost");
const host = mod.host;
const shared = @import("shared.zig");
const fold = shared.fold;

const red_and_blue = [_]mod.Filter{ .has(Red), .has(Blue) };

pub const declarations = .{
    shared.venom,
    mod.system("fields", fields, .{}),
    mod.system("views", views, .{}),

    mod.system("optional", optional, .{ .filter = .has(Red), .parallel = true }),
    mod.system("filtered", filtered, .{ .filter = .all(&.{ .any(&red_and_blue), .not(.all(&red_and_blue)) }) }),
    mod.system("changed", tally("changed"), .{ .changed = &.{Counter} }),
    mod.system("sleeping", tally("sleeping"), .{ .filter = .has(host.NonTicking) }),

    mod.group("phase", .{ .in = "host/Early" }),
    mod.system("late", step(4), .{ .in = "host/Late" }),
    mod.system("usual", usual, .{}),
    mod.system("second", step(2), .{ .in = "phase", .after = &.{"first"} }),
    mod.system("first", step(1), .{ .in = "phase" }),
    mod.system("seldom", seldom, .{ .in = "phase", .before = &.{"first"}, .every = 3 }),
    mod.system("begin", begin, .{ .startup = true }),

    mod.system("dice", dice, .{}),
    mod.system("luck", luck, .{}),
    mod.handler("rolled", rolled, .{}),
};

const Sample = extern struct {
    flag: bool = true,
    tiny: i8 = -8,
    octet: u8,
    small: i16,
    word: u16,
    medium: i32,
    wide: u32,
    large: i64 = -64,
    huge: u64,
    single: f32 = 0.5,
    precise: f64,
    who: mod.Entity,
    what: host.EffectId,
    title: mod.Text(16),
    home: mod.Vec3,
    counts: [3]u16 = .{ 1, 2, 3 },
    slots: [2]extern struct { item: u8, weight: f32 },

    pub const modhost: mod.Type = .{
        .read_only = true,
        .formerly = "Specimen",
        .renames = &.{.{ .field = "title", .formerly = "caption" }},
    };
};

fn fields(t: mod.Tick, entities: []const mod.Entity, samples: []Sample) void {
    for (entities, samples) |e, *s| {
        s.flag = !s.flag;
        s.tiny -%= 3;
        s.octet +%= 20;
        s.small -%= 300;
        s.word +%= 5000;
        s.medium -%= 70000;
        s.wide +%= 300000000;
        s.large -%= 1 << 40;
        s.huge +%= 1 << 60;
        s.single += t.delta;
        s.precise += 0.1;
        s.who = e;
        s.what = shared.venom.ref;
        s.title = .of(if (t.number % 2 == 1) "héllo" else "ok");
        s.home.y += 1.5;
        s.counts[@intCast(t.number % 3)] +%= 1;
        s.slots[0].weight += 0.25;
        s.slots[1].item +%= 2;
    }
}

const Gauge = extern struct {
    step: i16,
    level: f64,

    pub const modhost: mod.Type = .{ .name = "modhost:fixture/Gauge" };
};

fn views(t: mod.Tick, entities: []const mod.Entity, gauges: []Gauge) void {
    for (entities, gauges) |e, *gauge| {
        gauge.level += @floatFromInt(gauge.step);
        if (t.number == 3) t.put(e, Gauge{ .step = -1, .level = 100 });
    }
}

const Counter = extern struct { value: u32 };
const Bonus = extern struct { value: u32 };
const Red = extern struct {};
const Blue = extern struct {};
const Queried = extern struct {
    filtered: u64,
    changed: u64,
    sleeping: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn optional(counters: []Counter, bonuses: mod.Maybe([]Bonus)) void {
    for (counters, 0..) |*counter, row| {
        if (bonuses.get(row)) |bonus| {
            counter.value += bonus.value;
            bonus.value += 1;
        } else counter.value += 1;
    }
}

fn filtered(entities: []const mod.Entity, into: *Queried, counters: []const Counter, bonuses: mod.Maybe([]const Bonus)) void {
    for (entities, counters, 0..) |e, counter, row| fold(&into.filtered, .{ e, counter, bonuses.get(row) });
}

fn tally(comptime field: []const u8) fn ([]const mod.Entity, []const Counter, *Queried) void {
    return struct {
        fn run(entities: []const mod.Entity, counters: []const Counter, into: *Queried) void {
            for (entities, counters) |e, counter| fold(&@field(into, field), .{ e, counter });
        }
    }.run;
}

const Steps = extern struct {
    order: u64 = 1,

    pub const modhost: mod.Type = .{ .role = .resource };
};
const Tuning = extern struct {
    factor: u32 = 1,
    shift: i32 = -5,

    pub const modhost: mod.Type = .{ .role = .settings };
};

fn step(comptime number: u64) fn (*Steps) void {
    return struct {
        fn run(steps: *Steps) void {
            fold(&steps.order, number);
        }
    }.run;
}

fn usual(steps: *Steps, tuning: *const Tuning) void {
    fold(&steps.order, .{ 3, tuning });
}

fn seldom(t: mod.Tick, steps: *Steps) void {
    fold(&steps.order, .{ t.number, t.delta });
    // This checks the SDK, and is no part of the suite.
    for ([_]f64{ 8.3, 0.0001, 0.0334, 0.0336, -1.0, 1e300 }, [_]u32{ 249, 1, 1, 2, 0, 4294967295 }) |seconds, want| {
        if (t.ticks(seconds) != want) @panic("wrong ticks");
    }
}

fn begin(steps: *Steps) void {
    fold(&steps.order, 9);
    mod.log("conformance begins", .{});
}

const Dice = extern struct { bits: u64, single: f32, precise: f64, below: u32 };
const Roll = extern struct {
    pub const modhost: mod.Type = .{ .role = .event };
};
const Luck = extern struct {
    own: u64,
    events: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn dice(t: mod.Tick, entities: []const mod.Entity, column: []Dice) void {
    for (entities, column) |e, *d| {
        var random = t.random(e);
        d.* = .{ .bits = random.next(), .single = random.float(f32), .precise = random.float(f64), .below = random.below(1000) };
    }
}

fn luck(t: mod.Tick, into: *Luck) void {
    var random = t.random(.nobody);
    fold(&into.own, random.next());
    for (0..6) |_| t.send(.nobody, Roll{});
}

fn rolled(t: mod.Tick, into: *Luck, rolls: mod.Events(Roll)) void {
    for (0..rolls.values.len) |row| {
        var random = t.eventRandom(row);
        fold(&into.events, random.next());
    }
}
