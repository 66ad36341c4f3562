/// A prepared set of components for `Tick.spawn`. List it in `declarations`.
pub const Bundle = struct {
    /// Holds the values. Equal bundles share it, which is how a bundle is found.
    Holder: type,

    /// No components. It needs no declaration.
    pub const empty = of(.{});

    /// Takes a tuple of component values: `.of(.{ host.Living{}, Hunger{ .level = 10 } })`.
    pub fn of(comptime components: anytype) Bundle {
        return .{ .Holder = struct {
            pub const values = components;
        } };
    }
};
