package main

func init() { addMoveGuest("go", goGuest("move")) }
