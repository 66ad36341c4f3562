//! For editors, and for `zig build test`. `modhost build` uses build.args, which is quicker.

const std = @import("std");

pub fn build(b: *std.Build) void {
    const sdk = b.createModule(.{ .root_source_file = b.path("../../../sdk/zig/modhost.zig") });
    const main = b.createModule(.{ .root_source_file = b.path("main.zig"), .target = b.graph.host });
    main.addImport("modhost", sdk);
    sdk.addImport("main", main);

    const tests = b.addRunArtifact(b.addTest(.{ .root_module = main }));
    b.step("test", "Run the unit tests of plain functions").dependOn(&tests.step);
}
