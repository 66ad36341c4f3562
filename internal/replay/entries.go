package replay

import (
	"encoding/json"

	"github.com/modhost/modhost/internal/guest"
)

// entry is one thing in a recording. Begin comes first and End last, but parts of blobs may come anywhere.
type entry struct {
	Blob   *blobPart `json:",omitempty"`
	Begin  *begin    `json:",omitempty"`
	Input  *input    `json:",omitempty"`
	Reload *load     `json:",omitempty"`
	Tick   *outcome  `json:",omitempty"`
	End    *outcome  `json:",omitempty"`
}

// startBlob is a copy of the world's save. The others are mods' zips, named by their SHA-256.
const startBlob = "start"

// blobPart says what the entry's raw bytes belong to.
type blobPart struct {
	Name string
	Last bool `json:",omitempty"`
}

type begin struct {
	Settings
	Load  load
	State outcome
}

// Settings are those of a host's options that can change what happens.
type Settings struct {
	BatchRows         int
	DropRemovedFields bool
}

// load is the mods and the configuration, at the beginning or after a reload.
type load struct {
	Config map[string]json.RawMessage
	Mods   []modVersion
	// Folders are those of the kinds of asset.
	Folders []string
}

type modVersion struct{ ID, Version, Blob string }

// input has its value in the entry's raw bytes.
type input struct {
	Kind    string
	AtStart bool `json:",omitempty"`
}

// outcome is what has come of the entries since the one before.
type outcome struct {
	Tick     uint64
	Overruns []guest.Overrun `json:",omitempty"`
	Faults   []guest.Fault   `json:",omitempty"`
	Strides  strides         `json:",omitzero"`
	// Sums holds those that have changed.
	Sums sums `json:",omitempty"`
	// Hash is the world's, for End only.
	Hash string `json:",omitempty"`
}
