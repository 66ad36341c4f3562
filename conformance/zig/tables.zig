//! The part tables.

const std = @import("std");
const mod = @import("modhost");
const host = mod.host;
const fold = @import("shared.zig").fold;

pub const declarations = .{
    mod.system("stock", stock, .{}),
    mod.system("audit", audit, .{}),
};

const Spot = struct { x: i32, name: []const u8 = "" };
const Stack = extern struct { count: i16, at: host.Position };
const Chest = struct {
    label: []const u8 = "",
    coins: i64 = 5,
    stacks: []const Stack = &.{},
    marks: []const u16 = &.{},
    locked: bool = false,
};

const Chests = mod.Table("Chests", Spot, Chest, .{
    .read_only = true,
    .formerly = "Boxes",
    .renames = &.{ .{ .field = "label", .formerly = "caption" }, .{ .field = "stacks.count", .formerly = "stacks.amount" } },
    .discards = &.{"lid"},
});
const Scores = mod.Table("Scores", []const u8, i64, .{});
const Members = mod.Table("Members", host.PlayerId, void, .{});

const Ledger = extern struct {
    got: u64,
    scanned: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn stock(t: mod.Tick, chests: Chests.Write, scores: Scores.Write, members: Members.Write, ledger: *Ledger) !void {
    const n: i16 = @intCast(t.number);
    const key: Spot = .{ .x = @mod(n, 3) - 1, .name = if (@mod(n, 2) == 0) "chéz" else "chest" };
    const found = chests.get(key);
    fold(&ledger.got, found != null);
    const chest = found orelse Chest{ .coins = 0 };
    const stack: Stack = .{ .count = -n, .at = .{ .y = @floatFromInt(n) } };
    chests.put(key, .{
        .label = try std.mem.concat(t.arena, u8, &.{ chest.label, "é" }),
        .coins = chest.coins + n,
        .stacks = try std.mem.concat(t.arena, Stack, &.{ chest.stacks, &.{stack} }),
        .marks = &.{ @intCast(n), 300 },
        .locked = !chest.locked,
    });
    scores.put("ann", n);
    scores.put("anna", -n);
    if (@mod(n, 4) == 0) scores.delete("ann");
    members.put(.named(key.name), {});
    if (n == 2) {
        const big: Spot = .{ .x = 9, .name = "big" };
        chests.put(big, .{ .marks = try t.arena.alloc(u16, 50000) });
        fold(&ledger.got, chests.get(big).?.marks.len);
        chests.delete(big);
    }
    for (chests.getEach(&.{ .{ .x = 0, .name = "chest" }, .{ .x = 7 }, .{ .x = -1, .name = "chéz" } })) |row| fold(&ledger.got, row);
    for (chests.scan(.{ .prefix = .{ .key = .{ .x = 0 }, .fields = 1 } })) |entry| fold(&ledger.scanned, entry);
    for (chests.scan(.{ .after = .{ .x = -1, .name = "chéz" }, .limit = 3 })) |entry| fold(&ledger.scanned, entry);
    for (scores.scan(.{ .starts_with = "an", .after = "annb", .reverse = true })) |entry| fold(&ledger.scanned, entry);
}

fn audit(scores: Scores.BatchWrite, members: Members.Read, ledger: *Ledger) void {
    scores.put("cy", members.count());
    fold(&ledger.got, scores.get("cy"));
    for (members.scan(.{})) |entry| fold(&ledger.scanned, entry.key);
}
