package main

import (
	"context"
	"fmt"

	extism "github.com/extism/go-sdk"
	lua "github.com/yuin/gopher-lua"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/bench/luajit"
	"github.com/modhost/modhost/schema"
)

// mover is a script or plug-in that moves bodies by one tick.
type mover func(bodies) error

// scripting starts as many separate movers as there are mods.
type scripting func(t *trial, mods int) ([]mover, error)

// scripted runs each mod on as many groups of bodies as it has systems.
func scripted(start scripting, mods, systems int) func(*trial) error {
	return func(t *trial) error {
		movers, err := start(t, mods)
		groups := make([]bodies, mods*systems)
		for i := range groups {
			groups[i] = newBodies(t.size, i)
		}
		t.step = func() error {
			for i, group := range groups {
				if err := movers[i/systems](group); err != nil {
					return err
				}
			}
			return nil
		}
		t.result = func() (result []float64, _ error) {
			for _, group := range groups {
				result = appendVectors(result, group.positions...)
			}
			return result, nil
		}
		return err
	}
}

func scriptedPeers(mods, systems int) []subject {
	return []subject{
		// Every C call ends a trace, so this script is faster interpreted than compiled.
		{name: "luajit", role: peer, start: scripted(luaJIT("jit.off()"+luaThroughCalls), mods, systems)},
		{name: "extism", role: peer, start: scripted(extismPlugins, mods, systems)},
		{name: "gopher-lua", role: peer, start: scripted(gopherLua, mods, systems)},
		{name: "luajit-ffi", role: yardstick, start: scripted(luaJIT(luaThroughPointers), mods, systems)},
	}
}

// luaThroughCalls reaches bodies as a sandboxed script must. It makes no tables and no garbage.
const luaThroughCalls = `
local get_position, get_velocity, set_position = get_position, get_velocity, set_position
function move(count, dt)
	for i = 0, count - 1 do
		local x, y, z = get_position(i)
		local vx, vy, vz = get_velocity(i)
		set_position(i, x + vx * dt, y + vy * dt, z + vz * dt)
	end
end`

// luaThroughPointers can write anywhere in the process, so it is no choice for untrusted mods.
const luaThroughPointers = `
local ffi = require("ffi")
local column = ffi.typeof("$ *", ffi.typeof("struct { float x, y, z; }"))
function move(count, dt, positions, velocities)
	positions, velocities = ffi.cast(column, positions), ffi.cast(column, velocities)
	for i = 0, count - 1 do
		local p, v = positions[i], velocities[i]
		p.x, p.y, p.z = p.x + v.x * dt, p.y + v.y * dt, p.z + v.z * dt
	end
end`

func luaJIT(script string) scripting {
	return func(t *trial, mods int) (movers []mover, _ error) {
		if err := luajit.Load(); err != nil {
			return nil, fmt.Errorf("%w: %w", errMissing, err)
		}
		for range mods {
			state, err := luajit.New(script)
			if err != nil {
				return nil, err
			}
			t.cleanup(state.Close)
			movers = append(movers, func(b bodies) error { return state.Move(b.positions, b.velocities, delta) })
		}
		return movers, nil
	}
}

func gopherLua(t *trial, mods int) (movers []mover, _ error) {
	var current bodies
	push := func(l *lua.LState, v abi.Vec3) int {
		l.Push(lua.LNumber(v.X))
		l.Push(lua.LNumber(v.Y))
		l.Push(lua.LNumber(v.Z))
		return 3
	}
	api := map[string]lua.LGFunction{
		"get_position": func(l *lua.LState) int { return push(l, abi.Vec3(current.positions[l.CheckInt(1)])) },
		"get_velocity": func(l *lua.LState) int { return push(l, abi.Vec3(current.velocities[l.CheckInt(1)])) },
		"set_position": func(l *lua.LState) int {
			current.positions[l.CheckInt(1)] = abi.Position{X: float32(l.CheckNumber(2)), Y: float32(l.CheckNumber(3)), Z: float32(l.CheckNumber(4))}
			return 0
		},
	}
	for range mods {
		state := lua.NewState()
		t.cleanup(state.Close)
		state.SetFuncs(state.G.Global, api)
		if err := state.DoString(luaThroughCalls); err != nil {
			return nil, err
		}
		call := lua.P{Fn: state.GetGlobal("move"), Protect: true}
		movers = append(movers, func(b bodies) error {
			current = b
			return state.CallByParam(call, lua.LNumber(len(b.positions)), lua.LNumber(delta))
		})
	}
	return movers, nil
}

// extismPlugins pass raw columns in one call, with nothing serialised and no timeout.
func extismPlugins(t *trial, mods int) (movers []mover, _ error) {
	module, err := extismGuest()
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: module}}}
	compiled, err := extism.NewCompiledPlugin(ctx, manifest, extism.PluginConfig{}, nil)
	if err != nil {
		return nil, err
	}
	t.cleanup(func() { compiled.Close(ctx) })
	input := schema.Bytes(new(delta))
	for range mods {
		plugin, err := compiled.Instance(ctx, extism.PluginInstanceConfig{})
		if err != nil {
			return nil, err
		}
		t.cleanup(func() { plugin.Close(ctx) })
		movers = append(movers, func(b bodies) error {
			positions := schema.SliceBytes(b.positions)
			input = append(append(input[:4], positions...), schema.SliceBytes(b.velocities)...)
			_, output, err := plugin.Call("advance", input)
			copy(positions, output)
			return err
		})
	}
	return movers, nil
}
