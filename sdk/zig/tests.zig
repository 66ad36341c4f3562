//! The unit tests that need no host: `zig test tests.zig`.

test {
    inline for (.{
        @import("modhost/places.zig"),
        @import("modhost/random.zig"),
        @import("modhost/simd.zig"),
        @import("modhost/types.zig"),
        @import("modhost/values.zig"),
        @import("modhost/vector.zig"),
    }) |file| _ = file;
}
