//! The parts handling, clients and terrain.

const mod = @import("modhost");
const host = mod.host;
const fold = @import("shared.zig").fold;

pub const declarations = .{
    .{ Banner, Transform, Wave, Weather },

    .{ Item, Whisper, host.Item },
    mod.system("greet", greet, .{}),
    mod.system("seek", seek, .{}),

    mod.system("sound", sound, .{}),
};

const Post = extern struct {
    number: u8,
    lean: f32,

    pub const modhost: mod.Type = .{ .wire = &.{.{ .field = "lean", .precision = 0.125 }} };
};

const Banner = extern struct {
    height: f32,
    gold: u32,
    plan: u32,
    home: mod.Vec3,
    posts: [2]Post,

    pub const modhost: mod.Type = .{
        .audience = .viewers,
        .unsaved = true,
        .discards = &.{ "colour", "pole" },
        .wire = &.{
            .{ .field = "height", .precision = 0.25 },
            .{ .field = "gold", .secrecy = .owner },
            .{ .field = "plan", .secrecy = .server },
            .{ .field = "home", .precision = 0.5, .secrecy = .owner },
        },
    };
};

const Transform = extern struct {
    into: u32,

    pub const modhost: mod.Type = .{ .audience = .owner };
};

const Wave = extern struct {
    times: u32,

    pub const modhost: mod.Type = .{ .role = .event, .from_clients = true };
};

const Weather = extern struct {
    rain: u32,

    pub const modhost: mod.Type = .{ .role = .resource, .audience = .viewers, .unsaved = true };
};

const Item = extern struct {
    price: u32,

    pub const modhost: mod.Type = .{ .role = .asset, .folder = "Server/Wares" };
};

const Whisper = extern struct {
    number: u32,
    who: host.PlayerId = .none,

    pub const modhost: mod.Type = .{ .role = .event, .audience = .owner };
};

const Guests = extern struct {
    read: u64,
    seen: u64,
    found: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn greet(t: mod.Tick, entities: []const mod.Entity, plates: []host.Nameplate, owners: []const host.OwnedBy, into: *Guests) void {
    for (entities, plates, owners) |e, *plate, owner| {
        const found = host.readPlayer(t, owner.player);
        fold(&into.read, found);
        fold(&into.seen, host.seenBy(t, e));
        const info = found orelse continue;
        const player = info.entity;
        plate.text = .of(info.name.slice());
        switch (t.number) {
            1 => {
                t.tell(player, .nobody, Whisper{ .number = 7, .who = info.player });
                t.put(e, host.Item{ .item = .named("Torch"), .count = 2 });
                t.tell(player, e, Whisper{ .number = 8 });
            },
            2 => {
                t.show(player, e, host.Nameplate{ .text = .of("Stranger") });
                t.hide(player, e, host.Nameplate);
                t.showTruth(player, e, host.Nameplate);
            },
            3 => {
                host.showBlock(t, .{ .player = player, .block = .named("Glass"), .at = .{ .x = -1, .y = 2, .z = -3 }, .rotation = 4 });
                mod.log("greeted {d}", .{info.player});
            },
            else => {},
        }
    }
}

fn seek(t: mod.Tick, into: *Guests) void {
    fold(&into.found, host.findPlayer(t, "Ann"));
    const found = host.findPlayerEach(t, &.{ .{ .name = .of("Zed") }, .{ .name = .of("Ann") } });
    for (0..2) |i| fold(&into.found, found.get(i));
    fold(&into.found, host.wallClock(t));
}

const Ground = extern struct {
    surface: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn sound(t: mod.Tick, into: *Ground) void {
    const keys: []const host.BlockPos = &.{ .{ .x = 1, .y = 2, .z = -3 }, .{ .x = -1 } };
    for (keys) |key| fold(&into.surface, host.surfaceAt(t, key));
    const heights = host.surfaceAtEach(t, keys);
    for (0..keys.len) |i| fold(&into.surface, heights.get(i));
}
