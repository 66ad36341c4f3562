package zig_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
)

const prelude = `const mod = @import("modhost");
const host = mod.host;
const Fuel = extern struct { left: u32 = 0 };
const Rules = extern struct { pub const modhost: mod.Type = .{ .role = .settings }; };
`

// inSystem is a mod of one function.
func inSystem(declarer, parameters, body string) string {
	return "pub const declarations = .{mod." + declarer + `("s", s, .{})};` + "\nfn s(" + parameters + ") void { " + body + " }"
}

func purseWith(option string) string {
	return "const Purse = extern struct { gold: u32, pub const modhost: mod.Type = .{ " + option + " }; }; pub const declarations = .{Purse};"
}

// Zig checks only what is used, and no mod uses every command and look-up.
func TestEveryBindingCompiles(t *testing.T) {
	testkit.Need(t, "zig")
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "main.zig"), prelude+inSystem("system", "", `
		inline for (@typeInfo(host).@"struct".decls) |declaration| {
			const item = @field(host, declaration.name);
			if (@TypeOf(item) == type) _ = @sizeOf(item) else @import("std").mem.doNotOptimizeAway(&item);
		}`))
	prepare(t, dir)
	if output, err := zig(t, dir, "build-exe", "@build.args", "-fno-emit-bin"); err != nil {
		t.Error(output)
	}
}

func TestMisuseDoesNotCompile(t *testing.T) {
	testkit.OnlyExercises(t, "zig")
	for want, source := range map[string]string{
		"main.zig declares nothing":          "",
		"`declarations` holds a fn":          "pub const declarations = .{s}; fn s() void {}",
		"Fuel is not declared":               inSystem("system", "t: mod.Tick", "t.put(.nobody, Fuel{});"),
		"this filter is not declared":        inSystem("system", "t: mod.Tick", "_ = t.count(.lacks(host.Dead));"),
		"this bundle is not declared":        inSystem("system", "t: mod.Tick", "_ = t.spawn(.of(.{host.Living{}}));"),
		`the asset "Burn" is not declared`:   inSystem("system", "t: mod.Tick", `host.applyEffect(t, .{ .effect = mod.asset(host.EffectId, "Burn").ref });`),
		"Fuel is used in the role .resource": inSystem("system", "_: *Fuel", ""),
		"no system may write settings":       inSystem("system", "_: *Rules", ""),
		"a system cannot take a u32":         inSystem("system", "_: u32", ""),
		"so it is no plain system":           inSystem("system", "_: mod.Events(host.Died)", ""),
		"has no query":                       inSystem("system", "_: []const mod.Entity", ""),
		"Died cannot be cancelled":           inSystem("handler", "deaths: mod.Events(host.Died)", "deaths.cancel(0);"),
		"Fuel.left is not an f32":            inSystem("system", "fuel: []Fuel", "_ = mod.simd.flat(fuel);"),
		"no client receives Velocity":        inSystem("system", "t: mod.Tick", "t.hide(.nobody, .nobody, host.Velocity);"),
		"Nameplate is not declared":          inSystem("system", "t: mod.Tick", "t.put(.nobody, host.Nameplate{});"),
		"clients can send only events":       purseWith(".from_clients = true"),
		"Purse.gol is in `.wire`":            purseWith(`.wire = &.{.{ .field = "gol", .secrecy = .owner }}`),
		"Purse.gold has a precision":         purseWith(`.wire = &.{.{ .field = "gold", .precision = 0.5 }}`),
		"Loose has no fixed layout":          "const Loose = struct { a: u8 }; pub const declarations = .{Loose};",
		"Bag.item is a *u8":                  "const Bag = extern struct { item: *u8 }; pub const declarations = .{Bag};",
		"Bag.size is a usize":                "const Bag = extern struct { size: usize }; pub const declarations = .{Bag};",
		"Bag.mood is an exhaustive enum":     "const Bag = extern struct { mood: enum(u8) { calm } }; pub const declarations = .{Bag};",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			testkit.Write(t, filepath.Join(dir, "main.zig"), prelude+source)
			prepare(t, dir)
			output, err := zig(t, dir, "build-exe", "@build.args", "-fno-emit-bin")
			if first, _, _ := strings.Cut(output, "\n"); err == nil || !strings.Contains(first, want) {
				t.Errorf("the first error does not say so:\n%s", output)
			}
		})
	}
}
