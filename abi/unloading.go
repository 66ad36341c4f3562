package abi

// Unloadable lets an entity leave the world with the chunk column that its Position is in, and return with it.
// Observers are told Unload and Load, it keeps its handle, and time stands still for it in between.
type Unloadable struct{}

func unloadingBuiltins() []Builtin { return []Builtin{plain[Unloadable]()} }
