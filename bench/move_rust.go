package main

func init() {
	addMoveGuest("rust", rustGuest("move"))
	addMoveGuest("rust-simd", rustGuest("move_simd"))
}
