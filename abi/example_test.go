package abi_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/modhost/modhost/abi"
	"github.com/modhost/modhost/schema"
)

// A mod gives a command by appending a record to a stream in its own memory. Its SDK does this.
func Example() {
	command := abi.SpawnPrefab{Prefab: abi.PrefabID(schema.AssetOf("Wolf"))}
	header := abi.Header{Kind: uint32(abi.KindSpawnPrefab), Size: uint32(unsafe.Sizeof(abi.Header{}) + unsafe.Sizeof(command))}
	stream := slices.Concat(schema.Bytes(&header), schema.Bytes(&command))

	// The host, and the generator of the SDKs, know each kind from one list.
	for _, record := range abi.Records() {
		if record.Kind == abi.Kind(binary.LittleEndian.Uint32(stream)) {
			fmt.Println(record.Body.Name(), record.Class == abi.Command, len(stream)%abi.RecordAlignment)
		}
	}
	// Output: SpawnPrefab true 0
}
