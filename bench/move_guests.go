package main

func init() {
	addMoveGuest("assemblyscript", assemblyScriptGuest("move"))
	addMoveGuest("assemblyscript-simd", assemblyScriptGuest("move_simd"))
	addMoveGuest("c", cGuest("plain"))
	addMoveGuest("c-simd", cGuest("simd"))
	addMoveGuest("go", goGuest("move"))
	addMoveGuest("rust", rustGuest("move"))
	addMoveGuest("rust-simd", rustGuest("move_simd"))
	addMoveGuest("zig", zigGuest("move"))
	addMoveGuest("zig-simd", zigGuest("move_simd"))
}
