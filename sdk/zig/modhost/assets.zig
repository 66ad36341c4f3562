//! References to assets.

const std = @import("std");
const registry = @import("registry.zig");
const types = @import("types.zig");

/// A reference to an asset of any kind.
pub const Asset = Reference("", void);

/// A reference to an asset of the kind `T`, which a mod declared.
pub fn Ref(comptime T: type) type {
    return Reference("", T);
}

/// The type of references to one kind of asset. The kind is the host's if `T` is void.
pub fn Reference(comptime host_kind: []const u8, comptime T: type) type {
    return enum(u64) {
        none = 0,
        _,

        /// The kind's name, as look-ups such as `host.assetsWithTag` take it.
        pub const asset_kind = if (T == void) host_kind else types.nameOf(T);
        /// What `Tick.readAsset` returns.
        pub const Value = T;

        /// The reference for an id. Unlike `asset`, it does not check that there is such an asset.
        pub fn named(id: []const u8) @This() {
            return if (id.len == 0) .none else @enumFromInt(std.hash.Fnv1a_64.hash(id));
        }

        /// The same asset as another type of reference: to or from `Asset`.
        pub fn as(ref: @This(), comptime Other: type) Other {
            return @enumFromInt(@intFromEnum(ref));
        }
    };
}

/// An asset that the mod cannot load without.
pub const Use = struct { Ref: type, id: []const u8 };

/// Names an asset that the mod uses, such as `asset(host.EffectId, "Poison")`. List the
/// result in `declarations`, and a missing asset is a load error. Its `ref` is the reference.
pub fn asset(comptime R: type, comptime id: []const u8) struct { ref: R, use: Use } {
    // A container's comptime block runs later, so this does not make `declarations` depend on itself.
    _ = struct {
        comptime {
            if (!@import("builtin").is_test) registry.requireAsset(.{ .Ref = R, .id = id });
        }
    };
    return .{ .ref = .named(id), .use = .{ .Ref = R, .id = id } };
}
