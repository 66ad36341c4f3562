//go:build !wasm

package mod

import "unsafe"

// Outside Wasm there is no host. This file lets editors, linters and unit tests compile a mod.

const noHost = `a mod's systems run only inside modhost; build the mod with "modhost build"`

func hostSubmit(unsafe.Pointer, uint32) { panic(noHost) }

func hostLookup(_, _ unsafe.Pointer, _ uint32, _, _ unsafe.Pointer, _ uint32) uint32 { panic(noHost) }

// What host_wasm.go exports.
var _, _, _ = declare, reserve, run
