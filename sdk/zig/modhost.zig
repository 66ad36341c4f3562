//! The modhost SDK for Zig.
//!
//! A mod's main.zig has `pub const declarations`: a tuple of its systems, and of the
//! types, filters, bundles and assets that no system's signature or options name.
//! The SDK reads it at compile time, so using something undeclared does not compile.
//!
//! This file is the root of the program, and imports the mod as the module "main".
//! That spares every mod the exports and the panic handler.

const std = @import("std");
const assets = @import("modhost/assets.zig");
const answers = @import("modhost/answers.zig");
const output = @import("modhost/output.zig");
const parameters = @import("modhost/parameters.zig");
const systems = @import("modhost/systems.zig");
const values = @import("modhost/values.zig");

/// The host's own components, events, kinds of asset, commands and look-ups.
pub const host = @import("modhost/host_gen.zig");

// What a type is, and what its fields may be.
pub const Type = @import("modhost/types.zig").Type;
pub const Entity = values.Entity;
pub const Text = values.Text;
pub const Vec3 = @import("modhost/vector.zig").Vec3;
pub const Asset = assets.Asset;
pub const Ref = assets.Ref;
pub const Table = @import("modhost/tables.zig").Table;

// What `declarations` lists.
pub const system = systems.system;
pub const handler = systems.handler;
pub const observer = systems.observer;
pub const condition = systems.condition;
pub const group = systems.group;
pub const Options = systems.Options;
pub const Order = systems.Order;
pub const Filter = @import("modhost/filter.zig").Filter;
pub const Bundle = @import("modhost/bundle.zig").Bundle;
pub const asset = assets.asset;

// What a system takes, besides slices of components and pointers to resources.
pub const Tick = @import("modhost/tick.zig").Tick;
pub const Maybe = parameters.Maybe;
pub const Lookup = parameters.Lookup;
pub const Spatial = parameters.Spatial;
pub const Events = parameters.Events;
pub const Outcomes = parameters.Outcomes;
pub const OwnOutcomes = parameters.OwnOutcomes;
pub const Observed = parameters.Observed;
pub const Checks = parameters.Checks;

// What a system uses.
pub const Each = answers.Each;
pub const Lists = answers.Lists;
pub const Random = @import("modhost/random.zig").Random;
pub const places = @import("modhost/places.zig");
pub const simd = @import("modhost/simd.zig");
pub const log = output.log;

pub const panic = std.debug.FullPanic(output.panic);

comptime {
    // A mod's unit tests also import this module, and run without a host.
    if (@import("root") == @This()) _ = @import("modhost/exports.zig");
}
