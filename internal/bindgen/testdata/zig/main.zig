const mod = @import("modhost");
const deps = @import("deps.zig");

const empty: mod.Bundle = .of(.{});

pub const declarations = .{ deps.core.declarations, deps.evil_core.declarations, deps.type_.declarations, empty, mod.system("use", use, .{ .startup = true }), mod.system("open", open, .{}) };

fn use(t: mod.Tick, tuning: *const deps.core.Tuning) void {
    var bag: deps.type_.Bag = .{};
    bag.slots[1].count = 5;
    bag.home.y += bag.grid[1][0];
    bag.type = tuning.step;
    bag.self = t.readAsset(bag.loot).?.gold;
    const e = t.spawn(empty);
    t.add(e, bag);
    t.add(e, deps.evil_core.Marker{});
    if (t.number == 99) t.show(e, e, bag);
    t.send(e, deps.core.Offer{ .price = 1 });
}

fn open(shops: deps.core.Shops.Write) void {
    shops.put(.{ .street = 3, .town = "Bath" }, .{ .town = "Ely", .stock = &.{.{ .count = 2 }} });
}
