//! The part faults.

const mod = @import("modhost");
const fold = @import("shared.zig").fold;

pub const declarations = .{
    mod.handler("guard", guard, .{ .fail_closed = true }),
    mod.handler("risks", tally, .{}),
};

const Risk = extern struct {
    value: u32,

    pub const modhost: mod.Type = .{ .role = .event, .cancellable = true };
};
const Risks = extern struct {
    seen: u64,

    pub const modhost: mod.Type = .{ .role = .resource };
};

fn guard(risks: mod.Events(Risk)) void {
    for (risks.values) |risk| if (risk.value == 2) @panic("on purpose");
}

fn tally(risks: mod.Outcomes(Risk), into: *Risks) void {
    for (risks.values, risks.cancelled) |risk, cancelled| fold(&into.seen, .{ risk, cancelled });
}
